// One file of the project: its bytes, and what is known of it without compiling it.
#ifndef CUPORT_TOOLS_CHECK_SOURCE_SOURCE_FILE_HPP
#define CUPORT_TOOLS_CHECK_SOURCE_SOURCE_FILE_HPP

#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "check/source/tokens.hpp"
#include "front/file_kind.hpp"
#include "front/suppression.hpp"

namespace cuport::detail {

/// Replaces the text [begin, end).
struct Edit {
  Offset begin = 0;
  Offset end = 0;
  std::string replacement;
};

/// Sorts them by their places. Insertions at one offset keep their order.
void put_in_order(std::vector<Edit>& edits);

/// Counted from 1. Columns count characters.
struct LineAndColumn {
  int line = 0;
  int column = 0;
};

class SourceFile {
 public:
  SourceFile(std::string path, FileKind kind, bool is_checked);
  /// The code in some strings of `host`, each character at the offset that it has there.
  SourceFile(std::string path, FileKind kind, const SourceFile& host, std::string code);
  // Tokens point into `text`.
  SourceFile(const SourceFile&) = delete;
  SourceFile& operator=(const SourceFile&) = delete;

  const std::string path;
  const FileKind kind;
  /// False for a file that is read only to understand the others.
  const bool is_checked;
  const std::string bytes_on_disk;
  /// The bytes with every edit so far.
  std::string bytes;
  /// The same, but for UTF-16, where one byte stands for each code unit.
  std::string text;

  /// The script whose strings hold this code, if it is no file of its own.
  const SourceFile* const host = nullptr;
  /// The strings are kernels that the script compiles as it runs. They are lexed, and not parsed.
  bool is_kernel_text = false;
  /// False for a Python file that gives no options to a compiler.
  bool describes_a_build = true;

  bool is_lexed = false;
  /// A sentence about the limit that the file is past, so that it has no tokens; else empty.
  std::string refusal;
  Tokens code;
  std::vector<Token> comments;
  std::vector<Directive> directives;
  std::vector<Declaration> declarations;

  /// The project's files that this one includes, and that include it.
  struct Inclusion {
    SourceFile* file;
    const Directive* directive;
  };
  std::vector<Inclusion> includes;
  std::vector<Inclusion> includers;
  /// What the conditionals around the #include directives that name this file allow.
  Reach reach;

  bool is_build_file() const { return kind >= FileKind::python; }
  bool is_utf16() const { return utf16_ != Utf16::no; }
  /// The length in `text` of the byte order mark.
  Offset mark_size() const;

  LineAndColumn locate(Offset offset) const;
  int line_of(Offset offset) const;
  Offset line_start(Offset offset) const;
  /// The start of the line with this number, or of the nearest that there is.
  Offset start_of_line(int number) const;
  /// Where the line's end-of-line characters begin, and where the next line does.
  Offset line_end(Offset offset) const;
  Offset next_line(Offset offset) const;
  /// The end-of-line characters in use at `offset`.
  std::string newline(Offset offset) const;
  std::string slice(Offset begin, Offset end) const { return text.substr(begin, end - begin); }

  /// The code, then the replacement of each #define.
  std::vector<const Tokens*> token_runs() const;
  /// Calls `visit(tokens, index)` for each token of those runs that is one of `words`.
  template <class Visitor>
  void for_each(std::string_view words, const Visitor& visit) const {
    for (const auto& [tokens, index] : find_all(words)) visit(*tokens, index);
  }
  /// The directive that holds `offset`, if any.
  const Directive* directive_at(Offset offset) const;
  /// The directive's tokens if `offset` is in one, else the code.
  const Tokens& tokens_at(Offset offset) const;
  /// The platforms that compile the code at `offset`.
  Reach reach_at(Offset offset) const;
  bool is_shared_at(Offset offset) const { return reach_at(offset).is_shared(); }

  /// What its `cuport: ignore` comments say.
  front::Suppressions suppressions() const;

  /// Makes the edits, which are in order and apart. The file must then be lexed again.
  void apply(const std::vector<Edit>& edits);

 private:
  enum class Utf16 : std::uint8_t { no, little_endian, big_endian };

  void decode();
  std::vector<std::pair<const Tokens*, int>> find_all(std::string_view words) const;

  Utf16 utf16_ = Utf16::no;
  std::vector<Offset> line_starts_;
};

/// A position in one of the project's files.
struct Place {
  const SourceFile* file = nullptr;
  Offset offset = 0;

  /// "path:line", with the path as the user would write it.
  std::string describe() const;
  /// The same place in the file that the user has.
  Place on_disk() const { return {file->host != nullptr ? file->host : file, offset}; }
  explicit operator bool() const { return file != nullptr; }
  bool operator==(const Place& other) const { return file == other.file && offset == other.offset; }
  bool operator<(const Place& other) const {
    return file == other.file ? offset < other.offset : std::less<>()(file, other.file);
  }
};

}  // namespace cuport::detail

#endif
