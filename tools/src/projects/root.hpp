// Finds the folder that holds everything that a build reads.
#ifndef CUPORT_TOOLS_PROJECTS_ROOT_HPP
#define CUPORT_TOOLS_PROJECTS_ROOT_HPP

#include <string>

#include "projects/project.hpp"

namespace cuport::detail::projects {

/// The top of the repository; outside one, as high as the project's own files point.
std::string root_of(const Project& project);

}  // namespace cuport::detail::projects

#endif
