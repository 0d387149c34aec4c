// tools/windows/ does the work of `cuport test`.
#include "command_line.hpp"
#include "windows/program.hpp"

namespace cuport::detail {

void add_test_command(CommandLine& command_line) {
  command_line.add_unparsed(
      "test", "Build a project for Windows, and run its tests under Wine",
      [](const os::Words& arguments) { return windows::hand_over_to("test", arguments); });
}

}  // namespace cuport::detail
