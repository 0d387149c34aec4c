// Makes a project's own builds use the drop-in on Windows.
#ifndef CUPORT_TOOLS_PORT_ADOPTION_HPP
#define CUPORT_TOOLS_PORT_ADOPTION_HPP

#include <string>
#include <vector>

#include "front/selection.hpp"
#include "port/changes.hpp"
#include "port/copy.hpp"
#include "projects/choice.hpp"
#include "words.hpp"

namespace cuport::detail::port {

/// Every path is absolute.
struct Adoption {
  /// The build files and scripts that use the drop-in, whether since this run or an earlier one.
  Words adopted;
  /// The files that this run edits for that.
  Words edited;
  Copy copy;
  /// The builds that could not be given the drop-in, a sentence each.
  Words obstacles;
  /// The build files beside the chosen ones, which were neither adopted nor verified.
  Words other_builds;
};

/// Adopts the drop-in in the builds that `verify` runs, and in every script that calls `load`.
Adoption adopt(const projects::Choice& choice, const Selection& selection, Changes& changes);

}  // namespace cuport::detail::port

#endif
