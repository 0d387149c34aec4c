// A name or a string in a build file, and what is known of its place and its use.
#ifndef CUPORT_TOOLS_CHECK_BUILD_MENTION_HPP
#define CUPORT_TOOLS_CHECK_BUILD_MENTION_HPP

#include <string>

#include "check/source/tokens.hpp"

namespace cuport::detail::build {

/// What a string is given to, as a set of bits. `kUnknown` is for a variable that nothing in sight
/// reads.
using Use = unsigned;
constexpr Use kCompiler = 1, kNvcc = 2, kLinker = 4, kLibraries = 8, kArchitectures = 16,
              kRequirements = 32, kLoader = 64, kUnknown = 128;

struct Mention {
  /// A string's value, with "{}" for each field of an f-string, or a dotted name.
  std::string text;
  Offset begin = 0;
  Offset end = 0;
  Reach reach;
  /// The uses that both platforms make of the string, and those that Windows makes.
  Use uses = 0;
  Use uses_on_windows = 0;
  /// It is one element of a list. A name is also listed if it is only compared.
  bool is_listed = false;
  /// The string before it in the file is also the one before it in its list.
  bool follows = false;
  /// A `try` or a test of the platform or of a feature encloses it, or each use of its function.
  bool is_guarded = false;
  /// A comparison of order encloses it, as a test of the toolkit's release does.
  bool is_versioned = false;

  bool is_unguarded() const { return reach.is_shared() && !is_guarded; }
};

}  // namespace cuport::detail::build

#endif
