// What git says of a project's files. Without git, or outside a repository, it says nothing.
#ifndef CUPORT_TOOLS_FRONT_GIT_HPP
#define CUPORT_TOOLS_FRONT_GIT_HPP

#include <string>
#include <vector>

namespace cuport::detail::front {

/// A submodule or a worktree has a file named .git, and any other repository a folder.
bool is_top_of_repository(const std::string& folder);
/// The files and folders below `folder` that git ignores; none if it ignores the folder itself.
std::vector<std::string> ignored_by_git(const std::string& folder);
/// The files below `folder` that git tracks, with those of its submodules.
std::vector<std::string> tracked_by_git(const std::string& folder);
/// The submodules below `folder` that are not checked out.
std::vector<std::string> empty_submodules(const std::string& folder);
/// The top of the repository that holds `folder`; else empty.
std::string repository_of(const std::string& folder);
/// The files below `folder` that differ from the last commit, and those that git does not track
/// or ignore. Throws if git cannot tell, since the caller is about to change them.
std::vector<std::string> uncommitted_in(const std::string& folder);
/// Whether git's patterns match one of the `paths`, which need not exist, in this repository.
bool ignores_any(const std::string& repository, const std::vector<std::string>& paths);

}  // namespace cuport::detail::front

#endif
