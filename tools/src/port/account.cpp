#include "port/account.hpp"

#include <algorithm>
#include <vector>

#include "os/files.hpp"
#include "text.hpp"

namespace cuport::detail::port {
namespace {

constexpr std::size_t kMostFiles = 6;

std::string listed(Words paths) {
  for (std::string& path : paths) path = display_path(path);
  return first_few(paths, kMostFiles);
}

}  // namespace

std::string mended_rules(const SourceEdits& sources) {
  std::vector<std::pair<std::string, std::size_t>> rules(sources.mended.begin(),
                                                         sources.mended.end());
  std::stable_sort(rules.begin(), rules.end(),
                   [](const auto& a, const auto& b) { return a.second > b.second; });
  Words parts;
  for (const auto& [rule, count] : rules) parts.push_back(text("{} {}", rule, count));
  return join(parts, ", ");
}

Words describe_changes(const Port& port) {
  Words lines;
  Words mended;
  for (const auto& [path, bytes] : port.sources.files) mended.push_back(path);
  if (!mended.empty()) {
    lines.push_back(text("Edited {} ({}) for these findings: {}.", counted(mended.size(), "file"),
                         listed(mended), mended_rules(port.sources)));
  }
  if (const Words& edited = port.adoption.edited; !edited.empty()) {
    lines.push_back(text("Adopted the drop-in, on Windows alone, in {} ({}).",
                         counted(edited.size(), "file"), listed(edited)));
  }
  if (const Copy& copy = port.adoption.copy; copy.changed > 0) {
    lines.push_back(text("{} {} of the drop-in in {}.", copy.is_new ? "Put" : "Updated",
                         counted(copy.changed, "file"), display_path(copy.folder)));
  }
  if (port.is_workflow_new)
    lines.push_back(text("Added the workflow {}.", display_path(port.workflow)));
  return lines;
}

std::string as_section(const std::string& heading, const Words& lines, const Stream& colours) {
  std::string section = text("\n{}\n", colours.paint(Style::bold, heading));
  for (const std::string& line : lines) section += text("  {}\n", line);
  return section;
}

}  // namespace cuport::detail::port
