// Runs every rule over a project.
#ifndef CUPORT_TOOLS_CHECK_ANALYSIS_HPP
#define CUPORT_TOOLS_CHECK_ANALYSIS_HPP

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "check/clang/parsing.hpp"
#include "check/rules/rule.hpp"
#include "check/source/project.hpp"

namespace cuport::detail {

struct Report {
  /// In order of file and position.
  std::vector<Finding> findings;
  /// A sentence each.
  std::vector<std::string> notes;
  std::vector<std::string> missing_headers;
  std::vector<report::Gap> gaps;
  /// How many files of each kind, such as "generated", were left out.
  std::map<std::string, std::size_t> skipped;
  std::size_t files_checked = 0;
  /// What `mend` proves its edits with.
  std::vector<Parse> parses;
  std::shared_ptr<SharedHeaders> shared_headers;
};

Report analyse(Project& project, const CheckOptions& options,
               std::shared_ptr<SharedHeaders> shared_headers = std::make_shared<SharedHeaders>());

}  // namespace cuport::detail

#endif
