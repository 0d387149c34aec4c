// One thing for the engine to build. Every path is absolute.
#ifndef CUPORT_TOOLS_PROJECTS_PROJECT_HPP
#define CUPORT_TOOLS_PROJECTS_PROJECT_HPP

#include <cstdint>
#include <string>
#include <vector>

#include "gnu/database.hpp"
#include "projects/paths.hpp"

namespace cuport::detail::projects {

/// A `list` has no build: its compiles come from a compilation database, or are of loose sources.
enum class System : std::uint8_t { python, cmake, make, list };

inline const char* word_for(System system) {
  constexpr const char* kWords[] = {"python", "cmake", "make", "list"};
  return kWords[static_cast<int>(system)];
}

struct BuildFile {
  System system = System::list;
  /// Empty for loose sources. For `test`, it may be the folder of some scripts and their tests.
  std::string path;
  /// It is a Python script that builds by calling PyTorch's `load`.
  bool is_script = false;
};

struct Project {
  BuildFile build_file;
  /// Where its files are: as a rule, the build file's folder.
  std::string folder;
  /// The folder that is copied, which may be higher.
  std::string root;
  /// The files and folders that were asked for; none if it is the whole project.
  Paths chosen;
  /// The sources in them, whether or not the build compiles them.
  Paths sources;
  /// Only a list has any.
  std::vector<gnu::Compile> compiles;
  /// Once the engine has run, these are its result, and the files in `root` that it compiled or
  /// read.
  std::string result;
  Paths used;
};

}  // namespace cuport::detail::projects

#endif
