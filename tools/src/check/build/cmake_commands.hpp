// The commands of the project's CMake files, which platforms run each, and their words.
#ifndef CUPORT_TOOLS_CHECK_BUILD_CMAKE_COMMANDS_HPP
#define CUPORT_TOOLS_CHECK_BUILD_CMAKE_COMMANDS_HPP

#include <cstdint>
#include <string>
#include <vector>

#include "check/source/source_file.hpp"

namespace cuport::detail::build {

/// The languages that a generator expression leaves something to.
enum class Only : std::uint8_t { any, host, cuda };

/// A piece of an argument between spaces, semicolons and the parts of generator expressions.
struct CMakeWord {
  std::string_view text;
  Offset begin = 0;
  /// The position of the argument that holds it.
  int argument = 0;
  Only only = Only::any;
  bool is_in_expression = false;
  /// A generator expression around it tests the compiler or the platform.
  bool is_ported = false;
};

struct CMakeCommand {
  const SourceFile* file = nullptr;
  /// In lower case.
  std::string name;
  TokenRange arguments;
  Reach reach;
  /// A comparison of order encloses it, as a test of the toolkit's release does.
  bool is_versioned = false;
  std::vector<CMakeWord> words;

  std::string_view argument(int position) const {
    return position < arguments.size() ? file->code[arguments.begin + position].text : "";
  }
  bool has(std::string_view keywords) const { return file->code.has(keywords, arguments); }
  /// The variable that the command sets or appends to; empty if it does neither.
  std::string_view variable() const;
};

/// The commands of those files that are CMake's and are well formed.
std::vector<CMakeCommand> read_commands(std::vector<SourceFile*> files);
/// The names of the `${NAME}` in a word.
std::vector<std::string_view> variables_in(std::string_view word);

}  // namespace cuport::detail::build

#endif
