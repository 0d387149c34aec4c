#include "check/source/source_file.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "os/files.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";
// Stands in `text` for a UTF-16 code unit beyond ASCII. It is valid in a name, as those may be.
constexpr char kWideCharacter = '$';

}  // namespace

void put_in_order(std::vector<Edit>& edits) {
  std::stable_sort(edits.begin(), edits.end(), [](const Edit& a, const Edit& b) {
    return std::pair(a.begin, a.end) < std::pair(b.begin, b.end);
  });
}

SourceFile::SourceFile(std::string path, FileKind kind, bool is_checked)
    : path(std::move(path)),
      kind(kind),
      is_checked(is_checked),
      bytes_on_disk(read_file(this->path)),
      bytes(bytes_on_disk) {
  if (starts_with(bytes, "\xFF\xFE")) utf16_ = Utf16::little_endian;
  if (starts_with(bytes, "\xFE\xFF")) utf16_ = Utf16::big_endian;
  decode();
}

SourceFile::SourceFile(std::string path, FileKind kind, const SourceFile& host, std::string code)
    : path(std::move(path)),
      kind(kind),
      is_checked(host.is_checked),
      bytes_on_disk(std::move(code)),
      bytes(bytes_on_disk),
      host(&host) {
  decode();
}

void SourceFile::decode() {
  text = bytes;
  if (is_utf16()) {
    const std::size_t low = utf16_ == Utf16::little_endian ? 0 : 1;
    text.assign(bytes.size() / 2, ' ');
    for (std::size_t i = 1; i < text.size(); ++i) {
      const char byte = bytes[2 * i + low];
      const bool is_ascii = bytes[2 * i + 1 - low] == 0 && static_cast<unsigned char>(byte) < 0x80;
      text[i] = is_ascii ? byte : kWideCharacter;
    }
  }
  line_starts_ = {mark_size()};
  for (Offset i = 0; i < text.size(); ++i) {
    if (text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n')) line_starts_.push_back(i + 1);
  }
}

Offset SourceFile::mark_size() const {
  if (is_utf16()) return 1;
  return starts_with(text, kUtf8Mark) ? kUtf8Mark.size() : 0;
}

LineAndColumn SourceFile::locate(Offset offset) const {
  const auto after = std::upper_bound(line_starts_.begin() + 1, line_starts_.end(), offset);
  int column = 1;
  for (Offset i = after[-1]; i < offset; ++i) column += continues_a_character(text[i]) ? 0 : 1;
  return {static_cast<int>(after - line_starts_.begin()), column};
}

int SourceFile::line_of(Offset offset) const {
  return static_cast<int>(std::upper_bound(line_starts_.begin() + 1, line_starts_.end(), offset) -
                          line_starts_.begin());
}

Offset SourceFile::line_start(Offset offset) const {
  return std::upper_bound(line_starts_.begin() + 1, line_starts_.end(), offset)[-1];
}

Offset SourceFile::start_of_line(int number) const {
  return line_starts_[std::clamp(number, 1, static_cast<int>(line_starts_.size())) - 1];
}

Offset SourceFile::line_end(Offset offset) const {
  return std::min(text.find_first_of("\r\n", offset), text.size());
}

Offset SourceFile::next_line(Offset offset) const {
  const auto after = std::upper_bound(line_starts_.begin(), line_starts_.end(), offset);
  return after == line_starts_.end() ? text.size() : *after;
}

std::string SourceFile::newline(Offset offset) const {
  if (line_end(offset) == text.size()) offset = mark_size();
  return line_end(offset) == text.size() ? "\n" : slice(line_end(offset), next_line(offset));
}

std::vector<const Tokens*> SourceFile::token_runs() const {
  std::vector<const Tokens*> runs = {&code};
  for (const Directive& directive : directives) {
    if (directive.name == "define") runs.push_back(&directive.tokens);
  }
  return runs;
}

std::vector<std::pair<const Tokens*, int>> SourceFile::find_all(std::string_view words) const {
  const std::vector<std::string> list = split(words, " ");
  const std::unordered_set<std::string_view> wanted(list.begin(), list.end());
  std::vector<std::pair<const Tokens*, int>> found;
  for (const Tokens* run : token_runs()) {
    for (int i = 0; i < run->size(); ++i) {
      if (wanted.count(run->items[i].text) != 0) found.emplace_back(run, i);
    }
  }
  return found;
}

const Directive* SourceFile::directive_at(Offset offset) const {
  const auto found = std::partition_point(directives.begin(), directives.end(),
                                          [offset](const Directive& d) { return d.end <= offset; });
  return found != directives.end() && found->begin <= offset ? &*found : nullptr;
}

const Tokens& SourceFile::tokens_at(Offset offset) const {
  const Directive* directive = directive_at(offset);
  return directive != nullptr ? directive->tokens : code;
}

Reach SourceFile::reach_at(Offset offset) const {
  const Directive* directive = directive_at(offset);
  const Reach here = directive != nullptr ? directive->reach : code[code.index_at(offset)].reach;
  return {reach.on_windows && here.on_windows, reach.on_linux && here.on_linux, here.tests_toolkit,
          here.is_for_old_toolkit};
}

front::Suppressions SourceFile::suppressions() const {
  front::Suppressions all;
  for (const Token& comment : comments)
    all.add(comment.text, line_of(comment.begin), line_of(comment.end() - 1));
  return all;
}

std::string Place::describe() const {
  const SourceFile& shown = *on_disk().file;
  return text("{}:{}", display_path(shown.path), shown.line_of(offset));
}

void SourceFile::apply(const std::vector<Edit>& edits) {
  const std::size_t unit = is_utf16() ? 2 : 1;
  std::string edited;
  Offset done = 0;
  for (const Edit& edit : edits) {
    edited.append(bytes, done * unit, (edit.begin - done) * unit);
    for (const char character : edit.replacement) {
      if (utf16_ == Utf16::big_endian) edited += '\0';
      edited += character;
      if (utf16_ == Utf16::little_endian) edited += '\0';
    }
    done = edit.end;
  }
  bytes = edited.append(bytes, done * unit);
  is_lexed = false;
  code = {};
  comments.clear();
  directives.clear();
  declarations.clear();
  decode();
}

}  // namespace cuport::detail
