// Finds which of some groups of edits a test objects to.
#ifndef CUPORT_TOOLS_CHECK_FIX_SIFTING_HPP
#define CUPORT_TOOLS_CHECK_FIX_SIFTING_HPP

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "check/fix/groups.hpp"

namespace cuport::detail {

/// Something that edits would break or change.
struct Complaint {
  /// A clause, such as "the edit would add an error on Windows".
  std::string reason;
  /// Where it shows, in the text as it is. The groups on these lines are tried apart first.
  std::vector<Place> places = {};
};

using Groups = std::vector<const Group*>;
using Test = std::function<std::optional<Complaint>(const Groups&)>;

struct Sifted {
  /// These pass the test together.
  Groups accepted;
  std::map<const Group*, Complaint> refused;
};

/// Tries all the groups at once, and then by parts. Past a number of tries, it refuses every group
/// that is still in doubt.
Sifted sift(const Groups& groups, const Test& test);

inline Groups operator+(Groups first, const Groups& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace cuport::detail

#endif
