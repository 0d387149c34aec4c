// The targets of all the project's CMake files: their sources, their flags and what they link.
#ifndef CUPORT_TOOLS_CHECK_BUILD_CMAKE_TARGETS_HPP
#define CUPORT_TOOLS_CHECK_BUILD_CMAKE_TARGETS_HPP

#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "check/build/cmake_commands.hpp"
#include "check/build/mention.hpp"
#include "check/source/project.hpp"

namespace cuport::detail::build {

/// The commands that give flags to one target.
inline constexpr std::string_view kFlagsOfATarget =
    "target_compile_definitions target_compile_options";

class CMakeTargets {
 public:
  struct Target {
    /// A command of the project makes it. Otherwise it is only named.
    bool is_defined = false;
    /// Its objects become part of whatever links it.
    bool is_static = false;
    std::vector<std::string> sources;
    /// A variable or a generator expression names more sources, or more libraries.
    bool has_unknown_sources = false;
    bool has_unknown_libraries = false;
    bool has_host_source = false;
    bool has_cuda_source = false;
    /// It has a CUDA source, or a target that links it has.
    bool is_used_by_cuda = false;
    std::vector<Target*> libraries;
    std::vector<const Target*> users;
    /// Its own flags, and those that it hands to the targets that link it, parted by spaces.
    std::string flags;
    std::string public_flags;
  };
  using Test = std::function<bool(const Target&)>;

  explicit CMakeTargets(const Project& project);

  const std::vector<CMakeCommand>& commands() const { return commands_; }
  /// The words of a file that both platforms may read, but for conditions and messages.
  const std::vector<Mention>& words_of(const SourceFile& file) const { return words_[&file]; }
  /// The folders whose CMake file includes the drop-in's adopt.cmake.
  const std::vector<std::string>& adopted_folders() const { return adopted_folders_; }
  /// A name that no command has gives an empty target.
  const Target& find(std::string_view name) const;
  /// The targets that `has_it`, and each that links one of those which `hands_it_on`.
  std::set<const Target*> spread(const Test& has_it, const Test& hands_it_on) const;
  bool mention(std::string_view flag) const;
  /// Whether some target surely compiles the source without this flag.
  bool compile_without(const std::string& path, std::string_view flag) const;

 private:
  void read(const CMakeCommand& command);

  const std::vector<CMakeCommand> commands_;
  mutable std::map<const SourceFile*, std::vector<Mention>> words_;
  std::map<std::string_view, Target> targets_;
  std::multimap<std::string, const Target*> targets_by_source_;
  std::vector<std::string> adopted_folders_;
  std::string all_flags_;
  /// The flags of the targets that a variable names, and so of any.
  std::string flags_of_unknown_;
  bool has_unknown_links_ = false;
  /// For each flag that was asked about, the targets that a library may hand it to.
  mutable std::map<std::string, std::set<const Target*>, std::less<>> handed_;
};

}  // namespace cuport::detail::build

#endif
