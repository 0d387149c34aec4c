#include "projects/choice.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <stdexcept>
#include <utility>

#include "check/build/script.hpp"
#include "check/source/reading.hpp"
#include "os/files.hpp"
#include "projects/build_files.hpp"
#include "text.hpp"

namespace cuport::detail::projects {
namespace {

std::string named_database(const std::string& given) {
  const std::string path = is_folder(given) ? given + "/" + kDatabaseName : given;
  if (!is_file(path)) throw std::invalid_argument(text("-p: {} does not exist", path));
  return real_path(path);
}

class Chooser {
 public:
  Chooser(const front::Options& given, const front::Options& options, const Selection& selection)
      : given_(given), options_(options), selection_(selection), ceiling_(real_path(".")) {
    if (paths_are_settings()) ceiling_ = common_folder(ceiling_, options.settings);
    files_.insert(selection.all.begin(), selection.all.end());
    for (const std::string& link : selection.links) {
      if (is_file(link)) files_.insert(link);
    }
  }

  Choice choose() {
    for (const std::string& path : options_.paths) add_path(path);
    for (const std::string& script : scripts_) add_script(script);
    if (!given_.compile_commands.empty() && !named_.empty())
      project_of({System::list, named_database(given_.compile_commands)});
    for (const std::string& source : uncovered_) add_uncovered(source);
    for (auto& [path, project] : projects_) {
      if (whole_.count(path) != 0) project.chosen.clear();
      put_in_order(project.sources);
      if (project.build_file.system == System::list) read_database(project);
    }
    for (auto& [path, project] : projects_) {
      choice_.covered_scripts.erase(path);
      choice_.projects.push_back(std::move(project));
    }
    const auto rank = [](const Project& project) {
      return std::pair(project.build_file.system == System::list, project.build_file.is_script);
    };
    std::stable_sort(choice_.projects.begin(), choice_.projects.end(),
                     [&](const Project& a, const Project& b) { return rank(a) < rank(b); });
    return std::move(choice_);
  }

 private:
  bool paths_are_settings() const { return given_.paths.empty() && options_.paths != Paths{"."}; }
  bool reads_build_files() const {
    return !options_.no_build_files && given_.compile_commands.empty();
  }

  bool is_chosen_script(const std::string& file) const {
    return selection_.chosen.count(file) != 0 && calls_load(file);
  }

  void add_path(const std::string& given) {
    const bool is_a_folder = is_folder(given);
    const std::string path = real_path(given);
    const std::string folder = is_a_folder ? path : folder_of(path);
    choice_.folder = choice_.folder.empty() ? folder : common_folder(choice_.folder, folder);
    if (!is_a_folder && !is_source(path)) return add_build_file(own_path(given));
    named_.push_back(path);
    const Paths files = is_a_folder ? files_in(path) : Paths{path};
    if (const std::optional<BuildFile> build_file = covering(folder))
      return cover(*build_file, path, files);
    for (const std::string& file : files) {
      if (const std::optional<BuildFile> below = topmost(folder_of(file), folder)) {
        cover(*below, folder_of(below->path), {file});
      } else if (is_source(file)) {
        uncovered_.insert(file);
      } else if (reads_build_files() && is_chosen_script(file)) {
        scripts_.insert(file);
      }
    }
  }

  void add_build_file(const std::string& path) {
    const std::optional<BuildFile> build_file = as_build_file(path);
    // The settings' paths are for `check` too, which reads more kinds of file.
    if (paths_are_settings() && (!build_file || !is_worth_building(*build_file))) return;
    if (!build_file) {
      throw std::invalid_argument(
          text("{} is not a source or a build file. Name a folder, a C, C++ or CUDA source, "
               "CMakeLists.txt, a Makefile, setup.py, pyproject.toml, {}, or a script that calls "
               "PyTorch's load().",
               display_path(path), kDatabaseName));
    }
    project_of(*build_file);
    whole_.insert(build_file->path);
    if (build_file->system == System::list || build_file->is_script) return;
    const std::string folder = folder_of(path);
    cover(*build_file, folder, files_below(folder, is_foreign_folder));
  }

  bool is_worth_building(const BuildFile& build_file) {
    const std::string folder = folder_of(build_file.path);
    if (build_file.is_script) return reads_build_files() && !covering(folder);
    const std::optional<BuildFile> preferred = build_file_in(folder);
    return preferred && preferred->path == build_file.path;
  }

  Paths files_in(const std::string& folder) const {
    Paths files;
    for (auto file = files_.lower_bound(folder); file != files_.end() && starts_with(*file, folder);
         ++file) {
      if (is_within(*file, folder)) files.push_back(*file);
    }
    return files;
  }

  bool has_options_for(System system) const {
    return (system == System::cmake && !options_.for_cmake.empty()) ||
           (system == System::make && !options_.for_make.empty());
  }

  std::optional<BuildFile> build_file_in(const std::string& folder) {
    if (!reads_build_files()) return std::nullopt;
    const auto [entry, is_new] = build_files_.try_emplace(folder);
    std::vector<BuildFile>& found = entry->second;
    if (is_new) {
      found = build_files_in(folder);
      std::stable_partition(found.begin(), found.end(),
                            [&](const BuildFile& each) { return has_options_for(each.system); });
    }
    return found.empty() ? std::nullopt : std::optional(found.front());
  }

