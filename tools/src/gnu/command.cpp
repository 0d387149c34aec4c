#include <algorithm>
#include <cuport/config.hpp>
#include <stdexcept>

#include "command_line.hpp"
#include "gnu/stand_ins.hpp"
#include "os/process.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

int run_as_gnu(const Words& arguments) {
  const auto dashes = std::find(arguments.begin(), arguments.end(), "--");
  const bool is_whole = dashes != arguments.begin() && arguments.end() - dashes > 1;
  if (CUPORT_WINDOWS != 0 || !is_whole || !is_one_of(dashes[1], "gcc g++ nvcc")) {
    throw std::invalid_argument(
        "as-gnu is for the scripts of `cuport build` on Linux, which run\n"
        "  cuport as-gnu KIT PREFIX... -- gcc|g++|nvcc ARGUMENT...");
  }
  const gnu::Kit kit = {arguments[0], {arguments.begin() + 1, dashes}};
  const std::string& name = dashes[1];
  const Words words(dashes + 2, arguments.end());
  if (name != "nvcc") return gnu::run_as_gcc(kit, words, name == "g++");
  // A Makefile's branch for Windows has written its options for nvcc.exe.
  if (os::variable("OS") == "Windows_NT") return kit.run("nvcc.exe", words);
  return gnu::run_as_nvcc(kit, words);
}

}  // namespace

void add_gnu_command(CommandLine& command_line) {
  command_line.add_unparsed("as-gnu", "", run_as_gnu);
}

}  // namespace cuport::detail
