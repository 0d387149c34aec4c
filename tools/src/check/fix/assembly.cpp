#include "check/fix/assembly.hpp"

#include <cstdlib>

#include "text.hpp"

namespace cuport::detail {
namespace {

/// Calls `visit(begin, end)` for each of GCC's and PTX's local labels in the line.
template <class Visitor>
void for_each_label(const std::string& line, const Visitor& visit) {
  if (contains(line, ".string") || contains(line, ".ascii")) return;
  for (std::size_t at = 0, end = 0; (at = line.find_first_of(".$", end)) != std::string::npos;) {
    end = at + 1;
    if (line[end] != 'L') continue;
    end = std::min(line.find_first_of(" \t,;:()+-@", at), line.size());
    visit(at, end);
  }
}

std::string with_labels_in_order(const std::vector<std::string>& lines) {
  std::map<std::string, int> uses;
  for (const std::string& line : lines)
    for_each_label(line, [&](auto begin, auto end) { ++uses[line.substr(begin, end - begin)]; });
  std::map<std::string, std::size_t> numbers;
  std::string code;
  for (const std::string& line : lines) {
    // Only the debugging information, which is gone, used such a label.
    const auto label = uses.find(line.substr(0, line.size() - 1));
    if (line.back() == ':' && label != uses.end() && label->second == 1) continue;
    std::size_t done = 0;
    for_each_label(line, [&](auto begin, auto end) {
      const auto number = numbers.emplace(line.substr(begin, end - begin), numbers.size()).first;
      code += text("{}.L{}", line.substr(done, begin - done), number->second);
      done = end;
    });
    code.append(line, done) += '\n';
  }
  return code;
}

}  // namespace

Assembly::Assembly(const std::string& text, const LinuxCompiler& compiler) {
  std::vector<std::string> kept;
  std::map<std::string, const SourceFile*> files;
  std::set<std::pair<std::string, int>> locations;
  const auto place_the_locations = [&] {
    for (const auto& [number, line] : std::exchange(locations, {})) {
      if (const SourceFile* file = files[number]) lines.insert({file, file->start_of_line(line)});
    }
    files.clear();
  };
  bool is_wanted = true;
  for (std::string& line : split(text, "\n")) {
    const std::vector<std::string> words = split(line, " \t,");
    if (words.empty() || starts_with(words[0], "//") || starts_with(words[0], "#")) continue;
    // The PTX begins here, and numbers its files anew.
    if (words[0] == ".version") place_the_locations();
    // The fat binary is the same PTX again, with its line numbers.
    if (is_one_of(words[0], ".section .text .data .bss"))
      is_wanted = !contains(line, ".debug_") && !contains(line, ".nv_fatbin");
    if (words[0] == ".loc" && words.size() > 2) {
      locations.emplace(words[1], std::strtol(words[2].c_str(), nullptr, 10));
    } else if (words[0] == ".file") {
      files[words[1]] = compiler.original_of(split(line, "\"").back());
    } else if (is_wanted) {
      kept.push_back(std::move(line));
    }
  }
  place_the_locations();
  code = with_labels_in_order(kept);
}

}  // namespace cuport::detail
