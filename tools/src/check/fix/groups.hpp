// Edits that are made together or not at all, and the text that some of them give.
#ifndef CUPORT_TOOLS_CHECK_FIX_GROUPS_HPP
#define CUPORT_TOOLS_CHECK_FIX_GROUPS_HPP

#include <map>
#include <set>
#include <string>
#include <vector>

#include "check/facts/facts.hpp"
#include "check/rules/rule.hpp"

namespace cuport::detail {

/// Withholds the edits that can have no proof, or are in a file that must be left, and marks those
/// that are in the table of equivalences.
void screen_edits(const Facts& facts, std::vector<Finding>& findings);

/// Withholds all of each group of which one finding has no edits, and drops those findings that
/// were faults only because the group would change.
void withhold_broken_groups(std::vector<Finding>& findings);

struct Group {
  struct Header {
    std::string name;
    /// The #include goes in this file, before this offset.
    Place use;
  };

  std::vector<Finding*> findings;
  std::vector<Header> headers;
  /// All of its findings are in the table of equivalences.
  bool is_an_equivalence = true;

  /// Those that its edits and its headers change.
  std::set<const SourceFile*> files() const;
};

/// The groups that can be made in one pass. Of two that overlap, the wider waits for the next.
std::vector<Group> choose_groups(std::vector<Finding>& findings);

class Rewriting {
 public:
  explicit Rewriting(const std::vector<const Group*>& groups);

  /// For each file that changes, in order and apart.
  std::map<const SourceFile*, std::vector<Edit>> edits;

  std::string text_of(const SourceFile& file) const;
  /// Where a place in the edited text was. A place inside an edit becomes the start of that edit.
  Place to_old(Place place) const;
  bool is_in_an_edit(Place place) const {
    return place && to_old(place) == to_old({place.file, place.offset + 1});
  }

 private:
  /// Where each edit's replacement begins in the new text.
  std::map<const SourceFile*, std::vector<Offset>> new_begins_;
};

}  // namespace cuport::detail

#endif
