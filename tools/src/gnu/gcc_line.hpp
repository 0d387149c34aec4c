// A command line that was written for gcc, g++ or clang.
#ifndef CUPORT_TOOLS_GNU_GCC_LINE_HPP
#define CUPORT_TOOLS_GNU_GCC_LINE_HPP

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "dropin/translation.hpp"
#include "words.hpp"

namespace cuport::detail::gnu {

/// `other` is assembly, Fortran, a header to precompile, and so on. `none` is for the linker.
enum class Language : std::uint8_t { none, c, cxx, cuda, other };

/// What GCC and nvcc take a file for, by its name.
Language language_of(const std::string& file);

/// The options with which cl does what GCC does unasked, but for the language's standard.
inline const Words kAsGccByDefault = {"/MD", "/EHsc"};

struct GccLine {
  /// `words` are without response files. g++, which `is_for_cxx`, takes a .c file for C++.
  GccLine(const Words& words, bool is_for_cxx);

  /// Whether it has one of these space-separated switches, such as -c, -E, -MD or -shared.
  bool has(std::string_view wanted) const;
  /// The last value of -o or -MF; empty if there is none.
  std::string last(const std::string& option) const;
  /// cl's options for a source in this language.
  dropin::Translation for_cl(Language language) const;

  struct Source {
    std::string name;
    Language language;
  };
  std::vector<Source> sources;
  Words for_compiler;
  /// The sources are among these, since the order counts.
  Words for_linker;
  Words switches;
  /// Those of -o, -MF, -MT and -MQ.
  std::multimap<std::string, std::string> values;
};

}  // namespace cuport::detail::gnu

#endif
