#include "check/build/unread.hpp"

#include <system_error>

#include "check/build/lexer.hpp"
#include "check/build/script.hpp"
#include "front/pyproject.hpp"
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
    {"make", "Makefile makefile GNUmakefile .mk .mak Makefile.am Makefile.in",
     "nvcc NVCC CXX CFLAGS (CC) {CC} gcc g++ clang .cu .cpp"},
    {"Meson", "meson.build", "executable library extension_module _arguments"},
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

void add_gap_of_other_system(const std::string& path, std::vector<report::Gap>& gaps) {
  for (const BuildSystem& system : kBuildSystems) {
    const bool is_its_file =
        is_one_of(name_of(path), system.files) || is_one_of(extension_of(path), system.files);
    if (!is_its_file || !shows_signs(path, system.signs)) continue;
    gaps.push_back({"build-file", display_path(path), 0,
                    text("It builds with {}, and its flags were not read.{}", system.name,
                         kind_of(path) == FileKind::make ? " `cuport verify` runs it." : "")});
  }
}

}  // namespace

std::vector<report::Gap> unread_files(const Project& project) {
  std::vector<report::Gap> gaps;
  for (const std::string& path : project.other_files()) add_gap_of_other_system(path, gaps);
  for (const SourceFile* file : project.build_files()) {
    if (!file->is_checked) continue;
    add_gap_of_other_system(file->path, gaps);
    std::string reason = script_of(*file).error;
    if (!is_well_formed(*file)) reason = "a bracket or a string in it is not closed";
    if (name_of(file->path) == "pyproject.toml") reason = front::read_pyproject(file->text).error;
    if (reason.empty()) continue;
    gaps.push_back({"build-file", display_path(file->path), script_of(*file).line,
                    text("It was not read, since {}.", reason)});
  }
  return gaps;
}

}  // namespace cuport::detail::build
