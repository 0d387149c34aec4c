// A rule is one file in rules/. It describes itself, finds its fault and proposes the edits. The
// driver drops what is suppressed or out of Windows's reach, and makes only the edits that it can
// prove.
#ifndef CUPORT_TOOLS_CHECK_RULES_RULE_HPP
#define CUPORT_TOOLS_CHECK_RULES_RULE_HPP

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "check/rules/finding.hpp"

namespace cuport::detail {

class Context;
class DataFlow;
class Facts;
struct Diagnostic;
struct Visit;

/// A whole file with the fault, and the same file without it. The tests check that `before` is
/// reported, that `after` is not, and that --fix, if it edits `before`, gives `after`.
struct Example {
  std::string_view file;
  std::string_view before;
  std::string_view after;
  /// The options of `cuport check` that the example needs, parted by spaces.
  std::string_view options;
};

/// A message that the fault draws from a compiler or linker. `cuport explain` seeks it in a log.
struct Symptom {
  /// Microsoft's codes, which are the same in every language, parted by spaces. The message must
  /// have one of them, unless there are none. For nvcc and clang, a name that is not declared
  /// counts as C2065, a missing member as C2039 and a missing header as C1083.
  std::string_view codes;
  /// A regular expression that is sought in the message, which is followed by the lines that go
  /// with it, such as the source line that nvcc shows. Its first group, if any, is the name at
  /// fault.
  std::string pattern;
  /// Such a message, as the tool prints it. The tests check that it is traced to this rule.
  std::string sample;
  /// The drop-in cures it. That is also so if the drop-in supplies the name at fault.
  bool is_cured_by_dropin = false;
};

/// A pattern that matches, as its first group, one of these words, which are parted by spaces.
std::string any_of_words(std::string_view words);
/// The messages of every compiler that say that one of these names or members is not declared.
Symptom undefined_name(std::string_view names);

struct Rule {
  std::string_view name;
  Severity severity = Severity::error;
  /// What it finds, in one line.
  std::string_view summary;
  /// Why that fails on Windows, and what cures it, in a paragraph of Markdown.
  std::string_view why;
  /// What to do when neither the drop-in nor --fix does it.
  std::string_view advice;
  /// Empty if the fault is silent.
  std::vector<Symptom> symptoms;
  Example example;
  /// The fault may be in code that is written for Windows alone, which other rules pass over.
  bool covers_windows_branches = false;

  // A rule sets the detectors that it needs. The first four run on each parse, in a process of
  // their own, so they keep no state. The others run afterwards, and may ask what clang saw.

  /// Each node of the project's code, as it is written.
  void (*on_node)(Context&, const Visit&) = nullptr;
  /// Each node of each instance of the project's function templates.
  void (*on_instance)(Context&, const Visit&) = nullptr;
  /// Each error that clang gives in the project's code.
  void (*on_error)(Context&, const Diagnostic&) = nullptr;
  /// Each translation unit, for a fault that spans its statements or its functions.
  void (*on_unit)(Context&, const DataFlow&) = nullptr;
  /// Each C, C++ or CUDA file. Its tokens show every macro and every #if branch.
  void (*on_source)(Context&, const SourceFile&) = nullptr;
  /// Each file that is read and not compiled: build files, and Python.
  void (*on_build_file)(Context&, const SourceFile&) = nullptr;
  /// Once, for a fault that spans files.
  void (*on_project)(Context&) = nullptr;
};

/// What a detector is given.
class Context {
 public:
  Context(const Rule& rule, const Facts& facts, std::vector<Finding>& findings)
      : facts(facts), rule_(rule), findings_(findings) {}

  const Facts& facts;

  /// Adds a finding of this rule. The result is valid until the next call.
  Finding& report(Place place, std::string message);
  Finding& report(const SourceFile& file, const Token& token, std::string message) {
    return report({&file, token.begin}, std::move(message));
  }

 private:
  const Rule& rule_;
  std::vector<Finding>& findings_;
};

/// A rule's file ends with `const Registration kRegistration(describe());`.
struct Registration {
  explicit Registration(const Rule& rule);
};

/// In order of name.
const std::vector<Rule>& all_rules();
/// Null if there is no such rule.
const Rule* find_rule(std::string_view name);

}  // namespace cuport::detail

#endif
