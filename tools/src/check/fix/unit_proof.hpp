// Tries the edits that one translation unit reads, in each configuration that can be seen.
#ifndef CUPORT_TOOLS_CHECK_FIX_UNIT_PROOF_HPP
#define CUPORT_TOOLS_CHECK_FIX_UNIT_PROOF_HPP

#include <map>
#include <set>
#include <string>
#include <vector>

#include "check/clang/parsing.hpp"
#include "check/fix/sifting.hpp"

namespace cuport::detail {

struct Subject {
  const SourceFile* unit = nullptr;
  /// One for each reading of its branches.
  std::vector<Parse> parses;
  /// The precompiled header of each parse; empty where there is none.
  std::vector<std::string> precompiled;
  /// The project's files that it may read.
  std::set<const SourceFile*> files;
  std::vector<std::string> missing_headers;
  /// Where its compiler works.
  std::string folder;
};

struct UnitVerdict {
  /// The groups that may harm this unit, each with a clause that says why.
  std::map<const Group*, std::string> refused;
  /// Those of them whose harm a compiler has shown.
  std::set<const Group*> disproved;
  /// The findings whose edits this unit proves. It says nothing of code that it does not compile.
  std::set<const Finding*> proven;
  /// A clause about why it does not prove the others.
  std::string doubt;
};

inline auto parts(UnitVerdict& verdict) {
  auto& [refused, disproved, proven, doubt] = verdict;
  return std::tie(refused, disproved, proven, doubt);
}

/// `equivalences` are from the table, and the compiler must give the same code with the `others` as
/// without them. It runs clang in this process.
UnitVerdict try_in_unit(const CompileFlags& flags, const Subject& subject,
                        const Groups& equivalences, const Groups& others);

}  // namespace cuport::detail

#endif
