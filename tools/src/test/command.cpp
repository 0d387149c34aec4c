#include "projects/command.hpp"

namespace cuport::detail {

void add_test_command(CommandLine& command_line) {
  projects::add_command(
      command_line, front::Verb::test,
      {"Build a project for Windows, and run its tests under Wine",
       "The project's folder, or its build file (default: this folder)",
       "What follows `--` goes to CTest, make or pytest.\n"
       "The exit status is 0 on success, 1 if the build or a test fails, and 2 on any other\n"
       "failure, such as having no tests."});
}

}  // namespace cuport::detail
