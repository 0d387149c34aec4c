// The findings that a project has accepted for now, so that only new ones are reported.
//
// The file is text, with one line for each finding: its path from the file's folder, its rule and
// its source line, parted by tabs. Line numbers are left out, so that edits elsewhere change
// nothing. `check` and `verify` share the file, and each rewrites only its own entries.
#ifndef CUPORT_TOOLS_FRONT_BASELINE_HPP
#define CUPORT_TOOLS_FRONT_BASELINE_HPP

#include <cstddef>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "front/options.hpp"
#include "front/rule_names.hpp"
#include "report/report.hpp"

namespace cuport::detail::front {

class Baseline {
 public:
  using IsExamined = std::function<bool(const std::string& absolute_path)>;

  /// Reads the file that the options name, if any. Throws if it is no baseline.
  Baseline(const SharedOptions& options, Finder finder);

  /// Takes its findings out of the report, and returns how many there were. With --write-baseline,
  /// it first saves the report's findings in place of the entries of the files that were examined.
  std::size_t leave_out_known(report::Report& report, const IsExamined& is_examined);

 private:
  void write(const std::vector<report::Finding>& findings, const IsExamined& is_examined);
  std::size_t remove_known(std::vector<report::Finding>& findings) const;

  /// Empty if there is no baseline.
  std::string path_;
  bool is_to_be_written_;
  Finder finder_;
  std::multiset<std::string> entries_;
};

}  // namespace cuport::detail::front

#endif
