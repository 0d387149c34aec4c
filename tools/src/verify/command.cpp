// tools/windows/ does the work of `cuport verify`. It then comes back here to have its findings
// printed in the formats of `check`, as `cuport verify --print FILE FORMAT COLOR`.
#include "command_line.hpp"
#include "os/files.hpp"
#include "report/report.hpp"
#include "terminal.hpp"
#include "windows/program.hpp"

namespace cuport::detail {
namespace {

int verify(const os::Words& arguments) {
  if (arguments.size() == 4 && arguments[0] == "--print") {
    set_colour(arguments[3]);
    report::print(report::from_json(read_file(arguments[1])), arguments[2]);
    return kExitClean;
  }
  return windows::hand_over_to("verify", arguments);
}

}  // namespace

void add_verify_command(CommandLine& command_line) {
  command_line.add_unparsed("verify", "Compile a project for Windows, from Linux", verify);
}

}  // namespace cuport::detail
