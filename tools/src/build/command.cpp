// tools/windows/ does the work of `cuport build`.
#include "command_line.hpp"
#include "windows/program.hpp"

namespace cuport::detail {

void add_build_command(CommandLine& command_line) {
  command_line.add_unparsed(
      "build", "Run a project's own build for Windows, on Linux",
      [](const os::Words& arguments) { return windows::hand_over_to("build", arguments); });
}

}  // namespace cuport::detail
