#include "projects/command.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>
#include <utility>

#include "front/git.hpp"
#include "front/rule_names.hpp"
#include "os/files.hpp"
#include "projects/choice.hpp"
#include "projects/conclusion.hpp"
#include "projects/engine.hpp"
#include "projects/file_names.hpp"
#include "projects/loose.hpp"
#include "projects/request.hpp"
#include "projects/root.hpp"
#include "projects/single.hpp"
#include "report/formats.hpp"
#include "text.hpp"
#include "windows/program.hpp"

namespace cuport::detail::projects {
namespace {

std::vector<report::Rule> all_build_rules() {
  std::vector<report::Rule> rules = judging::rules();
  rules.insert(rules.end(), file_name_rules().begin(), file_name_rules().end());
  return rules;
}

void find_root(Project& project, const front::Options& options) {
  if (project.build_file.system == System::list) return;
  project.root = options.root.empty() ? root_of(project) : real_path(options.root);
  if (!is_within(project.build_file.path, project.root)) {
    throw std::invalid_argument(
        text("--root: {} does not hold {}", options.root, display_path(project.build_file.path)));
  }
}

/// Moves the paths that satisfy `moves` from one list to the end of the other.
template <class Predicate>
void move_if(Paths& from, Paths& to, const Predicate& moves) {
  const auto moved = std::stable_partition(from.begin(), from.end(),
                                           [&](const std::string& path) { return !moves(path); });
  to.insert(to.end(), moved, from.end());
  from.erase(moved, from.end());
}

/// Only a run shows which sources a build has: it may reach outside its folder, and may lack a
/// source that the user named, which is then compiled by itself.
void settle_sources(Project& project, const Reached& reached, const Selection& selection,
                    Choice& choice) {
  Paths& loose = choice.loose;
  const bool stopped_early = reached.has_failed && reached.sources.empty();
  move_if(loose, project.sources, [&](const std::string& source) {
    if (reached.sources.count(source) != 0) return true;
    if (selection.is_named(source)) return false;
    return reached.read.count(source) != 0 ||
           (stopped_early && is_within(source, folder_of(project.build_file.path)));
  });
  if (stopped_early) return;
  Paths lacked;
  move_if(project.sources, lacked, [&](const std::string& source) {
    return selection.is_named(source) && reached.sources.count(source) == 0 &&
           !selection.is_excluded(source);
  });
  if (lacked.empty()) return;
  append(loose, lacked);
  choice.notes.push_back(text("{} does not compile {}, so none of its flags were used there.",
                              display_path(project.build_file.path), listed(lacked)));
}

/// Runs the projects, and then the loose sources. Returns those that were run.
std::vector<Project> run_all(Choice& choice, Engine& engine, const Selection& selection,
                             bool only_verifies) {
  std::vector<Project> run;
  bool has_other_sources = false;
  for (Project& project : choice.projects) {
    const bool is_empty = project.build_file.system == System::list && project.compiles.empty();
    const Reached reached = is_empty ? Reached() : engine.run(project);
    if (only_verifies) settle_sources(project, reached, selection, choice);
    has_other_sources = has_other_sources || !project.sources.empty();
    // A build has nothing to answer for if it lacks every source that it was run for.
    const bool is_idle = !project.chosen.empty() && project.sources.empty() &&
                         !reached.has_failed && !choice.loose.empty();
    if (!is_empty && !is_idle) run.push_back(project);
  }
  put_in_order(choice.loose);
  Project loose = loose_project(choice.folder, choice.loose, selection);
  if (!loose.compiles.empty()) {
    engine.run(loose);
    run.push_back(loose);
  } else if (!run.empty()) {
    // They are all excluded, which the report should say.
    append(run.back().sources, loose.sources);
  } else {
    throw std::invalid_argument(text(
        "there is no C, C++ or CUDA file to compile.{}",
        has_other_sources ? " The build compiles none of these sources; --no-build-files would."
                          : ""));
  }
  return run;
}

std::string note_on_scripts(const std::set<std::string>& scripts) {
  return text(
      "The build does not run the {} of PyTorch's load() ({}). `cuport test` builds such a "
      "script's code when its tests run, and `cuport verify SCRIPT` compiles it.",
      scripts.size() == 1 ? "caller" : "callers", listed({scripts.begin(), scripts.end()}));
}

/// A build that lacks a submodule fails as if it lacked a library for Windows.
void note_empty_submodules(const std::string& folder, report::Report& report) {
  if (report::exit_status(report, "error") == kExitClean) return;
  const Paths empty = front::empty_submodules(folder);
  if (empty.empty()) return;
  report.notes.insert(report.notes.begin(),
                      text("These submodules are not checked out: {}. Run `git submodule update "
                           "--init --recursive` first.",
                           listed(empty)));
}

/// The files and folders that the verdict speaks for.
Paths examined_paths(const std::vector<Project>& projects, const front::Options& options) {
  Paths paths;
  if (options.verb == front::Verb::verify) {
    for (const std::string& path : options.paths) paths.push_back(real_path(path));
  }
  for (const Project& project : projects) {
    const BuildFile& build_file = project.build_file;
    const bool owns_its_folder =
        build_file.system != System::list && (!build_file.is_script || is_folder(build_file.path));
    if (owns_its_folder && project.chosen.empty()) paths.push_back(project.folder);
  }
  put_in_order(paths);
  const Paths folders = paths;
  for (const Project& project : projects) {
    for (const std::string& file : project.used) {
      if (!is_within_any(file, folders)) paths.push_back(file);
    }
  }
  put_in_order(paths);
  return paths;
}

int list_rules() {
  const Stream out = standard_output();
  for (const report::Rule& rule : all_build_rules())
    out.write(report::line_in_a_list(rule.name, rule.summary, out));
  return kExitClean;
}

Outcome build_and_judge(const front::Options& given, const front::Options& options) {
  windows::require_linux();
  for (const std::string& path : options.paths) {
    if (!is_file(path) && !is_folder(path)) throw std::invalid_argument(path + " does not exist");
  }
  front::Baseline baseline(options, front::Finder::build);
  const Selection selection(options, Selection::By::names);
  const bool only_verifies = options.verb == front::Verb::verify;
  Choice choice = only_verifies ? choose(given, options, selection) : choose_one(given, options);
  check_options(given, options, choice.projects);
  for (Project& project : choice.projects) find_root(project, options);

  std::vector<Project> projects;
  judging::Verdict verdict;
  {
    Engine engine(given, options, selection);
    projects = run_all(choice, engine, selection, only_verifies);
    verdict = engine.judge(projects);
  }

  report::Report& report = verdict.report;
  if (!choice.covered_scripts.empty())
    choice.notes.push_back(note_on_scripts(choice.covered_scripts));
  report.notes.insert(report.notes.begin(), choice.notes.begin(), choice.notes.end());
  note_empty_submodules(choice.folder, report);
  report.rules = all_build_rules();
  const Paths examined = examined_paths(projects, options);
  Paths roots = {choice.folder};
  for (const Project& project : projects) roots.push_back(project.root);
  examine_names(examined, roots, selection, report);
  const int status = conclude(verdict, options, baseline, [&](const std::string& path) {
    return is_within_any(path, examined) && !selection.is_excluded(path);
  });
  return {status, std::move(report)};
}

}  // namespace

Outcome run(const front::Options& given, const front::Options& options) {
  try {
    return build_and_judge(given, options);
  } catch (const EngineRefused&) {
    return {kExitFailure, {}};
  } catch (const os::Interrupted&) {
    return {kExitInterrupted, {}};
  }
}

void add_command(CommandLine& command_line, front::Verb verb, const front::Help& help) {
  for (const report::Rule& rule : all_build_rules())
    front::add_rule_name(front::Finder::build, rule.name);
  front::add_command(command_line, verb, help, [](const front::Options& given) {
    return given.list_rules ? list_rules() : run(given, front::completed(given)).status;
  });
}

}  // namespace cuport::detail::projects
