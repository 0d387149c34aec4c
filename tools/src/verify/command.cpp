#include "projects/command.hpp"

namespace cuport::detail {

void add_verify_command(CommandLine& command_line) {
  projects::add_command(
      command_line, front::Verb::verify,
      {"Compile and link a project for Windows, on Linux, and report what fails",
       "Folders, sources or build files (default: this folder)",
       "The project's own build is run, in a private copy.\n"
       "The exit status is 0 if nothing is found, 1 if something is, and 2 on a failure."});
}

}  // namespace cuport::detail
