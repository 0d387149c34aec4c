#include "projects/paths.hpp"

#include <algorithm>

#include "os/files.hpp"
#include "text.hpp"

namespace cuport::detail::projects {

bool is_within_any(const std::string& path, const Paths& folders) {
  return std::any_of(folders.begin(), folders.end(),
                     [&path](const std::string& folder) { return is_within(path, folder); });
}

std::string common_folder(std::string folder, const std::string& path) {
  while (!is_within(path, folder) && folder != folder_of(folder)) folder = folder_of(folder);
  return folder;
}

void put_in_order(Paths& paths) {
  std::sort(paths.begin(), paths.end());
  paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
}

std::string first_few(const Paths& paths) {
  constexpr std::size_t kMostListed = 5;
  Paths shown;
  for (std::size_t i = 0; i < std::min(paths.size(), kMostListed); ++i)
    shown.push_back(display_path(paths[i]));
  if (paths.size() > kMostListed) shown.emplace_back("...");
  return join(shown, ", ");
}

}  // namespace cuport::detail::projects
