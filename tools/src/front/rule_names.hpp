// The names of every command's rules, since one project's settings, comments and baseline serve
// them all.
#ifndef CUPORT_TOOLS_FRONT_RULE_NAMES_HPP
#define CUPORT_TOOLS_FRONT_RULE_NAMES_HPP

#include <cstdint>
#include <string>
#include <string_view>

namespace cuport::detail::front {

/// Whose rule it is: that of `check`, or that of `verify`, `build` and `test`.
enum class Finder : std::uint8_t { check, build };

/// A command calls this for each of its rules as it joins the command line.
void add_rule_name(Finder finder, std::string name);
bool has_rule(Finder finder, std::string_view name);
bool is_rule(std::string_view name);

}  // namespace cuport::detail::front

#endif
