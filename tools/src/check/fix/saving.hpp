// Writes the edited files.
#ifndef CUPORT_TOOLS_CHECK_FIX_SAVING_HPP
#define CUPORT_TOOLS_CHECK_FIX_SAVING_HPP

#include <cstddef>
#include <string>

#include "check/source/project.hpp"

namespace cuport::detail {

/// Why the file's tokens may not be those that its compiler sees; empty if they are.
std::string why_misread(const SourceFile& file);
/// Why --fix must leave this file, such as "it is read-only"; empty if it may edit it.
std::string why_not_editable(const SourceFile& file);

/// Replaces every edited file on the disk or, throwing, none. Returns how many there are.
std::size_t save(const Project& project);

}  // namespace cuport::detail

#endif
