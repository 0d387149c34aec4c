// A GitHub workflow that builds a project on Windows, and keeps what it builds.
#ifndef CUPORT_TOOLS_PORT_WORKFLOW_HPP
#define CUPORT_TOOLS_PORT_WORKFLOW_HPP

#include <string>
#include <vector>

#include "front/command.hpp"
#include "port/changes.hpp"
#include "projects/project.hpp"

namespace cuport::detail::port {

/// Adds the workflow to the repository `top`, with a job for each build, and returns its path. One
/// that an earlier run wrote stays as it is. Throws if no project has a build that makes anything.
std::string add_workflow(const std::vector<projects::Project>& projects,
                         const front::Options& options, const std::string& top, Changes& changes);

}  // namespace cuport::detail::port

#endif
