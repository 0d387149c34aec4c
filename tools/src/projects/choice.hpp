// Finds the build that each path belongs to.
#ifndef CUPORT_TOOLS_PROJECTS_CHOICE_HPP
#define CUPORT_TOOLS_PROJECTS_CHOICE_HPP

#include <set>
#include <string>
#include <vector>

#include "front/command.hpp"
#include "front/selection.hpp"
#include "projects/project.hpp"

namespace cuport::detail::projects {

struct Choice {
  /// The builds, then the scripts, then the compilation databases. None has its root yet.
  std::vector<Project> projects;
  /// The sources that none of them covers.
  Paths loose;
  /// The scripts that call `load` inside a build's folder, which the build does not run.
  std::set<std::string> covered_scripts;
  /// The folder that holds every path.
  std::string folder;
  std::vector<std::string> notes;
};

/// `given` is the command line alone, and `selection` is of the paths in `options`. Throws if a
/// path that the user gave is neither a folder, a source nor a build file.
Choice choose(const front::Options& given, const front::Options& options,
              const Selection& selection);

}  // namespace cuport::detail::projects

#endif
