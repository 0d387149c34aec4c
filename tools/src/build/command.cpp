#include "projects/command.hpp"

namespace cuport::detail {

void add_build_command(CommandLine& command_line) {
  projects::add_command(
      command_line, front::Verb::build,
      {"Run a project's own build for Windows, on Linux",
       "The project's folder, or its build file (default: this folder)",
       "The build runs in a private copy.\n"
       "The exit status is 0 on success, 1 if the build fails, and 2 on any other failure."});
}

}  // namespace cuport::detail
