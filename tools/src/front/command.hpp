// What `check`, `verify`, `build`, `test` and `port` share on the command line.
#ifndef CUPORT_TOOLS_FRONT_COMMAND_HPP
#define CUPORT_TOOLS_FRONT_COMMAND_HPP

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "command_line.hpp"
#include "front/options.hpp"

namespace cuport::detail::front {

enum class Verb : std::uint8_t { check, verify, build, test, port };
const char* word_for(Verb verb);

/// The options of the three commands that run a build. An empty or zero value is the default.
struct BuildOptions {
  std::string msvc;
  std::string cuda;
  std::vector<std::string> headers;
  std::vector<std::string> prefixes;
  std::string architecture;
  std::string standard;
  std::vector<std::string> for_nvcc;
  std::vector<std::string> for_cl;

  std::vector<std::string> for_cmake;
  std::vector<std::string> for_make;
  std::vector<std::string> targets;

  std::vector<std::string> config_settings;
  std::vector<std::string> python_versions;
  std::vector<std::string> torch_versions;
  std::string torch_cuda;
  bool no_cuda = false;

  std::string root;
  std::vector<std::string> uncopied;
  std::string output;
  int timeout = 0;
  bool no_build_files = false;

  std::vector<std::string> test_arguments;
  std::string junit;
  int test_timeout = 0;
};

/// One file of settings serves every command, so each command reads them all.
struct Options : CheckOptions, BuildOptions {
  Verb verb = Verb::check;
  bool adds_workflow = false;
};

/// What --help says besides the options.
struct Help {
  std::string summary;
  std::string paths;
  std::string footer;
};

/// Adds the command with its options. `action` gets them as given, and returns the exit status.
void add_command(CommandLine& command_line, Verb verb, const Help& help,
                 std::function<int(const Options& given)> action);

/// Adds the settings and the shared defaults. Throws if a value is not valid.
Options completed(const Options& given);

}  // namespace cuport::detail::front

#endif
