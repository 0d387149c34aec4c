// The closing lines: what was compiled, linked and left out.
#ifndef CUPORT_TOOLS_JUDGE_SUMMARY_HPP
#define CUPORT_TOOLS_JUDGE_SUMMARY_HPP

#include <set>
#include <string>

#include "judge/judge.hpp"
#include "judge/result.hpp"

namespace cuport::detail::judging {

/// The sets hold the paths of sources and of binaries.
struct Tally {
  Toolchain toolchain;
  std::set<std::string> by_nvcc;
  std::set<std::string> by_clang;
  std::set<std::string> unchanged;
  std::set<std::string> refused;
  std::set<std::string> linked;
  std::set<std::string> not_linked;
  /// Why some objects were not linked, as clauses.
  std::set<std::string> reasons_not_to_link;
  bool has_dropin = false;
  /// A project's own build lacks the drop-in that --dropin added.
  bool is_dropin_unadopted = false;
  /// What the tests that failed have to say.
  Words test_failures;
};

/// Sets the headline, and the report's summary and members for JSON.
void summarise(const Tally& tally, const std::string& command, Verdict& verdict);

}  // namespace cuport::detail::judging

#endif
