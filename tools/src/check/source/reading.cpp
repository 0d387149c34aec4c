#include "check/source/reading.hpp"

#include <system_error>

#include "check/build/lexer.hpp"
#include "check/clang/unit.hpp"
#include "check/source/outline.hpp"
#include "os/files.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

std::unique_ptr<SourceFile> opened(const std::string& path) {
  if (!is_file(path)) return nullptr;
  try {
    return std::make_unique<SourceFile>(path, is_makefile(path) ? FileKind::make : kind_of(path),
                                        false);
  } catch (const std::system_error&) {
    return nullptr;
  }
}

}  // namespace

bool is_source(const std::string& path) {
  const FileKind kind = kind_of(path);
  return kind == FileKind::c || kind == FileKind::cpp || kind == FileKind::cuda;
}

bool is_makefile(const std::string& path) {
  const std::string name = name_of(path);
  if (kind_of(path) != FileKind::other) return kind_of(path) == FileKind::make;
  return is_one_of(name.substr(0, name.find_first_of("._-")), "Makefile makefile GNUmakefile") ||
         is_one_of(lower_case(name), "make.inc make.config make.defs make.rules make.sys") ||
         is_one_of(extension_of(path), ".mak .make");
}

std::string text_of(const std::string& path) {
  const auto file = opened(path);
  return file ? file->text.substr(file->mark_size()) : "";
}

Words included_names(const std::string& source) {
  Words names;
  for (const std::string& line : split(text_of(source), "\r\n")) {
    const std::size_t open = line.find_first_of("\"<");
    if (open == std::string::npos || join(split(line.substr(0, open), " \t"), "") != "#include")
      continue;
    names.push_back(line.substr(open + 1, line.find_first_of("\">", open + 1) - open - 1));
  }
  return names;
}

std::unique_ptr<SourceFile> lexed(const std::string& path, std::string_view signs) {
  std::unique_ptr<SourceFile> file = opened(path);
  if (!file || (!signs.empty() && !contains_any(file->text, signs))) return nullptr;
  if (file->is_build_file()) {
    lex_build_file(*file);
  } else {
    outline(*file, lex(file->text, file->mark_size()));
  }
  return file;
}

}  // namespace cuport::detail
