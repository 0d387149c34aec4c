// Reads single files outside a run of `check`, with its lexers, so that comments and strings
// mislead nobody.
#ifndef CUPORT_TOOLS_CHECK_SOURCE_READING_HPP
#define CUPORT_TOOLS_CHECK_SOURCE_READING_HPP

#include <memory>
#include <string>

#include "check/source/source_file.hpp"
#include "words.hpp"

namespace cuport::detail {

/// Whether the name is that of a C, C++ or CUDA file that is compiled by itself.
bool is_source(const std::string& path);
/// Also true of `Makefile.cuda`, `rules.mak` and `make.inc`.
bool is_makefile(const std::string& path);

/// Empty if the file cannot be read. UTF-16 has a byte for each character.
std::string text_of(const std::string& path);
/// What the source's #include lines name, in any branch.
Words included_names(const std::string& source);

/// The file's tokens, in the language that its name implies. It is null if the file cannot be read,
/// or has none of the space-separated `signs`, which spare the lexing of most files. C and C++
/// need libclang.
std::unique_ptr<SourceFile> lexed(const std::string& path, std::string_view signs = "");

}  // namespace cuport::detail

#endif
