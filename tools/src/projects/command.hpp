// The steps of `cuport verify`, `build` and `test`.
#ifndef CUPORT_TOOLS_PROJECTS_COMMAND_HPP
#define CUPORT_TOOLS_PROJECTS_COMMAND_HPP

#include "front/command.hpp"
#include "report/report.hpp"

namespace cuport::detail::projects {

struct Outcome {
  int status = kExitFailure;
  /// As it was printed. It is empty if the engine refused to run, and has said why.
  report::Report report;
};

/// Builds the projects and prints the report. `given` is the command line alone, and `options` has
/// the settings too.
Outcome run(const front::Options& given, const front::Options& options);

/// Adds one of the three to the command line.
void add_command(CommandLine& command_line, front::Verb verb, const front::Help& help);

}  // namespace cuport::detail::projects

#endif
