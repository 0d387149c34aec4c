#include "projects/single.hpp"

#include <algorithm>
#include <stdexcept>

#include "os/files.hpp"
#include "projects/build_files.hpp"
#include "text.hpp"

namespace cuport::detail::projects {
namespace {

bool is_pytest_module(const std::string& path) {
  return ends_with(path, "_test.py") ||
         (starts_with(name_of(path), "test_") && ends_with(path, ".py"));
}

/// A folder's build file is tried even if it shows no sign of a compiler, when there is no other.
std::vector<Project> doubtful_project_in(const std::string& path) {
  const std::string folder = real_path(path);
  for (const std::string& file :
       {folder + "/CMakeLists.txt", makefile_in(folder), folder + "/setup.py"}) {
    const std::optional<BuildFile> build_file = is_file(file) ? as_build_file(file) : std::nullopt;
    if (!build_file) continue;
    Project project;
    project.build_file = *build_file;
    project.folder = folder;
    return {project};
  }
  return {};
}

/// The choice without what cannot be built, and with the scripts as one project if they have tests.
Choice buildable(const front::Options& given, front::Options options, bool& has_scripts) {
  options.compile_commands.clear();
  const Selection selection(options, Selection::By::names);
  Choice choice = choose(given, options, selection);
  std::vector<Project> builds;
  std::vector<Project> scripts;
  for (const Project& project : choice.projects) {
    if (project.build_file.system != System::list)
      (project.build_file.is_script ? scripts : builds).push_back(project);
  }
  has_scripts = !scripts.empty();
  if (builds.empty() && has_scripts && options.verb == front::Verb::test) {
    Project project = scripts[0];
    const bool is_named = selection.is_named(project.build_file.path);
    // The folder's tests decide which of its scripts are built.
    if (!is_named) project.build_file.path = project.folder;
    if (is_named || std::any_of(selection.all.begin(), selection.all.end(), is_pytest_module))
      builds = {project};
  }
  if (builds.empty() && !has_scripts) builds = doubtful_project_in(options.paths[0]);
  choice.projects = builds;
  choice.loose.clear();
  return choice;
}

[[noreturn]] void refuse(const std::string& path, const Choice& choice, bool has_scripts) {
  if (choice.projects.size() > 1) {
    Paths files;
    for (const Project& project : choice.projects) files.push_back(project.build_file.path);
    throw std::invalid_argument(text("{} has {}. Name one of these: {}", path,
                                     counted(choice.projects.size(), "project"), listed(files)));
  }
  const char* const advice =
      has_scripts
          ? "What a script gives to PyTorch's load() is compiled by `cuport verify`, and built "
            "by `cuport test` when its pytest tests run."
          : "`cuport verify` compiles loose sources, and `cuport windows nvcc` and "
            "`cuport windows cl` build single files.";
  throw std::invalid_argument(
      text("{} has no CMakeLists.txt, no Makefile and no Python project with extensions. {}", path,
           advice));
}

}  // namespace

Choice choose_one(const front::Options& given, const front::Options& options) {
  if (given.paths.size() > 1) {
    throw std::invalid_argument(text("`cuport {}` takes one project, and was given {}",
                                     front::word_for(given.verb), join(given.paths, ", ")));
  }
  if (!given.compile_commands.empty()) {
    throw std::invalid_argument(
        "-p does not apply to a build, which has its own flags; `cuport verify -p` compiles a "
        "database's");
  }
  bool has_scripts = false;
  Choice choice = buildable(given, options, has_scripts);
  if (choice.projects.size() != 1 && given.paths.empty() && options.paths != Paths{"."}) {
    // The settings' paths say what to check, and need not add up to a project.
    front::Options here = options;
    here.paths = {"."};
    choice = buildable(given, here, has_scripts);
  }
  if (choice.projects.size() != 1)
    refuse(given.paths.empty() ? "this folder" : given.paths[0], choice, has_scripts);
  choice.projects[0].chosen.clear();
  return choice;
}

}  // namespace cuport::detail::projects
