// Has clang read the edited text, for Linux and for Windows, before any of it is kept.
#ifndef CUPORT_TOOLS_CHECK_FIX_TRIAL_HPP
#define CUPORT_TOOLS_CHECK_FIX_TRIAL_HPP

#include <vector>

#include "check/clang/parsing.hpp"
#include "check/fix/groups.hpp"

namespace cuport::detail {

/// Withholds the findings of each group that would add an error on either platform or change what
/// Linux builds, and returns the others. `parses` are those of the text as it is.
std::vector<const Group*> try_groups(const std::vector<Group>& groups,
                                     const std::vector<Parse>& parses, const CompileFlags& flags);

}  // namespace cuport::detail

#endif
