// What a rule reports.
#ifndef CUPORT_TOOLS_CHECK_RULES_FINDING_HPP
#define CUPORT_TOOLS_CHECK_RULES_FINDING_HPP

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "check/source/source_file.hpp"
#include "report/report.hpp"

namespace cuport::detail {

using report::Cure;
using report::Severity;

struct Rule;

/// The finding that is printed, with what --fix needs. Edits move its place, so its path, line and
/// cure are filled in last.
struct Finding : report::Finding {
  const Rule* found_by = nullptr;
  Place place;
  bool is_cured_by_dropin = false;
  /// It was found in a template as written, and gives way to what the template's instances show.
  bool is_guess_about_template = false;

  /// What --fix does, in the file of `place`, and the headers that the result needs. An entry of
  /// several lines is a definition, which is put after the includes unless its first line is there.
  std::vector<Edit> edits;
  std::vector<std::string> headers;
  /// Edits that are only shown, since they have no proof. They need `headers` too.
  std::vector<Edit> suggestion;
  /// It neither stops a port nor changes its answers, so it is reported only with --enable.
  bool is_optional = false;
  /// Findings that name the same place here are edited together, or not at all.
  Place group;
  /// It is a fault only once the rest of its group is edited.
  bool only_follows = false;
  /// `screen_edits` sets this, after every rule has run.
  bool is_an_equivalence = false;
  /// Why --fix leaves it, as a clause; empty if it does not, or has no edit for it.
  std::string withheld;

  Cure best_cure() const {
    if (is_cured_by_dropin) return Cure::dropin;
    return edits.empty() ? Cure::manual : Cure::fix;
  }
  /// Makes the edits a suggestion, and puts the reason, a clause, before the advice.
  void withhold(const std::string& reason) {
    if (!edits.empty()) suggestion = std::exchange(edits, {});
    if (!withheld.empty()) return;
    withheld = reason;
    advice = "--fix leaves it, since " + reason + ". " + advice;
  }
};

}  // namespace cuport::detail

#endif
