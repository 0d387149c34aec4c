// The rule for make that GCC's -M options ask for, from cl's /showIncludes.
#ifndef CUPORT_TOOLS_GNU_MAKE_RULE_HPP
#define CUPORT_TOOLS_GNU_MAKE_RULE_HPP

#include <string>

#include "gnu/gcc_line.hpp"

namespace cuport::detail::gnu {

/// Takes cl's notes out of its `output`, and returns the headers that they name.
Words take_included_files(std::string& output);

/// `target` stands unless the line has -MT or -MQ. The toolchain's headers are in the rule even
/// with -MM, which does no harm: a change of them rebuilds everything anyway.
std::string make_rule(const GccLine& line, const std::string& target, const std::string& source,
                      const Words& headers);

}  // namespace cuport::detail::gnu

#endif
