#include "check/build/unread.hpp"

#include <system_error>

#include "check/build/lexer.hpp"
#include "front/selection.hpp"
#include "os/files.hpp"
#include "text.hpp"

namespace cuport::detail::build {
namespace {

struct BuildSystem {
  const char* name;
  /// The names of its files, and their extensions.
  std::string_view files;
  /// A file that has none of these words compiles nothing, like the Makefile of a manual.
  std::string_view signs;
};

constexpr BuildSystem kBuildSystems[] = {
    {"make", "Makefile.am Makefile.in .mak", kSignsOfMake},
    {"Autoconf", "configure.ac", "AC_PROG_C FLAGS"},
    {"Bazel", "BUILD BUILD.bazel .bzl", "cc_ cuda_ copts"},
    {"SCons", "SConstruct SConscript", "FLAGS Program Library"},
    {"xmake", "xmake.lua", "add_files flags"},
    {"Cargo", "build.rs", "cc:: nvcc"},
};

bool shows_signs(const std::string& path, std::string_view signs) {
  try {
    return contains_any(read_file(path), signs);
  } catch (const std::system_error&) {
    return true;
  }
}

}  // namespace

std::vector<report::Gap> unread_files(const Project& project) {
  std::vector<report::Gap> gaps;
  for (const std::string& path : project.other_files()) {
    const std::string name = name_of(path);
    const std::string extension = extension_of(path);
    for (const BuildSystem& system : kBuildSystems) {
      const bool is_its_file = is_one_of(name, system.files) || is_one_of(extension, system.files);
      if (!is_its_file || !shows_signs(path, system.signs)) continue;
      gaps.push_back({"build-file", display_path(path), 0,
                      text("It builds with {}, and its flags were not read.", system.name)});
    }
  }
  for (const SourceFile* file : project.build_files()) {
    if (!file->is_checked || !file->describes_a_build || is_well_formed(*file)) continue;
    gaps.push_back({"build-file", display_path(file->path), 0,
                    "A bracket or a string in it is not closed, so its flags were not read."});
  }
  return gaps;
}

}  // namespace cuport::detail::build
