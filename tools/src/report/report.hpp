// What a command found, as plain data, and how it is printed.
#ifndef CUPORT_TOOLS_REPORT_REPORT_HPP
#define CUPORT_TOOLS_REPORT_REPORT_HPP

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cuport::detail::report {

/// An error stops the build or changes its results; a warning may.
enum class Severity : std::uint8_t { error, warning };
enum class Cure : std::uint8_t { dropin, fix, manual };

/// One more member of an object in the JSON format.
struct Field {
  std::string name;
  /// The value, as JSON.
  std::string json;
};
Field field(std::string name, std::size_t number);
Field field(std::string name, const std::string& words);
Field field(std::string name, const std::vector<std::string>& list);
Field field(std::string name, const std::vector<Field>& members);

struct Rule {
  std::string name;
  Severity severity = Severity::error;
  std::string summary;
  std::string advice;
};

/// A change of the finding's file. It replaces the text up to, but not at, the end.
struct Replacement {
  int line = 0;
  int column = 0;
  int end_line = 0;
  int end_column = 0;
  std::string text;
};

struct Finding {
  /// As the user would write it.
  std::string path;
  /// Both count from 1, and a column counts characters. Either is 0 where it is not known.
  int line = 0;
  int column = 0;
  std::string rule;
  Severity severity = Severity::error;
  /// It has no full stop.
  std::string message;
  std::string advice;
  /// Nothing if it is not known what cures it.
  std::optional<Cure> cure;
  std::string source_line;
  /// Lines to show beneath it, such as a compiler's notes.
  std::vector<std::string> details;
  /// An edit that has no proof, for a person to judge, and the lines that it would give.
  std::vector<Replacement> replacements;
  std::vector<std::string> suggested_lines;
  std::vector<Field> fields;
};

/// Something that was not examined, so that faults there may have been missed.
struct Gap {
  /// A word for programs, such as "build-file".
  std::string kind;
  /// Empty, and 0, if it has no one place.
  std::string path;
  int line = 0;
  /// A sentence, which need not repeat the place.
  std::string message;
};

struct Report {
  std::vector<Rule> rules;
  /// In order of file and position.
  std::vector<Finding> findings;
  std::vector<Gap> gaps;
  /// A sentence each.
  std::vector<std::string> notes;
  /// The closing lines.
  std::vector<std::string> summary;
  std::vector<Field> fields;
};

/// The choices for --format.
std::vector<std::string> format_names();
/// Prints the findings on standard output, and then calls print_summary.
void print(const Report& report, const std::string& format);
/// Prints the notes, the gaps and the closing lines on standard error.
void print_summary(const Report& report);

/// `fail_on` is the least that fails: "warning", "error" or "never".
int exit_status(const Report& report, std::string_view fail_on = "warning");

}  // namespace cuport::detail::report

#endif
