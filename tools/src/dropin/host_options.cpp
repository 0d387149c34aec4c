#include "dropin/host_options.hpp"

#include <algorithm>

#include "dropin/table.hpp"
#include "dropin/translation.hpp"
#include "text.hpp"

namespace cuport::detail::dropin {
namespace {

constexpr std::string_view kSeparators = ", \t\r\n";
/// A build file's text may have a backslash before each quote.
constexpr std::string_view kQuoting = "'\"\\";

/// The end of the item that starts at `at`. Quotes, and a backslash before a comma, hold it
/// together.
std::size_t end_of_item(std::string_view list, std::size_t at) {
  for (; at < list.size() && !contains(kSeparators, list.substr(at, 1)); ++at) {
    if (list[at] == '"' || list[at] == '\'') {
      at = std::min(list.find(list[at], at + 1), list.size() - 1);
    } else if (list.substr(at, 2) == "\\,") {
      ++at;
    }
  }
  return at;
}

/// The quotes around "-O3 -g" are meant for a shell, but those around "-I/a b" and "-Wl,-s" keep
/// one option whole.
void add_quoted(std::string_view item, Words& options) {
  item.remove_prefix(std::min(item.find_first_not_of(kQuoting), item.size()));
  item = item.substr(0, item.find_last_not_of(kQuoting) + 1);
  const bool has_own_commas = is_one_of(item.substr(0, 4), "-Wa, -Wl, -Wp,");
  std::size_t begin = 0;
  for (std::size_t end = item.find_first_of(kSeparators); end < item.size() && !has_own_commas;) {
    const std::size_t next = item.find_first_not_of(kSeparators, end);
    if (next < item.size() && (item[next] == '-' || item[next] == '/')) {
      if (end > begin) options.emplace_back(item.substr(begin, end - begin));
      begin = next;
    }
    end = item.find_first_of(kSeparators, next);
  }
  if (begin < item.size()) options.emplace_back(item.substr(begin));
}

Words options_in(std::string_view list) {
  Words options;
  for (std::size_t at = list.find_first_not_of(kSeparators); at < list.size();) {
    const std::size_t end = end_of_item(list, at);
    const std::string_view item = list.substr(at, end - at);
    if (contains(kQuoting, item.substr(0, 1))) {
      add_quoted(item, options);
    } else {
      options.emplace_back(item);
    }
    at = list.find_first_not_of(kSeparators, end);
  }
  return options.empty() ? Words{""} : options;
}

std::string role_of(const std::string& word) {
  const Row* row = find_row("nvcc", word);
  return row != nullptr ? row->result[0] : "same";
}

}  // namespace

std::vector<HostGroup> host_groups(const Words& nvcc_words) {
  std::vector<HostGroup> groups;
  for (std::size_t i = 0; i < nvcc_words.size(); ++i) {
    const std::string& word = nvcc_words[i];
    const std::string name = word.substr(0, word.find_first_of("= "));
    const bool is_joined = name.size() < word.size();
    const std::string role = role_of(name);
    if (role == "list" && is_joined) {
      groups.push_back({i, i, options_in(word.substr(name.size() + 1))});
    } else if (role == "list" && i + 1 == nvcc_words.size()) {
      groups.push_back({i, i, {}});
    } else if (role == "list") {
      groups.push_back({i, i + 1, options_in(nvcc_words[i + 1])});
      ++i;
    } else if (role == "skip" && !is_joined) {
      ++i;
    } else if (role == "host") {
      groups.push_back({i, i, {word}});
    }
  }
  return groups;
}

std::string through_nvcc(const std::string& option) {
  const bool would_be_split = end_of_item(option, 0) < option.size();
  return would_be_split ? text("-Xcompiler=\"{}\"", option) : "-Xcompiler=" + option;
}

}  // namespace cuport::detail::dropin
