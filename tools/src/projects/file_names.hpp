// Names of files that Windows cannot hold, or cannot tell apart, and symbolic links.
#ifndef CUPORT_TOOLS_PROJECTS_FILE_NAMES_HPP
#define CUPORT_TOOLS_PROJECTS_FILE_NAMES_HPP

#include <string>
#include <vector>

#include "front/selection.hpp"
#include "projects/project.hpp"
#include "report/report.hpp"

namespace cuport::detail::projects {

const std::vector<report::Rule>& file_name_rules();

/// Adds the findings, and the notes, for these files and for all that these folders hold. What git
/// ignores is left out. A link that leads into one of the `roots` is the project's own.
void examine_names(const Paths& paths, const Paths& roots, const Selection& selection,
                   report::Report& report);

}  // namespace cuport::detail::projects

#endif
