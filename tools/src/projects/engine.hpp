// Has the Python program in tools/windows build one project after another.
#ifndef CUPORT_TOOLS_PROJECTS_ENGINE_HPP
#define CUPORT_TOOLS_PROJECTS_ENGINE_HPP

#include <set>
#include <string>
#include <vector>

#include "front/command.hpp"
#include "front/selection.hpp"
#include "judge/judge.hpp"
#include "os/child.hpp"
#include "os/scratch.hpp"
#include "projects/project.hpp"

namespace cuport::detail::projects {

/// The engine has said on standard error why it cannot go on.
struct EngineRefused : std::exception {};

/// The little of a result that decides what is still to be compiled.
struct Reached {
  /// The sources that the build came to, whether or not they compiled.
  std::set<std::string> sources;
  /// The files that their compiles read.
  std::set<std::string> read;
  bool has_failed = false;
};

class Engine {
 public:
  Engine(const front::Options& given, const front::Options& options, const Selection& selection)
      : given_(given), options_(options), selection_(selection) {}

  /// Throws EngineRefused, os::Interrupted, or an error if the engine died.
  Reached run(Project& project);
  /// The verdict on these projects, each of which has been run.
  judging::Verdict judge(const std::vector<Project>& projects) const;

 private:
  const front::Options& given_;
  const front::Options& options_;
  const Selection& selection_;
  /// It outlives the folder, so that no interrupt leaves that behind.
  os::Supervisor supervisor_;
  os::Scratch scratch_;
  int runs_ = 0;
};

}  // namespace cuport::detail::projects

#endif
