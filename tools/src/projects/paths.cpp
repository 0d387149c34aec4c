#include "projects/paths.hpp"

#include <algorithm>
#include <utility>

#include "os/files.hpp"

namespace cuport::detail::projects {

std::string common_folder(std::string folder, const std::string& path) {
  while (!is_within(path, folder) && folder != folder_of(folder)) folder = folder_of(folder);
  return folder;
}

std::string listed(Paths paths) {
  constexpr std::size_t kMostListed = 5;
  std::transform(paths.begin(), paths.end(), paths.begin(), display_path);
  return first_few(std::move(paths), kMostListed);
}

}  // namespace cuport::detail::projects
