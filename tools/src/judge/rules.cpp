#include "judge/judge.hpp"

namespace cuport::detail::judging {

const std::vector<report::Rule>& rules() {
  constexpr report::Severity kError = report::Severity::error;
  constexpr report::Severity kWarning = report::Severity::warning;
  static const std::vector<report::Rule> all = {
      {"compile-error", kError, "a Windows compiler refuses this code", ""},
      {"compile-warning", kWarning,
       "code that compiles, and may then not link or not do what it says", ""},
      {"missing-header", kError, "a header that is not on the include path on Windows",
       "If it is Linux's own, keep it from Windows with #ifndef _WIN32; else name its folder with "
       "-I."},
      {"build-option", kError, "an option at which cl.exe or nvcc.exe stops",
       "Give the option only to the compilers that know it."},
      {"build-error", kError, "the project's build stops on Windows", ""},
      {"missing-source", kError, "a source that the build names and that does not exist",
       "Add the file, or take it out of the build for Windows."},
      {"not-built", kWarning, "a build that compiles none of the project's CUDA files on Windows",
       "Look for the condition that leaves them out, and for an option or an environment variable "
       "that turns them on."},
      {"undefined-symbol", kError, "a symbol that nothing in the link defines",
       "Add the source or the library that defines it to the build for Windows."},
      {"symbol-mismatch", kError,
       "a symbol that is needed under one name and defined under another",
       "Make the declaration and the definition the same, word for word."},
      {"missing-export", kError,
       "an instance of a template that PyTorch's libraries for Windows do not have",
       "Use a type of fixed width, such as int64_t for long."},
      {"link-error", kError, "the linker stops, as at a duplicate symbol or a missing library", ""},
      {"empty-dll", kError, "a DLL that exports nothing",
       "Mark its interface with __declspec(dllexport), set CMake's WINDOWS_EXPORT_ALL_SYMBOLS, or "
       "make it a static library."},
      {"missing-import", kError,
       "a binary in a wheel that imports a DLL or a name that will not be there", ""},
      {"isolated-cpu-torch", kWarning, "a build that pip isolates with a PyTorch that has no CUDA",
       ""},
      {"empty-kernel", kError, "a kernel that loses all or part of its work on Windows",
       "Look for a call that only the host has there, such as one of GCC's builtins."},
  };
  return all;
}

}  // namespace cuport::detail::judging
