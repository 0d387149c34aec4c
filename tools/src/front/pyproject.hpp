// What a pyproject.toml says of a project's build and its requirements.
#ifndef CUPORT_TOOLS_FRONT_PYPROJECT_HPP
#define CUPORT_TOOLS_FRONT_PYPROJECT_HPP

#include <string>
#include <string_view>
#include <vector>

namespace cuport::detail::front {

struct Pyproject {
  struct Requirement {
    std::string text;
    /// Where its opening quote is, counted from 1. Columns count characters.
    int line = 0;
    int column = 0;
    /// It is in the `requires` of [build-system].
    bool is_for_building = false;
  };

  /// Why the file is no TOML, as a clause; else empty.
  std::string error;
  std::vector<Requirement> requirements;
  /// It builds with scikit-build-core, or lists extensions for setuptools.
  bool has_extensions = false;
  /// It gives setuptools a `build_ext` command.
  bool has_build_ext = false;
};

Pyproject read_pyproject(std::string_view contents);

}  // namespace cuport::detail::front

#endif
