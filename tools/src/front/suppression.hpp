// The `cuport: ignore` comments of one file.
#ifndef CUPORT_TOOLS_FRONT_SUPPRESSION_HPP
#define CUPORT_TOOLS_FRONT_SUPPRESSION_HPP

#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cuport::detail::front {

class Suppressions {
 public:
  /// Reads a comment, which begins and ends on these lines.
  void add(std::string_view comment, int first_line, int last_line);

  /// Whether a comment names this rule for the line.
  bool name(std::string_view rule, int line) const;
  /// The same, or a comment names no rule and so stands for all of check's.
  bool cover(std::string_view rule, int line) const { return name(rule, line) || name("", line); }
  /// The names in the comments that are no rule's, each with its line.
  const std::vector<std::pair<int, std::string>>& unknown_names() const { return unknown_; }

 private:
  /// The rules that are silenced on each line. Line 0 is the whole file, and "" is every rule.
  std::map<int, std::vector<std::string>> rules_by_line_;
  std::vector<std::pair<int, std::string>> unknown_;
};

}  // namespace cuport::detail::front

#endif
