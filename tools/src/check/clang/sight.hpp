// What clang made of each name in the project's files, and so what it never saw.
#ifndef CUPORT_TOOLS_CHECK_CLANG_SIGHT_HPP
#define CUPORT_TOOLS_CHECK_CLANG_SIGHT_HPP

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "check/source/source_file.hpp"

namespace cuport::detail {

class Sight {
 public:
  enum Mark : std::uint8_t {
    /// A node of a tree stands here, and refers to nothing invalid.
    kValid = 1,
    /// The name refers to a declaration in the project that Windows compiles too.
    kOwn = 2,
    /// A node of a template's instance stands here.
    kInstantiated = 4,
    /// The token or directive that begins here is in an #if branch that a parse entered.
    kActive = 8,
    /// It is active, and clang understood the whole of its statement.
    kFollowed = 16,
    /// The name is used in a function that runs on the device.
    kOnDevice = 32,
    /// The brace opens the values of an array or of a struct without a constructor.
    kAggregate = 64,
    /// The name is of a file that the call writes or reads numbers in, as they lie in memory.
    kMovesNumbers = 128,
  };

  void mark(Place place, unsigned marks);
  bool has(Place place, Mark mark) const;
  /// The same, for the token or directive that holds `place`.
  bool covers(Place place, Mark mark) const;
  /// Whether every tree that resolved the object before this member's name found an at::Tensor.
  bool is_member_of_a_tensor(Place name) const;
  void merge(const Sight& other);

  /// The marks at each offset, a byte each.
  std::map<const SourceFile*, std::string> files;
  /// The names of some members, each with whether its object is an at::Tensor.
  std::set<std::pair<Place, bool>> members;
};

}  // namespace cuport::detail

#endif
