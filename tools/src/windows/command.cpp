#include "command_line.hpp"
#include "windows/program.hpp"

namespace cuport::detail {

void add_windows_command(CommandLine& command_line) {
  command_line.add_unparsed("windows", "Compile, link and run Windows programs, on Linux",
                            [](const os::Words& arguments) {
                              const os::Words command = windows::command_for(arguments);
                              return os::hand_over(os::to_path(command[0]), command);
                            });
}

}  // namespace cuport::detail
