// The one project that `build` or `test` works on.
#ifndef CUPORT_TOOLS_PROJECTS_SINGLE_HPP
#define CUPORT_TOOLS_PROJECTS_SINGLE_HPP

#include "front/command.hpp"
#include "projects/choice.hpp"

namespace cuport::detail::projects {

/// It has exactly one project, whole, and no loose sources. Throws, with advice, if the paths have
/// none or several.
Choice choose_one(const front::Options& given, const front::Options& options);

}  // namespace cuport::detail::projects

#endif
