// A project's settings, from cuport.toml or pyproject.toml.
#ifndef CUPORT_TOOLS_FRONT_SETTINGS_HPP
#define CUPORT_TOOLS_FRONT_SETTINGS_HPP

#include "front/command.hpp"

namespace cuport::detail::front {

/// Adds the settings to the command line's options. A list gains theirs before its own; any other
/// option that was given wins. Throws, naming the file and the line, if they are not valid.
Options with_settings(Options options);

}  // namespace cuport::detail::front

#endif
