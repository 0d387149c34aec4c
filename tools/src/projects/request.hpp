// What the engine is asked to do with one project; tools/windows/cuport_windows/build/request.py
// reads it.
#ifndef CUPORT_TOOLS_PROJECTS_REQUEST_HPP
#define CUPORT_TOOLS_PROJECTS_REQUEST_HPP

#include <string>
#include <vector>

#include "front/command.hpp"
#include "front/selection.hpp"
#include "projects/project.hpp"

namespace cuport::detail::projects {

/// Throws if an option on the command line names no folder, or applies to none of the projects.
/// A setting that does not apply is left out of the request, since it may be for another project.
void check_options(const front::Options& given, const front::Options& options,
                   const std::vector<Project>& projects);

/// The request as JSON. `result` is where the engine is to write its own, and `vendored` is a
/// copy of the drop-in for a Python project.
std::string request_for(const Project& project, const front::Options& given,
                        const front::Options& options, const Selection& selection,
                        const std::string& result, const std::string& vendored);

}  // namespace cuport::detail::projects

#endif
