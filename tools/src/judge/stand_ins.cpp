#include "judge/stand_ins.hpp"

#include <algorithm>

#include "judge/phrases.hpp"
#include "os/files.hpp"
#include "os/wildcards.hpp"
#include "text.hpp"

namespace cuport::detail::judging {
namespace {

// A link is not told the standard, and what an object needs has compiled already.
constexpr int kAnyStandard = 99;

/// Each line of the list is "LIBRARY KIND PATTERN...". Its head says what the words mean.
bool is_listed(const Project& project, std::string_view kind, const std::string& name,
               int standard = kAnyStandard) {
  const Toolchain& toolchain = project.result.toolchain;
  const bool is_for_links = is_one_of(kind, "symbol library");
  if (name.empty() || (is_for_links && toolchain.has_microsofts_libraries)) return false;
  for (const std::string& line :
       project.texts.lines_of(folder_of(toolchain.math_model) + "/lacking.txt")) {
    const Words words = split(line, " ");
    if (words.size() < 3 || starts_with(line, "#") || words[1] != kind) continue;
    std::string_view library = words[0];
    const int since = take_number(library, "++");
    if (standard < since || (words[0] != "c" && toolchain.has_microsofts_cxx)) continue;
    const auto matches = [&](const std::string& pattern) {
      // Microsoft's private names begin with one underscore, and libstdc++'s, such as std::__lg,
      // with two.
      return os::matches_wildcards(pattern, std::string(name)) &&
             !(ends_with(pattern, "::_*") && contains(name, "::__"));
    };
    if (std::any_of(words.begin() + 2, words.end(), matches)) return true;
  }
  return false;
}

/// The last that the options name, as 17 or 20.
int standard_of(const Compile& compile) {
  const int default_standard = compile.tool == "nvcc" ? 17 : 14;
  int standard = default_standard;
  for (const std::string& word : compile.words) {
    std::string_view option = before(word, "preview");
    if (const int year = take_number(option, "c++"); year > 0) standard = year;
    if (ends_with(word, "std:c++latest")) standard = kAnyStandard;
  }
  return standard;
}

/// The qualified name that the message says is not declared; else nothing.
std::string undeclared_in(const std::string& message) {
  const Words names = quoted_in(message);
  if (names.empty()) return "";
  const auto qualified = [](const std::string& scope, const std::string& name) {
    return text("{}::{}", without_template_arguments(scope), name);
  };
  if (names.size() > 1 && contains(message, "has no member")) return qualified(names[0], names[1]);
  if (starts_with(message, "no ") && contains(message, " named '")) {
    const bool has_scope = names.size() > 1 && contains(before(message, ";"), "' in ") &&
                           !contains(message, "global namespace");
    return has_scope ? qualified(names[1], names[0]) : names[0];
  }
  const bool is_undeclared = contains(message, "undeclared") ||
                             contains(message, "unknown type name") ||
                             ends_with(message, "\" is undefined");
  return is_undeclared ? names[0] : "";
}

}  // namespace

bool is_about_a_lack(const Project& project, const Compile& compile, const Diagnostic& error) {
  const std::string header = lower_case(replaced(error.missing_header(), "\\", "/"));
  return is_listed(project, "header", header, standard_of(compile)) ||
         is_listed(project, "name", undeclared_in(error.text), standard_of(compile));
}

bool is_lacking_symbol(const Project& project, const std::string& name) {
  // Only the stand-ins declare functions in namespace std, but for a project's std::hash. Where
  // they are in use, each that is undefined is theirs to define.
  const bool is_standard = starts_with(name, "std::") || starts_with(name, "__std_");
  if (is_standard && !starts_with(name, "std::hash<") &&
      !project.result.toolchain.has_microsofts_libraries)
    return true;
  return is_listed(project, "symbol", without_template_arguments(name));
}

bool is_lacking_library(const Project& project, const std::string& file) {
  return is_listed(project, "library", lower_case(file));
}

bool is_misuse_of_a_template(const Diagnostic& error) {
  // What the stand-ins call by a private name, or fail to mark for the device, is their own affair.
  return !starts_with(undeclared_in(error.text), "_") &&
         !contains(undeclared_in(error.text), "::_") &&
         !contains_any(error.text, "__host__ __builtin_") && !contains(error.text, "device code");
}

}  // namespace cuport::detail::judging
