// Finds the line of a symbol's name, for an object that has no table of lines.
#ifndef CUPORT_TOOLS_JUDGE_MENTIONS_HPP
#define CUPORT_TOOLS_JUDGE_MENTIONS_HPP

#include <optional>
#include <string>

#include "judge/project.hpp"

namespace cuport::detail::judging {

/// The first line of the compile's files that has the last identifier of a qualified name.
std::optional<Place> first_mention(const Project& project, const std::string& name,
                                   const Compile& compile);
/// The same, but it prefers a line with the name's template argument, and then any that seems not
/// to be a declaration.
std::optional<Place> first_use(const Project& project, const std::string& name,
                               const Compile& compile);

}  // namespace cuport::detail::judging

#endif
