// Edits of the files that need only lines at their end: a Makefile and MANIFEST.in.
#ifndef CUPORT_TOOLS_PORT_TEXT_FILES_HPP
#define CUPORT_TOOLS_PORT_TEXT_FILES_HPP

#include <string>
#include <string_view>

namespace cuport::detail::port {

/// `lines`, which end in line feeds, with the line ends that `file` uses.
std::string with_line_ends_of(std::string_view file, std::string_view lines);

/// These return the file's new bytes, which are the old ones if it needs no edit. `copy` is the way
/// from the file's folder to the drop-in.
std::string adopted_makefile(const std::string& bytes, const std::string& copy);
std::string with_graft(const std::string& manifest, const std::string& copy);

}  // namespace cuport::detail::port

#endif
