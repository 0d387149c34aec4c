// Decides which edits are made. Every edit comes through here, whichever rule proposed it, and
// needs one of two proofs: a row of the table in equivalences.cpp, or the same code from the
// project's own compiler for Linux.
#ifndef CUPORT_TOOLS_CHECK_FIX_PROOF_HPP
#define CUPORT_TOOLS_CHECK_FIX_PROOF_HPP

#include <string>
#include <vector>

#include "check/analysis.hpp"
#include "check/fix/sifting.hpp"

namespace cuport::detail {

/// Withholds the findings of each group that has no proof, and returns the others. `report` is of
/// the text as it is. The compilers work below `folder`.
Groups prove(const std::vector<Group>& groups, const Report& report, const CompileFlags& flags,
             const std::string& folder);

}  // namespace cuport::detail

#endif
