// Reads a project's files with the lexers of `check`, so that comments and strings mislead nobody.
#ifndef CUPORT_TOOLS_PROJECTS_READING_HPP
#define CUPORT_TOOLS_PROJECTS_READING_HPP

#include <memory>
#include <string>
#include <vector>

#include "check/source/source_file.hpp"
#include "os/files.hpp"
#include "projects/paths.hpp"

namespace cuport::detail::projects {

/// Whether the name is that of a C, C++ or CUDA file that is compiled by itself.
bool is_source(const std::string& path);
/// Also true of `Makefile.cuda`, `rules.mak` and `make.inc`.
bool is_makefile(const std::string& path);

/// Empty if the file cannot be read. UTF-16 has a byte for each character.
std::string text_of(const std::string& path);
/// What the source's #include lines name, in any branch.
Paths included_names(const std::string& source);

/// The file's tokens, in the language that its name implies. It is null if the file cannot be read,
/// or has none of the space-separated `signs`, which spare the lexing of most files. C and C++
/// need libclang.
std::unique_ptr<SourceFile> lexed(const std::string& path, std::string_view signs = "");

}  // namespace cuport::detail::projects

#endif
