#include "projects/loose.hpp"

#include <algorithm>
#include <set>

#include "check/source/reading.hpp"
#include "os/files.hpp"
#include "text.hpp"

namespace cuport::detail::projects {
namespace {

bool has_in_a_row(const std::string& source, const Words& wanted) {
  const Words words = split(text_of(source), " \t\r\n(#");
  return std::search(words.begin(), words.end(), wanted.begin(), wanted.end()) != words.end();
}

std::set<std::string> included_by(const Paths& sources, const std::string& folder) {
  std::set<std::string> included;
  for (const std::string& source : sources) {
    for (const std::string& name : included_names(source)) {
      if (is_source(name))
        included.insert({real_path(name, folder_of(source)), real_path(name, folder)});
    }
  }
  return included;
}

gnu::Compile compile_of(const std::string& source, const std::string& folder) {
  const FileKind kind = kind_of(source);
  gnu::Compile compile = {kind == FileKind::cuda ? "nvcc" : "cl", folder, source, {}};
  // Both CMake and PyTorch give cl.exe /MD and /EHsc.
  if (kind == FileKind::cuda) compile.words = {"-std=c++17", "-Xcompiler=/MD", "-Xcompiler=/EHsc"};
  if (kind == FileKind::cpp) compile.words = {"/std:c++17", "/MD", "/EHsc"};
  if (kind == FileKind::c) compile.words = {"/MD"};
  if (has_in_a_row(source, {"pragma", "omp"}))
    compile.words.emplace_back(kind == FileKind::cuda ? "-Xcompiler=/openmp" : "/openmp");
  for (const std::string& headers : {folder, folder + "/include"}) {
    if (is_folder(headers)) compile.words.push_back("-I" + headers);
  }
  return compile;
}

}  // namespace

Project loose_project(const std::string& folder, const Paths& sources, const Selection& selection) {
  Project project;
  project.folder = project.root = folder;
  project.sources = sources;
  const std::set<std::string> included = included_by(sources, folder);
  for (const std::string& source : sources) {
    if (selection.is_excluded(source)) continue;
    const bool is_only_a_part = included.count(source) != 0 && !selection.is_named(source);
    if (is_only_a_part && !has_in_a_row(source, {"int", "main"})) continue;
    project.compiles.push_back(compile_of(source, folder));
  }
  return project;
}

}  // namespace cuport::detail::projects
