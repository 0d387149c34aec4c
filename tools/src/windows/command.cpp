#include "command_line.hpp"
#include "windows/program.hpp"

namespace cuport::detail {

void add_windows_command(CommandLine& command_line) {
  command_line.add_unparsed("windows", "Compile, link and run Windows programs, on Linux",
                            windows::hand_over);
}

}  // namespace cuport::detail
