#include "dropin/translation.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "dropin/host_options.hpp"
#include "dropin/table.hpp"
#include "text.hpp"
#include "words.hpp"

namespace cuport::detail::dropin {
namespace {

using Fate = GccOption::Fate;

/// What MSVC gets in place of the words from `first` to `last`.
struct Rewrite {
  std::size_t first = 0;
  std::size_t last = 0;
  Words words;
  GccOption option;
  /// The new words belong at the end of the list.
  bool goes_last = false;
};

[[noreturn]] void refuse_last(const std::string& option) {
  throw std::invalid_argument(text("The option {} is the last one, but needs a value.", option));
}

bool is_nvcc(Tool tool) { return tool == Tool::nvcc || tool == Tool::torch_nvcc; }

const char* section_of(Tool tool) {
  if (tool == Tool::compiler) return "compiler";
  return tool == Tool::linker ? "linker" : "library";
}

/// 0 for an option that is not one of MSVC's instruction sets; the wider ones rank higher.
std::size_t rank_of_set(std::string option) {
  if (starts_with(option, "-")) option[0] = '/';
  const Row* row = find_row("instruction sets", option);
  if (row == nullptr) return 0;
  return static_cast<std::size_t>(row - rows_of("instruction sets").data()) + 1;
}

/// GCC's instruction sets add up, where MSVC obeys the last. So the list's widest goes to its end,
/// in place of all of GCC's.
void keep_widest_set(const Words& words, std::vector<Rewrite>& all) {
  std::size_t widest = 0;
  Rewrite* keeper = nullptr;
  for (Rewrite& rewrite : all) {
    const std::size_t rank = rewrite.words.empty() ? 0 : rank_of_set(rewrite.words[0]);
    if (rank == 0) continue;
    rewrite.words.clear();
    rewrite.goes_last = true;
    if (rank > widest) keeper = &rewrite;
    widest = std::max(widest, rank);
  }
  if (keeper == nullptr) return;
  for (const std::string& word : words) widest = std::max(widest, rank_of_set(word));
  keeper->words = {rows_of("instruction sets")[widest - 1].pattern};
}

GccOption judged(const Row& row, std::size_t word, const std::string& spelling,
                 const std::string& value) {
  if (row.result[0] == "lost") return {word, spelling, Fate::lost, {}};
  if (row.result[0] == "needless" || (row.result[0] == "*.lib" && is_built_in(value))) {
    return {word, spelling, Fate::needless, {}};
  }
  Words equivalent = row.result;
  for (std::string& each : equivalent) {
    if (contains(each, "*")) each.replace(each.find('*'), 1, value);
  }
  return {word, spelling, Fate::replaced, std::move(equivalent)};
}

struct Reading {
  std::vector<Rewrite> rewrites;
  /// The last word is an option that needs a value.
  bool is_cut_short = false;
};

Reading read_list(Tool tool, const Words& words) {
  Reading reading;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::size_t first = i;
    const Row* row = find_row(section_of(tool), words[first]);
    if (row == nullptr || row->result[0] == "same") continue;
    std::string value;
    if (contains(row->result.back(), "*")) {
      value = words[first].substr(row->pattern.size() - 1);
      value.erase(0, value.find_first_not_of(' '));
      if (value.empty()) {
        reading.is_cut_short = ++i == words.size();
        if (reading.is_cut_short || words[i].empty()) continue;
        value = words[i];
      }
    }
    const GccOption option = judged(*row, first, words[first], value);
    reading.rewrites.push_back({first, i, option.equivalent, option});
  }
  if (tool == Tool::compiler) keep_widest_set(words, reading.rewrites);
  return reading;
}

Translation translate_list(Tool tool, const Words& words) {
  const Reading reading = read_list(tool, words);
  if (reading.is_cut_short) refuse_last(words.back());
  Translation result;
  Words at_the_end;
  auto rewrite = reading.rewrites.begin();
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (rewrite == reading.rewrites.end() || rewrite->first != i) {
      result.words.push_back(words[i]);
      continue;
    }
    append(rewrite->goes_last ? at_the_end : result.words, rewrite->words);
    if (rewrite->option.fate == Fate::lost) {
      result.lost.push_back(rewrite->last > i ? words[i] + " " + words[i + 1] : words[i]);
    }
    i = (rewrite++)->last;
  }
  append(result.words, at_the_end);
  return result;
}

/// Adds MSVC's options to nvcc's words.
void hand_to_host(Tool nvcc, const Words& options, Translation& result) {
  for (const std::string& option : options) {
    if (nvcc == Tool::torch_nvcc && rank_of_set(option) != 0) {
      result.lost.push_back("-Xcompiler " + option);
    } else if (!option.empty()) {
      result.words.push_back(through_nvcc(option));
    }
  }
}

}  // namespace

Translation translate(Tool tool, const Words& words) {
  if (!is_nvcc(tool)) return translate_list(tool, words);
  NvccOptions options = split_nvcc_options(words);
  Translation for_host = translate_list(Tool::compiler, options.for_host);
  Translation result = {std::move(options.own), std::move(for_host.lost)};
  hand_to_host(tool, for_host.words, result);
  return result;
}

NvccOptions split_nvcc_options(const Words& words) {
  NvccOptions options;
  std::size_t next = 0;
  for (const HostGroup& group : host_groups(words)) {
    if (group.options.empty()) refuse_last(words.back());
    for (; next < group.first; ++next) options.own.push_back(words[next]);
    append(options.for_host, group.options);
    next = group.last + 1;
  }
  for (; next < words.size(); ++next) options.own.push_back(words[next]);
  return options;
}

std::vector<GccOption> gcc_options(Tool tool, const Words& words) {
  // The host's options are one list, however many -Xcompiler they come behind.
  Words for_host;
  std::vector<std::size_t> holders;
  for (const HostGroup& group : is_nvcc(tool) ? host_groups(words) : std::vector<HostGroup>()) {
    append(for_host, group.options);
    holders.resize(for_host.size(), group.last);
  }
  const Reading reading =
      is_nvcc(tool) ? read_list(Tool::compiler, for_host) : read_list(tool, words);
  std::vector<GccOption> options;
  for (const Rewrite& rewrite : reading.rewrites) {
    options.push_back(rewrite.option);
    if (is_nvcc(tool)) options.back().word = holders[rewrite.first];
  }
  return options;
}

bool cl_also_takes(std::string_view option) { return find_row("cl also takes", option) != nullptr; }

bool is_built_in(std::string_view library) { return find_row("library", library) != nullptr; }

std::string library_with(std::string_view function) {
  for (const Row& row : rows_of("toolkit functions")) {
    const std::string_view prefix = std::string_view(row.pattern).substr(0, row.pattern.find('*'));
    const char next = function.size() > prefix.size() ? function[prefix.size()] : 'A';
    if (starts_with(function, prefix) && next >= 'A' && next <= 'Z') return row.result[0];
  }
  return "";
}

}  // namespace cuport::detail::dropin
