// The translation of a list of GCC's options, as findings and edits.
#ifndef CUPORT_TOOLS_CHECK_BUILD_OPTIONS_HPP
#define CUPORT_TOOLS_CHECK_BUILD_OPTIONS_HPP

#include <string>
#include <string_view>
#include <vector>

#include "check/rules/rule.hpp"
#include "dropin/translation.hpp"

namespace cuport::detail::build {

using Words = std::vector<std::string>;

using Reader = dropin::Tool;

/// An option that MSVC ignores or refuses.
struct Fault {
  /// The index of the word that holds it.
  std::size_t word = 0;
  std::string option;
  std::string message;
  bool is_fatal = false;
};

/// What Windows gets in place of the words from `first` to `last`.
struct Change {
  std::size_t first = 0;
  std::size_t last = 0;
  Words replacement;
  /// It is empty where cl takes GCC's spelling too, as with -O2.
  std::vector<Fault> faults;
  /// BuildExtension puts it at the end of the list.
  bool goes_last = false;
  /// It is the host compiler's, though nvcc is given it without -Xcompiler.
  bool is_forwarded = false;
};

/// The changes, in order. An empty word stands for one whose text is not known.
std::vector<Change> changes_for(Reader reader, const Words& words);
/// Whether nothing but a compiler like GCC takes this option: not nvcc, and not git or tar.
bool is_surely_gccs(std::string_view option);

/// Reports the faults of one file, whose edits are made together or not at all.
class Reporter {
 public:
  /// The edits are in order. An insertion may touch its neighbours.
  Reporter(Context& context, const SourceFile& file, const std::vector<Edit>& edits);
  /// `word` is the text that holds the option, and starts at `begin`. Unless `obstacle` is empty,
  /// it is why the edits leave the option.
  void add(Offset begin, std::string_view word, const Fault& fault, const std::string& obstacle);

 private:
  Context& context_;
  const SourceFile& file_;
  std::vector<Edit> edits_;
};

bool is_silenced(const Context& context, Place place);

/// The text [begin, end) of `file` after `edits`, which lie inside it, in order and apart.
std::string edited_slice(const SourceFile& file, Offset begin, Offset end,
                         const std::vector<Edit>& edits);
/// With `indentation` after each line end that more text follows.
std::string indented(std::string_view lines, std::string_view indentation);

}  // namespace cuport::detail::build

#endif
