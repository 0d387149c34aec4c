// Reads the messages of NVIDIA's compilers, of clang, and of the stand-in for cl.exe.
#ifndef CUPORT_TOOLS_JUDGE_DIAGNOSTICS_HPP
#define CUPORT_TOOLS_JUDGE_DIAGNOSTICS_HPP

#include <optional>
#include <string>
#include <vector>

#include "judge/result.hpp"

namespace cuport::detail::judging {

struct Diagnostic {
  std::optional<Place> place;
  std::string text;
  bool is_error = true;
  /// NVIDIA's number, Microsoft's code, or the name of clang's warning. For a message of NVIDIA's
  /// that has no place, it is "fatal" or "error".
  std::string code;
  /// "nvcc", "ptxas", "nvlink", "cl" or "clang".
  std::string tool;
  /// The preprocessed line that nvcc shows, from its caret on.
  std::string at_caret;
  /// Where the templates that it is in were used, innermost first.
  std::vector<Place> callers;

  /// The header, if the message says that one is not on the include path.
  std::string missing_header() const;
};

/// `folder` is where the compiler ran.
std::vector<Diagnostic> parse_diagnostics(const std::string& output, const std::string& folder);

}  // namespace cuport::detail::judging

#endif
