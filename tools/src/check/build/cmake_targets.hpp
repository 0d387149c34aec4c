// The targets of all the project's CMake files: their sources, their flags and what they link.
#ifndef CUPORT_TOOLS_CHECK_BUILD_CMAKE_TARGETS_HPP
#define CUPORT_TOOLS_CHECK_BUILD_CMAKE_TARGETS_HPP

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "check/source/project.hpp"

namespace cuport::detail::build {

/// The commands that give flags to one target.
inline constexpr std::string_view kFlagsOfATarget =
    "target_compile_definitions target_compile_options";

class CMakeTargets {
 public:
  struct Target {
    std::vector<std::string> sources;
    /// A variable or a generator expression names more sources.
    bool has_unknown_sources = false;
    /// Its objects become part of whatever links it.
    bool is_static = false;
    std::vector<std::string> libraries;
    /// Its own flags, and those that it hands to the targets that link it, parted by spaces.
    std::string flags;
    std::string public_flags;
  };

  explicit CMakeTargets(const Project& project);

  /// The target, and then all that it links, directly or not. Empty if no file names it.
  std::vector<const Target*> with_libraries(std::string_view name) const;
  /// Whether the target has a CUDA source, or with `counts_users` whether one that links it has.
  bool has_cuda(std::string_view name, bool counts_users) const;
  bool mention(std::string_view flag) const;
  /// Whether some target surely compiles the source without this flag.
  bool compile_without(const std::string& path, std::string_view flag) const;

 private:
  void read(const SourceFile& file);
  void find_libraries(std::string_view name, std::set<std::string_view>& found) const;

  std::map<std::string, Target, std::less<>> targets_;
  std::multimap<std::string, std::string> targets_by_source_;
  /// The targets that have a CUDA source, and all that they link.
  std::set<std::string_view> used_by_cuda_;
  std::string all_flags_;
  /// The flags of the targets that a variable names, and so of any.
  std::string flags_of_unknown_;
  bool has_unknown_links_ = false;
};

}  // namespace cuport::detail::build

#endif
