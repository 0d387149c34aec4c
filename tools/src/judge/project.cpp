#include "judge/project.hpp"

#include <algorithm>

#include "check/source/reading.hpp"
#include "front/selection.hpp"
#include "judge/phrases.hpp"
#include "os/files.hpp"
#include "report/formats.hpp"
#include "text.hpp"

namespace cuport::detail::judging {
namespace {

/// A folder that the result does not name holds nothing.
bool is_below(const std::string& path, const std::string& folder) {
  return !folder.empty() && is_within(path, folder);
}

bool is_comment(std::string_view line, bool is_code) {
  line = trimmed(line);
  if (!is_code) return starts_with(line, "#");
  return starts_with(line, "//") || starts_with(line, "/*") || starts_with(line, "* ") ||
         starts_with(line, "#include");
}

bool is_read_by(const std::string& system, const std::string& path) {
  if (system == "make") return is_makefile(path);
  const FileKind kind = kind_of(path);
  if (kind == FileKind::cmake || name_of(path) == "CMakePresets.json") return true;
  return system == "python" &&
         (kind == FileKind::python || is_one_of(name_of(path), "pyproject.toml setup.cfg"));
}

}  // namespace

std::string absolute_from(const std::string& folder, std::string_view printed) {
  std::string path = replaced(printed, "\\", "/");
  // Wine's drive Z: is this machine's root.
  if (starts_with(lower_case(path.substr(0, 3)), "z:/")) path.erase(0, 2);
  const std::string plain = normal_path(path, folder);
  // After a symbolic link, `..` leads elsewhere than the letters say.
  return contains(path, "..") && !is_file(plain) ? real_path(path, folder) : plain;
}

bool is_object(const std::string& path) { return is_one_of(extension_of(path), ".o .obj"); }

std::string shown(const Place& place) {
  return report::describe_place(display_path(place.path), place.line);
}

const Words& Texts::lines_of(const std::string& path) {
  const auto [entry, is_new] = lines_.try_emplace(path);
  if (is_new) entry->second = split_lines(text_of(path));
  return entry->second;
}

std::string Texts::line_at(const Place& place) {
  if (place.line < 1) return "";
  const Words& lines = lines_of(place.path);
  const auto index = static_cast<std::size_t>(place.line - 1);
  return index < lines.size() ? lines[index] : "";
}

std::optional<Place> Texts::find(const Words& paths,
                                 const std::function<bool(const std::string&)>& matches) {
  for (const std::string& path : paths) {
    const bool is_code =
        kind_of(path) < FileKind::python && !is_makefile(path) && extension_of(path) != ".toml";
    int number = 0;
    for (const std::string& line : lines_of(path)) {
      ++number;
      if (matches(line) && !is_comment(line, is_code)) return Place{path, number};
    }
  }
  return std::nullopt;
}

Project::Project(const Build& request, Texts& shared_texts)
    : build(request),
      result(read_result(request.result)),
      texts(shared_texts),
      current_folder_(real_path(".")) {}

bool Project::is_stand_in(const std::string& path) const {
  return is_within_any(path, result.toolchain.stand_ins);
}

bool Project::is_in_math_model(const std::string& path) const {
  return is_below(path, result.toolchain.math_model);
}

bool Project::is_microsofts(const std::string& path) const {
  return is_within_any(path, result.toolchain.microsofts);
}

bool Project::is_toolchains(const std::string& path) const {
  const Toolchain& toolchain = result.toolchain;

  return is_stand_in(path) || is_microsofts(path) || is_within_any(path, toolchain.dropin) ||

         (is_below(path, toolchain.downloads) && !is_below(path, toolchain.work));
}

bool Project::is_users(const std::string& path) const {
  const auto [entry, is_new] = is_users_.try_emplace(path);
  if (is_new) {
    const bool is_near = is_within_any(path, {build.root, current_folder_}) ||
                         is_below(path, result.toolchain.work) ||
                         std::any_of(result.compiles.begin(), result.compiles.end(),
                                     [&](const Compile& each) { return each.source == path; });
    entry->second =
        is_near && !is_toolchains(path) && !contains(path, "/site-packages/") && is_file(path);
  }
  return entry->second;
}

bool Project::is_librarys(const std::string& path) const {
  return !is_users(path) && !is_toolchains(path) && is_file(path);
}

Words Project::users_files_of(const Compile& compile) const {
  Words files = {compile.source};
  for (const std::string& path : compile.read) {
    if (path != compile.source && is_users(path)) files.push_back(path);
  }
  return files;
}

Place Project::anywhere() const {
  return {build.build_file.empty() ? build.root : build.build_file};
}

const Words& Project::build_files() const {
  if (build_files_) return *build_files_;
  Words& files = build_files_.emplace();
  if (build.build_file.empty()) return files;
  files.push_back(build.build_file);
  if (build.system == "list") return files;
  for (std::string& path : files_below(build.root, is_foreign_folder)) {
    if (path != build.build_file && is_read_by(build.system, path))
      files.push_back(std::move(path));
  }
  // The root may hold other projects too.
  const std::string own_folder = folder_of(build.build_file);
  std::stable_partition(files.begin(), files.end(),
                        [&](const std::string& path) { return is_within(path, own_folder); });
  return files;
}

std::optional<Place> Project::naming(const Words& spellings, std::string_view hints) const {
  for (const std::string& spelling : spellings) {
    const auto [entry, is_new] = named_.try_emplace(text("{}\n{}", spelling, hints));
    if (is_new) {
      entry->second = texts.find(build_files(), [&](const std::string& line) {
        return has_word(line, spelling) && (hints.empty() || contains_any(lower_case(line), hints));
      });
    }
    if (entry->second) return entry->second;
  }
  return hints.empty() ? std::nullopt : naming(spellings);
}

}  // namespace cuport::detail::judging
