#include "port/copy.hpp"

#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include "front/file_kind.hpp"
#include "front/git.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "text.hpp"
#include "vendor/headers.hpp"
#include "vendor/update.hpp"
#include "words.hpp"

namespace cuport::detail::port {
namespace {

constexpr std::size_t kLargestHeader = std::size_t{1} << 20;
constexpr const char* kParents = "third_party third-party external vendor";

/// A copy in a submodule belongs to that repository.
std::string existing_copy(const std::string& folder) {
  for (const FolderEntry& entry : readable_entries(folder)) {
    if (!entry.is_folder || entry.is_link || front::is_top_of_repository(entry.path)) continue;
    if (vendor::has_copy(entry.path)) return entry.path;
    if (is_foreign_folder(entry.path)) continue;
    if (std::string found = existing_copy(entry.path); !found.empty()) return found;
  }
  return "";
}

/// Where a project leaves it to setuptools to find its packages, a second folder at the top with
/// the name of a module stops the build, on Linux too.
bool discovers_packages(const std::string& folder) {
  std::string settings;
  for (const char* name : {"/pyproject.toml", "/setup.cfg", "/setup.py"})
    settings += is_file(folder + name) ? read_file(folder + name) : "";
  const bool is_automatic = contains(settings, "[project]") && contains(settings, "setuptools") &&
                            !contains_any(settings, "packages py_modules py-modules");
  return is_automatic && !is_folder(folder + "/src");
}

bool is_free(const std::string& folder) {
  const std::string parent = folder_of(folder);
  const std::string repository = front::repository_of(folder_of(parent));
  if (is_present(parent) && (!is_folder(parent) || real_path(parent) != parent)) return false;
  if (front::is_top_of_repository(parent) || is_file(folder) || vendor::has_other_files(folder))
    return false;
  // A project that git ignores as a whole has no better place.
  return repository.empty() || front::ignores_any(repository, {folder_of(parent)}) ||
         !front::ignores_any(repository, {folder + "/"});
}

/// A header's name counts in any branch, in a macro and in a Python string; a spare header does no
/// harm.
void add_included_headers(const std::string& code, const std::set<std::string>& offered,
                          vendor::Needs& needs) {
  for (auto open = code.find_first_of("<\""); open != std::string::npos;
       open = code.find_first_of("<\"", open + 1)) {
    const std::string name =
        code.substr(open + 1, code.find_first_of("<>\"\\\n", open + 1) - open - 1);
    if (offered.count(name) != 0) needs.insert(name);
  }
}

bool would_be_ignored(const vendor::Update& update, const std::string& folder) {
  const std::string repository = front::repository_of(folder);
  Words paths;
  for (const auto& [path, bytes] : update.writes) paths.push_back(path);
  return !repository.empty() && front::ignores_any(repository, paths);
}

}  // namespace

std::string place_for_copy(const std::string& top, const std::string& home) {
  if (std::string found = existing_copy(top); !found.empty()) return found;
  for (const std::string& parent : split(kParents, " ")) {
    if (!contains(parent, "-") && discovers_packages(home)) continue;
    if (std::string folder = text("{}/{}/cuport", home, parent); is_free(folder)) return folder;
  }
  throw std::runtime_error(
      text("the drop-in has no place: {}/third_party/cuport is taken, or git ignores it. Put a "
           "copy anywhere in the project with `cuport vendor FOLDER`, and commit it.",
           display_path(home)));
}

Copy update_copy(const std::string& folder, vendor::Needs needs, const Selection& selection,
                 Changes& changes) {
  const std::set<std::string> offered = vendor::offered_headers();
  for (const std::string& path : selection.all) {
    const bool may_include = kind_of(path) <= FileKind::python && kind_of(path) != FileKind::other;
    const std::string extension = extension_of(path);
    // A file with no extension may be a header, or a great deal of data.
    const bool may_be_header =
        extension.empty() && std::filesystem::file_size(os::to_path(path)) <= kLargestHeader;
    if (may_include || may_be_header || is_one_of(extension, ".in .inc .inl .pyx"))
      add_included_headers(changes.read(path), offered, needs);
  }
  const bool is_new = !vendor::has_copy(folder);
  vendor::Needs present = vendor::needs_of_copy(folder);
  const bool is_whole = !is_new && present.empty();
  needs.merge(present);
  vendor::Update update = vendor::plan_update(folder, is_whole ? vendor::Needs() : needs);
  if (!is_whole && would_be_ignored(update, folder) && needs.insert(vendor::kUnignore).second)
    update = vendor::plan_update(folder, needs);
  if (!update.conflicts.empty()) {
    throw std::runtime_error(
        text("{} has local changes, so nothing was written. Keep them elsewhere, and run "
             "`cuport vendor --force` on its copy of the drop-in.",
             display_path(update.conflicts[0])));
  }
  for (const auto& [path, bytes] : update.writes) changes.write(path, bytes);
  for (const std::string& path : update.deletions) changes.remove(path);
  return {folder, is_new, update.writes.size() + update.deletions.size()};
}

}  // namespace cuport::detail::port
