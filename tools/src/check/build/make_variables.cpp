#include "check/build/make_variables.hpp"

#include <algorithm>

#include "text.hpp"

namespace cuport::detail::build {

std::vector<TokenRange> lines_of(const Tokens& code) {
  std::vector<TokenRange> lines;
  for (int i = 0; i < code.size(); ++i) {
    if (code[i].parent == i) lines.push_back({i, i});
    ++lines.back().end;
  }
  return lines;
}

std::string variable_of(const Tokens& code, TokenRange line) {
  if (code[line.begin].in("export override") && line.size() > 1) ++line.begin;
  const std::string head = code.spell({line.begin, std::min(line.end, line.begin + 2)});
  const std::size_t equals = head.find('=');
  const std::size_t end = head.find_first_of(" :+?=");
  // In `nvcc -arch=sm_80` the sign belongs to an argument.
  return equals == std::string::npos || starts_with(head, "-") ||
                 head.find_first_not_of(" :+?", end) != equals
             ? ""
             : head.substr(0, end);
}

std::vector<std::string> variables_in_word(std::string_view word) {
  std::vector<std::string> names;
  for (auto at = word.find('$'); at != std::string_view::npos; at = word.find('$', at + 1)) {
    if (word.substr(at, 2) == "$(" || word.substr(at, 2) == "${")
      names.emplace_back(word.substr(at + 2, word.find_first_of(")}:$", at + 2) - at - 2));
  }
  return names;
}

MakeVariables::MakeVariables(const Tokens& code) : code_(code) {
  const std::vector<TokenRange> lines = lines_of(code);
  std::map<std::string, std::vector<TokenRange>> assignments;
  for (const TokenRange& line : lines) {
    const std::string variable = variable_of(code, line);
    for (int i = line.begin; i < line.end; ++i) {
      for (const std::string& name : variables_in_word(code[i].text)) {
        if (name != variable) readers_[name];
      }
    }
    if (variable.empty() || !code[line.begin].reach.on_windows) continue;
    assignments[variable].push_back(line);
    const std::string last = lower_case(code[line.end - 1].text);
    if (code.has("nvcc", line) || ends_with(last, "nvcc") || ends_with(last, "nvcc)"))
      naming_nvcc_.insert(variable);
  }
  std::vector<std::string> changed;
  for (const TokenRange& line : lines) {
    if (code[line.begin].reach.on_windows) hand_over(line, changed);
  }
  while (!changed.empty()) {
    const std::string variable = std::move(changed.back());
    changed.pop_back();
    for (const TokenRange& line : assignments[variable]) hand_over(line, changed);
  }
}

MakeReaders MakeVariables::program_of(TokenRange line) const {
  MakeReaders readers;
  for (int i = line.begin; i < line.end; ++i) {
    const std::string_view word = code_[i].text.substr(starts_with(code_[i].text, "@") ? 1 : 0);
    const std::vector<std::string> names = variables_in_word(word);
    const std::string name = names.empty() ? "" : names.back();
    readers.nvcc |= ends_with(word, "nvcc") || name == "NVCC" || naming_nvcc_.count(name) != 0;
    readers.compiler |=
        is_one_of(word, "gcc g++ cc c++ clang clang++") || is_one_of(name, "CC CXX");
  }
  readers.compiler = readers.compiler && !readers.nvcc;
  readers.other = !readers.compiler && !readers.nvcc;
  return readers;
}

MakeReaders MakeVariables::readers_of(TokenRange line) const {
  const std::string variable = variable_of(code_, line);
  const auto used = variable.empty() ? readers_.end() : readers_.find(variable);
  return used == readers_.end() ? program_of(line) : used->second;
}

void MakeVariables::hand_over(TokenRange line, std::vector<std::string>& changed) {
  const MakeReaders of_line = readers_of(line);
  if (!of_line.compiler && !of_line.nvcc && !of_line.other) return;
  bool is_for_host = false;
  for (int i = line.begin; i < line.end; ++i) {
    const std::string_view word = code_[i].text;
    is_for_host = is_for_host || contains_any(word, "-Xcompiler --compiler-options");
    const MakeReaders given = is_for_host ? MakeReaders{true, false, false} : of_line;
    for (const std::string& name : variables_in_word(word)) {
      const auto entry = readers_.find(name);
      if (entry == readers_.end()) continue;
      auto& [compiler, nvcc, other] = entry->second;
      if ((given.compiler && !compiler) || (given.nvcc && !nvcc) || (given.other && !other))
        changed.push_back(name);
      entry->second = {compiler || given.compiler, nvcc || given.nvcc, other || given.other};
    }
    is_for_host = is_for_host && code_[i].in("-Xcompiler --compiler-options");
  }
}

}  // namespace cuport::detail::build
