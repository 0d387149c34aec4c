// Makefiles and meson.build: which platforms read each word, and GCC's options among them.
#ifndef CUPORT_TOOLS_CHECK_BUILD_MAKE_AND_MESON_HPP
#define CUPORT_TOOLS_CHECK_BUILD_MAKE_AND_MESON_HPP

#include "check/rules/rule.hpp"

namespace cuport::detail::build {

/// A token for each word. Its `parent` is the first word of its line, continuations included.
void lex_by_lines(SourceFile& file);
void mark_meson_branches(SourceFile& file);

/// Whether the folder of a Makefile has another build, which Windows would use.
bool has_rival_build(const Facts& facts, const SourceFile& makefile);
void check_makefile(Context& context, const SourceFile& file);
void check_meson_file(Context& context, const SourceFile& file);

}  // namespace cuport::detail::build

#endif
