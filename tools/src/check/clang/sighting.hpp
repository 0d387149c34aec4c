// Works out, from one parse, the marks of `Sight`.
#ifndef CUPORT_TOOLS_CHECK_CLANG_SIGHTING_HPP
#define CUPORT_TOOLS_CHECK_CLANG_SIGHTING_HPP

#include <set>
#include <string>
#include <vector>

#include "check/clang/node.hpp"
#include "check/clang/sight.hpp"

namespace cuport::detail {

class Sighting {
 public:
  explicit Sighting(Sight& sight) : sight_(sight) {}

  void visit(const Visit& visit);
  /// After the walk, marks what was active and what was followed in the `files` that were read.
  void finish(const Unit& unit, const std::vector<const SourceFile*>& files,
              const std::vector<Diagnostic>& errors);

 private:
  void mark_file(const SourceFile& file, const std::vector<Unit::Skipped>& skipped,
                 const std::set<Place>& errors);

  Sight& sight_;
  /// clang drops, with no further error, a statement that uses one of these.
  std::set<std::string, std::less<>> invalid_names_;
};

}  // namespace cuport::detail

#endif
