// How sources that no build covers are compiled.
#ifndef CUPORT_TOOLS_PROJECTS_LOOSE_HPP
#define CUPORT_TOOLS_PROJECTS_LOOSE_HPP

#include <string>

#include "front/selection.hpp"
#include "projects/project.hpp"

namespace cuport::detail::projects {

/// Each is compiled as C++17, with `folder` and its include/ on the include path. A source that
/// another includes is compiled only there, unless it was named or has `main`.
Project loose_project(const std::string& folder, const Paths& sources, const Selection& selection);

}  // namespace cuport::detail::projects

#endif
