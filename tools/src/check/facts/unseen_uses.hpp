// Finds the declarations that are used where no compiler would notice a change of their type.
#ifndef CUPORT_TOOLS_CHECK_FACTS_UNSEEN_USES_HPP
#define CUPORT_TOOLS_CHECK_FACTS_UNSEEN_USES_HPP

#include <map>
#include <string>
#include <vector>

#include "check/facts/facts.hpp"
#include "check/facts/long_flow.hpp"

namespace cuport::detail {

/// For each `long` whose owner is named in code that clang did not follow, or in another language's
/// binding to it, a clause that says where.
std::map<Place, std::string> unseen_uses(const Facts& facts,
                                         const std::vector<LongFacts::Owner>& owners);

}  // namespace cuport::detail

#endif
