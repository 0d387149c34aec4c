// The rules' own descriptions, for the terminal and for the manual.
#ifndef CUPORT_TOOLS_CHECK_OUTPUT_MANUAL_HPP
#define CUPORT_TOOLS_CHECK_OUTPUT_MANUAL_HPP

#include <string>
#include <string_view>

namespace cuport::detail {

/// What `--explain` prints: the section of docs/rules.md about one rule, or for "all" the whole
/// page. Throws if there is no such rule.
std::string explain(std::string_view name);

}  // namespace cuport::detail

#endif
