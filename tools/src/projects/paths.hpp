// Small helpers for lists of absolute paths.
#ifndef CUPORT_TOOLS_PROJECTS_PATHS_HPP
#define CUPORT_TOOLS_PROJECTS_PATHS_HPP

#include <string>
#include <vector>

namespace cuport::detail::projects {

using Paths = std::vector<std::string>;

bool is_within_any(const std::string& path, const Paths& folders);
/// The innermost folder that holds both paths, of which the first is a folder.
std::string common_folder(std::string folder, const std::string& path);
/// Sorts them, and keeps one of each.
void put_in_order(Paths& paths);
/// The first few, as the user would write them.
std::string first_few(const Paths& paths);

}  // namespace cuport::detail::projects

#endif
