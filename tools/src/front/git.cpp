#include "front/git.hpp"

#include <optional>

#include "os/files.hpp"
#include "os/process.hpp"
#include "text.hpp"

namespace cuport::detail::front {
namespace {

os::Outcome run_git(const std::string& folder, const os::Words& command) {
  const std::optional<os::Path> git = os::find_program("git");
  if (!git) return {};
  // A repository's settings may name a program for git to start.
  os::Words words = {"-c", "core.fsmonitor=false", "-C", folder};
  words.insert(words.end(), command.begin(), command.end());
  return os::capture(*git, words);
}

std::vector<std::string> listed(const std::string& folder, os::Words options) {
  options.insert(options.begin(), {"ls-files", "-z"});
  const os::Outcome listing = run_git(folder, options);
  std::vector<std::string> paths;
  for (const std::string& entry :
       split(listing.succeeded ? listing.output : "", std::string_view("\0", 1))) {
    paths.push_back(folder + "/" + entry.substr(0, entry.find_last_not_of('/') + 1));
  }
  return paths;
}

}  // namespace

bool is_top_of_repository(const std::string& folder) {
  return is_folder(folder + "/.git") || is_file(folder + "/.git");
}

std::vector<std::string> ignored_by_git(const std::string& folder) {
  if (run_git(folder, {"check-ignore", "-q", "."}).succeeded) return {};
  return listed(folder, {"--others", "--ignored", "--exclude-standard", "--directory"});
}

std::vector<std::string> tracked_by_git(const std::string& folder) {
  return listed(folder, {"--recurse-submodules"});
}

}  // namespace cuport::detail::front
