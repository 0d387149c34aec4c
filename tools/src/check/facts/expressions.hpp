// What a rule can learn of an expression from the tree.
#ifndef CUPORT_TOOLS_CHECK_FACTS_EXPRESSIONS_HPP
#define CUPORT_TOOLS_CHECK_FACTS_EXPRESSIONS_HPP

#include <string>
#include <string_view>

#include "check/facts/long_origin.hpp"

namespace cuport::detail {

/// The expression inside any parentheses, conversions and casts.
Node without_casts(const Node& expression);
/// The nearest ancestor that is no parenthesis or implicit conversion; else the top of the tree.
Node user_of(const Visit& visit);
/// Whether the node is a built-in operator with two operands, assignments included.
bool is_operation(const Node& node);
/// Whether the expression names a variable, a parameter or a member.
bool names_a_variable(const Node& expression);
/// The characters of a string literal, with C's escapes for those that cannot be printed.
std::string characters_of(const Node& literal);
/// The first of the space-separated `names` among the typedefs that `node`'s type is written with;
/// else empty.
std::string typedef_among(const Node& node, std::string_view names);

/// Whether the call is of one of these C functions, and not of a namesake in the project.
bool calls_c_library(const Call& call, std::string_view names);
bool is_in_std(const Node& declaration);

/// The origin of the variable, parameter, result or cast that takes the value of a `long`
/// expression, which may first go through more arithmetic. Empty if there is none.
Origin destination_of(const Visit& visit);

}  // namespace cuport::detail

#endif
