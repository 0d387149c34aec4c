#include "port/changes.hpp"

#include <stdexcept>
#include <utility>

#include "check/output/diff.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "text.hpp"
#include "words.hpp"

namespace cuport::detail::port {
namespace {

std::optional<std::string> on_disk(const std::string& path) {
  return is_file(path) ? std::optional(read_file(path)) : std::nullopt;
}

/// Makes the folder, and adds to `made` each one that was missing, the outermost first.
void make_missing(const std::string& folder, Words& made) {
  if (is_folder(folder)) return;
  make_missing(folder_of(folder), made);
  make_folder(folder);
  made.push_back(folder);
}

}  // namespace

std::string Changes::read(const std::string& path) const {
  const auto found = files_.find(path);
  return found == files_.end() ? read_file(path) : found->second.after.value_or("");
}

void Changes::write(const std::string& path, std::string bytes) { set(path, std::move(bytes)); }

void Changes::remove(const std::string& path) { set(path, std::nullopt); }

void Changes::set(const std::string& path, std::optional<std::string> bytes) {
  const auto [entry, is_new] = files_.try_emplace(path);
  if (is_new) entry->second.before = on_disk(path);
  entry->second.after = std::move(bytes);
  if (entry->second.before == entry->second.after) files_.erase(entry);
}

std::string Changes::as_patch(const std::string& folder, const Stream& colours) const {
  std::string patch;
  for (const auto& [path, change] : files_)
    patch += unified_diff(relative_path(path, folder), change.before, change.after, colours);
  return patch;
}

void Changes::save() const {
  std::vector<NewContents> contents;
  for (const auto& [path, change] : files_) {
    std::string obstacle = change.before ? why_read_only(path) : "";
    if (on_disk(path) != change.before) obstacle = "it was changed in the meantime";
    if (!obstacle.empty()) {
      throw std::runtime_error(
          text("cannot edit {}: {}. No file was changed.", display_path(path), obstacle));
    }
    if (change.after) contents.push_back({path, *change.after});
  }
  Words made;
  try {
    for (const NewContents& file : contents) make_missing(folder_of(file.path), made);
    replace_files(contents);
  } catch (const std::exception&) {
    std::error_code ignored;
    for (auto folder = made.rbegin(); folder != made.rend(); ++folder)
      std::filesystem::remove(os::to_path(*folder), ignored);
    throw;
  }
  for (const auto& [path, change] : files_) {
    if (!change.after) std::filesystem::remove(os::to_path(path));
  }
}

}  // namespace cuport::detail::port
