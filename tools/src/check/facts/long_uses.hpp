// Each `long` in the source, and what the tokens around it say about changing it.
#ifndef CUPORT_TOOLS_CHECK_FACTS_LONG_USES_HPP
#define CUPORT_TOOLS_CHECK_FACTS_LONG_USES_HPP

#include <string>
#include <vector>

#include "check/facts/long_flow.hpp"
#include "check/source/project.hpp"

namespace cuport::detail {

/// A type such as `unsigned long int`, a literal such as 1UL, or a limit such as LONG_MAX.
struct LongUse {
  /// Of the keyword `long`, the literal or the limit.
  Place place;
  std::string message;
  std::vector<Edit> edits;
  /// The code means `long` itself, as in overloads for both `long` and `long long`.
  bool is_deliberate = false;
  /// The argument of data_ptr and its kin, which can only be int64_t.
  bool is_accessor = false;
  /// A literal whose width matters only if a `long` that it must match changes.
  bool only_follows = false;
  /// The name before the `<` of the template arguments that hold it, or of the template that its
  /// declaration instantiates or specializes.
  std::string template_name;
  bool is_in_specialization = false;
  /// Why the edit might not be safe; empty if it is.
  std::string doubt;
};

std::vector<LongUse> find_long_uses(const Project& project, const LongFacts& facts);

}  // namespace cuport::detail

#endif
