// What a rule can learn of some code from its tokens, and the simplest edits of them.
#ifndef CUPORT_TOOLS_CHECK_FACTS_SYNTAX_HPP
#define CUPORT_TOOLS_CHECK_FACTS_SYNTAX_HPP

#include <string>
#include <utility>

#include "check/source/source_file.hpp"

namespace cuport::detail {

/// The function, outside any other, that holds this token of the code in its head or its body.
const Declaration* function_around(const SourceFile& file, int index);
/// Its head and its body.
TokenRange extent_of(const Tokens& code, const Declaration& function);
/// The function around the token; for one in a macro or outside functions, all of `tokens`.
TokenRange scope_around(const SourceFile& file, const Tokens& tokens, int index);
/// Whether the code at `place` is in a kernel, or in a function that is for the device alone.
bool is_for_device_alone(Place place);
/// The index after the statement that begins here.
int end_of_statement(const Tokens& tokens, int first);
/// The first token of the expression such as `a.b[i]->c()` whose last token this is.
int start_of_operand(const Tokens& tokens, int last);
/// The first token of `f`, `::f` or `std::f`, given that of `f`.
int start_of_standard_name(const Tokens& tokens, int name);
/// The type with which the name at `use` was last declared, as it is written; else empty.
std::string declared_type(const Tokens& tokens, int use);
/// Whether the token is a name that is called, or is given template arguments.
inline bool is_called(const Tokens& tokens, int index) { return tokens[index + 1].in("( <"); }

inline Edit replacing(const Token& token, std::string with) {
  return {token.begin, token.end(), std::move(with)};
}
inline Edit replacing(const Tokens& tokens, TokenRange range, std::string with) {
  return {tokens[range.begin].begin, tokens[range.end - 1].end(), std::move(with)};
}
inline Edit inserting(Offset at, std::string what) { return {at, at, std::move(what)}; }
/// The white space that begins the line of `offset`.
std::string indentation_at(const SourceFile& file, Offset offset);

}  // namespace cuport::detail

#endif
