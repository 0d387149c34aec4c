#include "check/fix/sifting.hpp"

#include <algorithm>

namespace cuport::detail {
namespace {

// Enough to find a dozen faults among a hundred groups.
constexpr int kMostTries = 100;

bool edits_a_line_of(const Group& group, const std::set<Place>& lines) {
  for (const Finding* finding : group.findings) {
    const SourceFile* file = finding->place.file;
    for (const Edit& edit : finding->edits) {
      if (lines.count({file, file->line_start(edit.begin)}) != 0) return true;
    }
  }
  return false;
}

void sift_into(Sifted& sifted, Groups groups, const Test& test, int& tries) {
  if (groups.empty()) return;
  const std::optional<Complaint> complaint =
      ++tries <= kMostTries ? test(sifted.accepted + groups)
                            : Complaint{"too many edits of this file failed their proof"};
  if (!complaint) {
    sifted.accepted = sifted.accepted + groups;
  } else if (groups.size() == 1 || tries > kMostTries) {
    for (const Group* group : groups) sifted.refused[group] = *complaint;
  } else {
    std::set<Place> lines;
    for (const Place& place : complaint->places) {
      if (place) lines.insert({place.file, place.file->line_start(place.offset)});
    }
    auto middle = std::stable_partition(groups.begin(), groups.end(), [&](const Group* group) {
      return !edits_a_line_of(*group, lines);
    });
    if (middle == groups.begin() || middle == groups.end())
      middle = groups.begin() + static_cast<std::ptrdiff_t>(groups.size() / 2);
    sift_into(sifted, {groups.begin(), middle}, test, tries);
    sift_into(sifted, {middle, groups.end()}, test, tries);
  }
}

}  // namespace

Sifted sift(const Groups& groups, const Test& test) {
  Sifted sifted;
  int tries = 0;
  sift_into(sifted, groups, test, tries);
  return sifted;
}

}  // namespace cuport::detail
