#include "gnu/make_rule.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "os/files.hpp"
#include "text.hpp"

namespace cuport::detail::gnu {
namespace {

constexpr std::string_view kNote = "Note: including file:";

std::string escaped(const std::string& path) {
  std::string result;
  for (const char c : path) {
    if (c == ' ' || c == '#') result += '\\';
    result.append(c == '$' ? 2 : 1, c);
  }
  return result;
}

/// make knows a generated header by its path from the current folder.
std::string as_named_by_gcc(const std::string& header, const std::string& here) {
  const std::string normal = normal_path(header);
  return starts_with(header, here + "/") ? relative_path(normal, here) : normal;
}

}  // namespace

Words take_included_files(std::string& output) {
  Words headers;
  std::string rest;
  for (std::size_t begin = 0; begin < output.size();) {
    const std::size_t end = std::min(output.find('\n', begin), output.size() - 1) + 1;
    std::string_view line = std::string_view(output).substr(begin, end - begin);
    begin = end;
    if (!starts_with(line, kNote)) {
      rest += line;
      continue;
    }
    line.remove_prefix(std::min(line.find_first_not_of(' ', kNote.size()), line.size()));
    headers.emplace_back(line.substr(0, line.find_first_of("\r\n")));
  }
  output = std::move(rest);
  return headers;
}

std::string make_rule(const GccLine& line, const std::string& target, const std::string& source,
                      const Words& headers) {
  Words targets;
  for (const auto& [option, value] : line.values) {
    if (is_one_of(option, "-MT -MQ")) targets.push_back(option == "-MQ" ? escaped(value) : value);
  }
  if (targets.empty()) targets.push_back(escaped(target));

  const std::string here = real_path(".");
  std::string rule = text("{}: {}", join(targets, " "), escaped(source));
  std::string phony_rules;
  std::set<std::string> seen;
  for (const std::string& header : headers) {
    const std::string name = escaped(as_named_by_gcc(header, here));
    if (!seen.insert(name).second) continue;
    rule += " \\\n " + name;
    phony_rules += name + ":\n";
  }
  return rule + "\n" + (line.has("-MP") ? phony_rules : "");
}

}  // namespace cuport::detail::gnu
