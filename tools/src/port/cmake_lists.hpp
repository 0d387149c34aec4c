// The edit of a project's top CMakeLists.txt.
#ifndef CUPORT_TOOLS_PORT_CMAKE_LISTS_HPP
#define CUPORT_TOOLS_PORT_CMAKE_LISTS_HPP

#include <optional>
#include <string>

namespace cuport::detail::port {

/// The file's new bytes, which are the old ones if it has adopted the drop-in; nothing if it
/// cannot be parsed or never calls project(). `copy` is the way from the file's folder to the
/// drop-in.
std::optional<std::string> adopted_cmake_lists(const std::string& path, const std::string& copy);

}  // namespace cuport::detail::port

#endif
