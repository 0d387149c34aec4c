// The steps of `cuport verify`, `build` and `test`.
#ifndef CUPORT_TOOLS_PROJECTS_COMMAND_HPP
#define CUPORT_TOOLS_PROJECTS_COMMAND_HPP

#include "front/command.hpp"

namespace cuport::detail::projects {

/// Adds one of the three to the command line.
void add_command(CommandLine& command_line, front::Verb verb, const front::Help& help);

}  // namespace cuport::detail::projects

#endif
