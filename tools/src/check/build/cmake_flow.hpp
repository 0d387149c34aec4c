// Follows the options of a CMake command, through variables, to the compilers that read them.
#ifndef CUPORT_TOOLS_CHECK_BUILD_CMAKE_FLOW_HPP
#define CUPORT_TOOLS_CHECK_BUILD_CMAKE_FLOW_HPP

#include <map>
#include <set>
#include <string>
#include <vector>

#include "check/build/cmake_commands.hpp"
#include "check/source/project.hpp"

namespace cuport::detail::build {

/// Where options stand: before the configuration's own, or after them in a string or in a list.
/// Only a list takes generator expressions.
enum class Position : std::uint8_t { first, in_a_list, in_a_string };

/// The compilers that get some options on Windows as on Linux.
struct Compilers {
  bool cl = false;
  bool nvcc = false;
  /// They were told from the name of a variable, whose use was not found.
  bool is_a_guess = false;
  /// Why the options may not be changed; empty if they may.
  std::string obstacle;
  Position position = Position::in_a_list;

  Compilers limited_to(Only only) const;
};

class CMakeFlow {
 public:
  CMakeFlow(const Project& project, const SourceFile& file);

  const std::vector<CMakeCommand>& commands() const { return commands_; }
  /// The variable that the command sets or appends to; empty if it does neither.
  std::string_view variable_of(const CMakeCommand& command) const;
  /// The arguments that may be options; none for a command that takes no options.
  TokenRange options_of(const CMakeCommand& command) const;
  Compilers compilers_of(const CMakeCommand& command);
  /// Whether some command removes or replaces this option by its name.
  bool is_sought(std::string_view option) const { return sought_.count(option) != 0; }

 private:
  struct Use {
    const CMakeCommand* command;
    CMakeWord word;
    bool is_for_host;
  };
  struct Sources {
    bool has_host = false;
    bool has_cuda = false;
  };

  void add_unknown_sources(std::string_view target);
  void index(const CMakeCommand& command);
  Compilers compilers_of_target(const CMakeCommand& command) const;
  Compilers compilers_of_variable(std::string_view name);

  const Project& project_;
  const SourceFile& file_;
  const std::vector<CMakeCommand> commands_;
  bool has_cuda_ = false;
  /// Some command may change the sources of any target, or their languages.
  bool sources_may_differ_ = false;
  std::map<std::string_view, std::vector<Use>> uses_;
  /// For each variable, the last command that gives it a new value on Windows alone.
  std::map<std::string_view, const CMakeCommand*> replaced_;
  std::map<std::string_view, Sources> targets_;
  std::set<std::string_view> sought_;
  std::map<std::string_view, Compilers> followed_;
  int depth_ = 0;
};

/// Whether the variable is one of CMake's own strings of options, such as CMAKE_CXX_FLAGS_DEBUG.
bool is_cmakes_flags(std::string_view variable);

}  // namespace cuport::detail::build

#endif
