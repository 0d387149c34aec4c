// The part of a port that `check --fix` does.
#ifndef CUPORT_TOOLS_PORT_SOURCE_EDITS_HPP
#define CUPORT_TOOLS_PORT_SOURCE_EDITS_HPP

#include <cstddef>
#include <map>
#include <string>

#include "front/command.hpp"
#include "port/changes.hpp"
#include "report/report.hpp"

namespace cuport::detail::port {

struct SourceEdits {
  /// How many findings of each rule were mended.
  std::map<std::string, std::size_t> mended;
  /// The new bytes of each edited file, by its absolute path.
  std::map<std::string, std::string> files;
  /// What `check` still finds, at the lines that it has after these edits.
  report::Report left;
};

/// Makes the proven edits in memory. With `options.with_dropin`, what that cures is left alone.
SourceEdits edit_sources(front::Options options);

/// Moves the findings to the lines that they have once `changes` has added to these edits.
void follow_later_edits(SourceEdits& edits, const Changes& changes);

}  // namespace cuport::detail::port

#endif
