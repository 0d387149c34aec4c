// The table of exact equivalences: the only edits that may change the code that Linux compiles. The
// table judges an edit by its text and by what clang resolved there, and takes no rule's word.
#ifndef CUPORT_TOOLS_CHECK_FIX_EQUIVALENCES_HPP
#define CUPORT_TOOLS_CHECK_FIX_EQUIVALENCES_HPP

#include "check/facts/facts.hpp"
#include "check/rules/finding.hpp"

namespace cuport::detail {

/// Whether the finding's edits and headers are exactly those of a row of the table.
bool is_an_equivalence(const Facts& facts, const Finding& finding);

/// For code that today's libraries refuse, which no compiler can compare with its replacement: the
/// edit is made if the table has it, and is else a suggestion.
void propose_replacement(const Facts& facts, Finding& finding, Edit edit);

}  // namespace cuport::detail

#endif
