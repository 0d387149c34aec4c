// Tells which files describe a build of C, C++ or CUDA.
#ifndef CUPORT_TOOLS_PROJECTS_BUILD_FILES_HPP
#define CUPORT_TOOLS_PROJECTS_BUILD_FILES_HPP

#include <optional>
#include <string>
#include <vector>

#include "projects/project.hpp"

namespace cuport::detail::projects {

constexpr const char* kDatabaseName = "compile_commands.json";

/// Those in the folder that build something, the one to prefer first: a Python project's, then
/// CMake's, then make's.
std::vector<BuildFile> build_files_in(const std::string& folder);
/// What a file that the user names is, which is taken on trust; nothing if it is no build file.
std::optional<BuildFile> as_build_file(const std::string& path);
/// The Makefile that GNU make would read in the folder; else empty.
std::string makefile_in(const std::string& folder);
/// The compilation database in the folder, or in its build/; else empty.
std::string database_in(const std::string& folder);
/// Whether it is a script that calls `load` or `load_inline`, PyTorch's or cuport's.
bool calls_load(const std::string& path);

}  // namespace cuport::detail::projects

#endif
