// The tokens of build files.
#ifndef CUPORT_TOOLS_CHECK_BUILD_LEXER_HPP
#define CUPORT_TOOLS_CHECK_BUILD_LEXER_HPP

#include "check/source/source_file.hpp"

namespace cuport::detail {

/// Fills in the code and comments of a file that is not compiled. A CMake file has CMake's tokens,
/// and Python has its comments alone. In any other file each word is a token, whose `parent` is the
/// first word of its line, continuations included.
void lex_build_file(SourceFile& file);
/// Whether every bracket and every string of a CMake file is closed.
bool is_well_formed(const SourceFile& file);

}  // namespace cuport::detail

#endif
