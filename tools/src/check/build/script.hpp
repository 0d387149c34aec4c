// What Python's own parser says of a Python file. The program in python/ gathers these facts.
#ifndef CUPORT_TOOLS_CHECK_BUILD_SCRIPT_HPP
#define CUPORT_TOOLS_CHECK_BUILD_SCRIPT_HPP

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "check/build/mention.hpp"
#include "check/source/source_file.hpp"

namespace cuport::detail::build {

struct Argument {
  /// It is "*" where `*` or `**` gives arguments that cannot be seen.
  std::string keyword;
  /// Its value if it is a plain string, and its dotted name, or "lambda", if it is one of those.
  std::string string;
  std::string name;
  Offset begin = 0;
  Offset end = 0;
};

/// Its text is the dotted name of the function, or ".name" for a method of an unknown object.
struct Call : Mention {
  std::vector<Argument> arguments;
  /// The strings that make up the file of `open` or `read_text`, or the sources of an extension.
  std::vector<std::string> files;
  /// Where the closing parenthesis is.
  Offset close = 0;

  std::string_view function() const { return std::string_view(text).substr(text.rfind('.') + 1); }
  /// The argument that has this keyword, or else this position. It is null if there is none.
  const Argument* argument(std::string_view keyword, int position = Token::kNone) const;
  /// Whether it is one of these functions of PyTorch's cpp_extension, or cuport's in their place.
  bool builds_with(std::string_view functions) const;
};

/// C++ or CUDA in the strings of another file.
struct InlineSource {
  bool is_cuda = false;
  bool is_kernel_text = false;
  /// Each character has the offset that it has in that file. The rest is blank.
  std::string code;
};

struct Script {
  /// Why there are no facts, as a clause, and the line at fault or 0.
  std::string error;
  int line = 0;
  /// `from os import fork as split` is "os.fork". A relative import keeps its leading dots.
  std::vector<Mention> imports;
  /// The uses of what is imported or is not defined. A script that imports setuptools also has
  /// ".name" for each other attribute.
  std::vector<Mention> names;
  std::vector<Call> calls;
  /// The strings but for documentation, keys, messages and those that are only compared.
  std::vector<Mention> strings;
  /// Every identifier and key, parted by spaces, but for a keyword that is given an empty list.
  std::string words;
  /// It names a folder above its own, starting from `__file__`.
  bool climbs = false;
  /// Where each comment begins and ends, if one may be cuport's.
  std::vector<std::pair<Offset, Offset>> comments;
  std::vector<InlineSource> sources;
};

/// Starts Python once for those Python files whose contents it has not read yet.
void read_scripts(const std::vector<SourceFile*>& files);
/// The facts last as long as the program does. They are empty for a file that is not Python.
const Script& script_of(const SourceFile& file);

}  // namespace cuport::detail::build

#endif
