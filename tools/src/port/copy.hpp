// The project's copy of the drop-in: where it goes, and what it holds.
#ifndef CUPORT_TOOLS_PORT_COPY_HPP
#define CUPORT_TOOLS_PORT_COPY_HPP

#include <cstddef>
#include <string>

#include "front/selection.hpp"
#include "port/changes.hpp"
#include "vendor/contents.hpp"

namespace cuport::detail::port {

struct Copy {
  /// Empty if the project needs no copy.
  std::string folder;
  bool is_new = false;
  /// How many of its files this run writes or deletes.
  std::size_t changed = 0;
};

/// The copy that lies in or below `top` already, or else a free folder below `home` that git does
/// not ignore.
std::string place_for_copy(const std::string& top, const std::string& home);

/// Brings the copy in `folder` up to date, with what it has already, `needs`, and the stand-in
/// headers that the selection's files include. Throws if one of its files has local changes.
Copy update_copy(const std::string& folder, vendor::Needs needs, const Selection& selection,
                 Changes& changes);

}  // namespace cuport::detail::port

#endif
