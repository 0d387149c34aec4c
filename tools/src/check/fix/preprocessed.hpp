// What the compiler's parser gets of a unit, with one spelling for each thing that has two on
// Linux. Two units that agree here give the same code, so neither has to be compiled.
#ifndef CUPORT_TOOLS_CHECK_FIX_PREPROCESSED_HPP
#define CUPORT_TOOLS_CHECK_FIX_PREPROCESSED_HPP

#include <string>
#include <vector>

#include "check/fix/linux_compiler.hpp"

namespace cuport::detail {

class Preprocessed {
 public:
  /// `text` is the output of `compiler`. Before C++17, [[maybe_unused]] is no spelling of GCC's own
  /// attribute.
  Preprocessed(const std::string& text, const LinuxCompiler& compiler, bool is_cpp17);

  /// The line of the project's first token that `other` does not have; empty if all agree.
  Place first_difference(const Preprocessed& other) const;
  /// Whether the libraries' headers give it every line that they give `other`.
  bool has_libraries_of(const Preprocessed& other) const;
  /// The files that have some of the tokens.
  const std::set<const SourceFile*>& files() const { return files_; }

 private:
  struct Piece {
    std::string spelling;
    Place line;
  };

  std::vector<Piece> pieces_;
  /// A digest of each line, sorted.
  std::vector<std::size_t> library_lines_;
  std::set<const SourceFile*> files_;
};

}  // namespace cuport::detail

#endif
