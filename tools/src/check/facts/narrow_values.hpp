// Estimates integer expressions that the system's headers make 64-bit on Linux and 32-bit on
// Windows, though the project wrote no `long`.
#ifndef CUPORT_TOOLS_CHECK_FACTS_NARROW_VALUES_HPP
#define CUPORT_TOOLS_CHECK_FACTS_NARROW_VALUES_HPP

#include <optional>
#include <string>
#include <string_view>

#include "check/clang/node.hpp"

namespace cuport::detail {

inline constexpr std::string_view kFastTypes =
    "int_fast16_t uint_fast16_t int_fast32_t uint_fast32_t";

struct NarrowValue {
  /// The member or type that has another width on Linux; empty if all of it is `int`.
  std::string source;
  /// A size that it reaches in an ordinary run.
  double magnitude = 0;
  bool is_of_timeval = false;
};

/// Nothing if the expression has 64 bits on Windows too, or has a `long` of the project's.
std::optional<NarrowValue> as_narrow_value(const Node& expression);
/// Whether 32 bits with the signedness of `type` cannot hold it.
bool exceeds_32_bits(double magnitude, CXType type);

}  // namespace cuport::detail

#endif
