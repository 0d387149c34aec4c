// Small helpers for lists of absolute paths.
#ifndef CUPORT_TOOLS_PROJECTS_PATHS_HPP
#define CUPORT_TOOLS_PROJECTS_PATHS_HPP

#include <string>

#include "words.hpp"

namespace cuport::detail::projects {

using Paths = Words;

/// The innermost folder that holds both paths, of which the first is a folder.
std::string common_folder(std::string folder, const std::string& path);
/// The first few, as the user would write them.
std::string listed(Paths paths);

}  // namespace cuport::detail::projects

#endif
