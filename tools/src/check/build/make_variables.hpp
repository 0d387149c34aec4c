// The lines of a Makefile, and which programs get each of its variables on Windows.
#ifndef CUPORT_TOOLS_CHECK_BUILD_MAKE_VARIABLES_HPP
#define CUPORT_TOOLS_CHECK_BUILD_MAKE_VARIABLES_HPP

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "check/source/tokens.hpp"

namespace cuport::detail::build {

/// Each with its continuations.
std::vector<TokenRange> lines_of(const Tokens& code);
/// The variable that the line sets or appends to; else empty.
std::string variable_of(const Tokens& code, TokenRange line);
/// The names of the `$(NAME)` and `${NAME}` in a word.
std::vector<std::string> variables_in_word(std::string_view word);

struct MakeReaders {
  bool compiler = false;
  bool nvcc = false;
  /// Another program, or one that is not known, as when this file never uses the variable.
  bool other = false;
};

class MakeVariables {
 public:
  explicit MakeVariables(const Tokens& code);

  /// Who reads the words of a recipe or of an assignment. Nobody does if only Linux uses them.
  MakeReaders readers_of(TokenRange line) const;

 private:
  MakeReaders program_of(TokenRange line) const;
  /// Hands the variables in the line to its readers, and notes those that have a new one.
  void hand_over(TokenRange line, std::vector<std::string>& changed);

  const Tokens& code_;
  std::set<std::string> naming_nvcc_;
  /// Every variable that another line uses, on any platform.
  std::map<std::string, MakeReaders> readers_;
};

}  // namespace cuport::detail::build

#endif
