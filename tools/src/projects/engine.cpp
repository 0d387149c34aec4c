#include "projects/engine.hpp"

#include <stdexcept>

#include "judge/result.hpp"
#include "os/files.hpp"
#include "projects/request.hpp"
#include "text.hpp"
#include "vendor/contents.hpp"
#include "windows/program.hpp"

namespace cuport::detail::projects {
namespace {

/// The kernel sends it to the process that it picks when memory runs out.
constexpr int kKillSignal = 9;

std::string describe_death(const os::Exit& exit) {
  if (exit.signal == kKillSignal)
    return "was killed, perhaps for want of memory; a smaller -j needs less";
  if (exit.signal != 0) return text("was ended by signal {}", exit.signal);
  return text("ended with the status {} and no result", exit.status);
}

/// Writes what `cuport vendor` would, for a setup.py that requires cuport.
void write_dropin(const std::string& folder) {
  for (const auto& [name, bytes] : vendor::all_files()) {
    const std::string path = text("{}/{}", folder, name);
    make_folder(folder_of(path));
    write_file(path, bytes);
  }
}

Reached reached_in(const std::string& result) {
  const judging::Result recorded = judging::read_result(result);
  Reached reached;
  reached.has_failed = recorded.status != "built";
  for (const judging::Compile& compile : recorded.compiles) {
    if (compile.is_projects) reached.sources.insert(real_path(compile.source));
    reached.read.insert(compile.read.begin(), compile.read.end());
  }
  return reached;
}

}  // namespace

Reached Engine::run(Project& project) {
  const std::string result = scratch_.path_of(text("result-{}.json", ++runs_).c_str());
  const std::string vendored = scratch_.path_of("vendored");
  if (project.build_file.system == System::python && !is_folder(vendored)) write_dropin(vendored);
  const std::string request = request_for(project, given_, options_, selection_, result, vendored);
  const os::Exit exit = supervisor_.run(
      windows::command_for({"project", scratch_.write("request.json", request.c_str())}));
  if (exit.status == kExitInterrupted) throw os::Interrupted();
  if (exit.status == kExitFailure) throw EngineRefused();
  if (exit.signal != 0 || exit.status != kExitClean || !is_file(result))
    throw std::runtime_error("the Windows build " + describe_death(exit));
  project.result = result;
  Reached reached = reached_in(result);
  for (const std::string& file : reached.read) {
    if (is_within(file, project.root) && is_file(file)) project.used.push_back(file);
  }
  return reached;
}

judging::Verdict Engine::judge(const std::vector<Project>& projects) const {
  std::vector<judging::Build> builds;
  builds.reserve(projects.size());
  for (const Project& project : projects) {
    builds.push_back({project.build_file.path, project.root, word_for(project.build_file.system),
                      project.sources, project.result,
                      !options_.targets.empty() || options_.no_cuda});
  }
  judging::Verdict verdict =
      judging::judge(builds, front::word_for(options_.verb),
                     [this](const std::string& path) { return selection_.is_excluded(path); });
  supervisor_.throw_if_interrupted();
  return verdict;
}

}  // namespace cuport::detail::projects
