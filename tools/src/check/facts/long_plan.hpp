// Decides which `long`s become int64_t. That is the same type on Linux; the care is for Windows,
// where a half-changed program would not build. So `long`s form groups, with the literals and
// formats that must match them, and a group changes whole or not at all.
#ifndef CUPORT_TOOLS_CHECK_FACTS_LONG_PLAN_HPP
#define CUPORT_TOOLS_CHECK_FACTS_LONG_PLAN_HPP

#include <map>
#include <set>
#include <string>
#include <vector>

#include "check/facts/formats.hpp"
#include "check/facts/long_uses.hpp"

namespace cuport::detail {

class Facts;
struct Finding;

class LongPlan {
 public:
  LongPlan(const Facts& facts, const LongFacts& flow);

  template <class Subject>
  struct Change {
    Subject subject;
    /// The same for all that change together.
    Place group;
    /// Why the group must be left to a person; empty if it need not.
    std::string doubt;
    /// The group has an accessor, so its code does not link on Windows and has nothing to lose.
    bool is_broken;
  };
  /// What is left out is `long` on purpose.
  std::vector<Change<LongUse>> types;
  std::vector<Change<Conversion>> formats;

 private:
  struct Verdict {
    bool is_kept = false;
    /// Something in the group is worth changing for its own sake.
    bool is_wanted = false;
    bool has_accessor = false;
    std::string doubt;
    /// A doubt that matters only to code that builds on Windows as it is.
    std::string unseen_use;
  };

  Place leader_of(Place place);
  Verdict& verdict_of(const Place& place) { return verdicts_[leader_of(place)]; }
  void link(const Place& a, const Place& b);
  void link_flow(const std::vector<LongUse>& uses);
  void link_lone_sizes(const std::vector<LongUse>& uses);
  void judge_flow(const std::vector<Conversion>& conversions);
  void judge_uses(const std::vector<LongUse>& uses);

  const Facts& facts_;
  const LongFacts& flow_;
  std::map<Place, Place> leaders_;
  /// Those that are linked to another.
  std::set<Place> linked_;
  /// The literals that change if their group does.
  std::set<Place> followers_;
  std::map<Place, Verdict> verdicts_;
};

/// In a statement that clang could not follow, no tree says what a `long` must match on Windows.
void withhold_unless_followed(const Facts& facts, Finding& finding);

}  // namespace cuport::detail

#endif
