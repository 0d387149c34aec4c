// What Microsoft's headers and libraries have and cuport's stand-ins lack, from
// headers/lacking.txt.
#ifndef CUPORT_TOOLS_JUDGE_STAND_INS_HPP
#define CUPORT_TOOLS_JUDGE_STAND_INS_HPP

#include <string>

#include "judge/diagnostics.hpp"
#include "judge/project.hpp"

namespace cuport::detail::judging {

/// Whether the message is about a header or a name that the stand-ins lack.
bool is_about_a_lack(const Project& project, const Compile& compile, const Diagnostic& error);
/// `name` is the qualified name of a symbol that a link misses.
bool is_lacking_symbol(const Project& project, const std::string& name);
bool is_lacking_library(const Project& project, const std::string& file);
/// Whether an error inside a template of the stand-ins is one that any standard library would give
/// for those arguments, such as a copy of what cannot be copied.
bool is_misuse_of_a_template(const Diagnostic& error);

}  // namespace cuport::detail::judging

#endif