  /// Looks from the folder upwards, and no higher than the current folder.
  std::optional<BuildFile> covering(std::string folder) {
    for (;; folder = folder_of(folder)) {
      if (std::optional<BuildFile> found = build_file_in(folder)) return found;
      if (folder == ceiling_ || !is_within(folder, ceiling_)) return std::nullopt;
    }
  }

  /// The highest build file on the way from `top` down to `folder`.
  std::optional<BuildFile> topmost(const std::string& folder, const std::string& top) {
    if (folder == top) return std::nullopt;
    const std::optional<BuildFile> above = topmost(folder_of(folder), top);
    // Only a pattern for all that the folder holds excludes its build.
    return above || selection_.is_excluded(folder + "/*") ? above : build_file_in(folder);
  }

  Project& project_of(const BuildFile& build_file) {
    const auto [entry, is_new] = projects_.try_emplace(build_file.path);
    if (!is_new) return entry->second;
    entry->second.build_file = build_file;
    entry->second.folder = folder_of(build_file.path);
    // A folder's build files have been looked at only if the user named none of them.
    if (const auto found = build_files_.find(entry->second.folder);
        found != build_files_.end() && found->second.size() > 1 &&
        found->second[0].path == build_file.path) {
      choice_.notes.push_back(text("This is the build of {}. To use {}, give that as the path.",
                                   display_path(build_file.path),
                                   display_path(found->second[1].path)));
    }
    return entry->second;
  }

  /// Gives `part`, which has these files, to a build.
  void cover(const BuildFile& build_file, const std::string& part, const Paths& files) {
    Project& project = project_of(build_file);
    if (part == project.folder) {
      whole_.insert(build_file.path);
    } else {
      project.chosen.push_back(part);
    }
    for (const std::string& file : files) {
      if (is_source(file)) project.sources.push_back(file);
      if (options_.verb != front::Verb::test && is_chosen_script(file))
        choice_.covered_scripts.insert(file);
    }
  }

  /// A script takes the sources that it names. Those that it finds in other ways show when it runs.
  void add_script(const std::string& script) {
    Project& project = project_of({System::python, script, true});
    for (const std::string& path : named_) {
      if (is_within(script, path)) project.folder = common_folder(project.folder, path);
    }
    const auto file = lexed(script);
    std::set<std::string> names;
    for (const build::Mention& string : build::script_of(*file).strings)
      names.insert(name_of(string.text));
    for (const std::string& source : uncovered_) {
      if (names.count(name_of(source)) == 0) continue;
      project.sources.push_back(source);
      taken_by_scripts_.insert(source);
    }
  }

  void add_uncovered(const std::string& source) {
    if (taken_by_scripts_.count(source) != 0) return;
    const std::string database = database_for(source);
    if (database.empty()) return choice_.loose.push_back(source);
    project_of({System::list, database}).sources.push_back(source);
  }

  std::string database_for(const std::string& source) const {
    if (options_.no_build_files && given_.compile_commands.empty()) return "";
    if (!options_.compile_commands.empty()) return named_database(options_.compile_commands);
    for (std::string folder = folder_of(source);
         is_within(folder, ceiling_) || is_within_any(folder, named_); folder = folder_of(folder)) {
      if (const std::string found = database_in(folder); !found.empty()) return real_path(found);
      if (folder == folder_of(folder)) break;
    }
    return "";
  }

  void read_database(Project& project) {
    const std::string& database = project.build_file.path;
    Paths built;
    for (const auto& [path, other] : projects_) {
      if (other.build_file.system != System::list && !other.build_file.is_script)
        built.push_back(other.folder);
    }
    for (gnu::Compile& compile : gnu::compiles_of(database)) {
      const std::string source = real_path(compile.source);
      const bool is_wanted = is_within_any(source, named_) && !is_within_any(source, built);
      if ((!is_wanted && whole_.count(database) == 0) || selection_.is_excluded(source)) continue;
      project.compiles.push_back(std::move(compile));
    }
    project.folder = project.root = common_folder(project.folder, choice_.folder);
    choice_.notes.push_back(
        text("The flags are those of {}, so the build's own branches for Windows were not seen.",
             display_path(database)));
  }

  const front::Options& given_;
  const front::Options& options_;
  const Selection& selection_;
  /// No build file above this folder covers a path.
  std::string ceiling_;
  std::set<std::string> files_;
  std::map<std::string, std::vector<BuildFile>> build_files_;
  /// The folders and sources among the paths.
  Paths named_;
  /// Both go by the build file's path.
  std::map<std::string, Project> projects_;
  std::set<std::string> whole_;
  /// The sources and the scripts that no build file covers.
  std::set<std::string> uncovered_;
  std::set<std::string> scripts_;
  std::set<std::string> taken_by_scripts_;
  Choice choice_;
};

}  // namespace

Choice choose(const front::Options& given, const front::Options& options,
              const Selection& selection) {
  return Chooser(given, options, selection).choose();
}

}  // namespace cuport::detail::projects
