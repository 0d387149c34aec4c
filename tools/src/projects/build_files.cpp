#include "projects/build_files.hpp"

#include <algorithm>
#include <set>

#include "check/build/script.hpp"
#include "check/source/reading.hpp"
#include "front/pyproject.hpp"
#include "front/selection.hpp"
#include "os/files.hpp"
#include "text.hpp"

namespace cuport::detail::projects {
namespace {

// A helper module may have a helper, and a Makefile may include one that includes another.
constexpr int kDeepestHelper = 3;
constexpr std::string_view kSignsOfExtensions =
    "ext_modules cffi_modules has_ext_modules skbuild new_compiler build_clib "
    "Extension CppExtension CUDAExtension Pybind11Extension cythonize";
constexpr std::string_view kCompilers = "cl cc c++ gcc g++ clang clang++ nvcc mpicc mpicxx mpic++";
constexpr std::string_view kCompilersVariables =
    "CC CXX NVCC CFLAGS CXXFLAGS CPPFLAGS NVCCFLAGS LDLIBS COMPILE.c COMPILE.cc LINK.cc";
constexpr std::string_view kModulesWithLoad = "cpp_extension cuport cuport_dropin";

/// The files that an import may name: each module along its dotted name.
Paths modules_named(const std::string& import, const std::string& script, const std::string& top) {
  std::string module = starts_with(import, ".") ? script : top;
  for (std::size_t i = 0; i < import.size() && import[i] == '.'; ++i) module = folder_of(module);
  Paths modules;
  for (const std::string& part : split(import, ".")) {
    module += "/" + part;
    modules.insert(modules.end(), {module + ".py", module + "/__init__.py"});
  }
  return modules;
}

/// `top` is the folder of setup.py, where its imports start.
bool makes_extensions(const std::string& path, const std::string& top, int depth,
                      std::set<std::string>& seen) {
  const auto file = depth <= kDeepestHelper && seen.insert(path).second ? lexed(path) : nullptr;
  if (!file) return false;
  const build::Script& script = build::script_of(*file);
  // The build itself says best what is wrong with a setup.py that does not parse. A module of the
  // package that imports cpp_extension may only call load().
  if (depth == 0 && (!script.error.empty() || is_one_of("cpp_extension", script.words)))
    return true;
  for (const std::string& sign : split(kSignsOfExtensions, " ")) {
    if (is_one_of(sign, script.words)) return true;
  }
  for (const build::Mention& import : script.imports) {
    for (const std::string& module : modules_named(import.text, path, top)) {
      if (makes_extensions(module, top, depth + 1, seen)) return true;
    }
  }
  return false;
}

/// The file that has a Python project's extensions; empty if the folder has no such project.
std::string python_build_in(const std::string& folder) {
  std::string pyproject = folder + "/pyproject.toml";
  const std::string script = folder + "/setup.py";
  const front::Pyproject project = front::read_pyproject(text_of(pyproject));
  if (project.has_extensions || (project.has_build_ext && !is_file(script))) return pyproject;
  std::set<std::string> seen;
  return makes_extensions(script, folder, 0, seen) ? script : "";
}

/// The calls of a Python file that has one of `signs`, which spare the parsing of most files.
std::vector<build::Call> calls_in(const std::string& path, std::string_view signs) {
  const auto file = kind_of(path) == FileKind::python ? lexed(path, signs) : nullptr;
  return file ? build::script_of(*file).calls : std::vector<build::Call>();
}

/// Some projects keep several, under names such as setup_cuda.py.
bool is_setup_script(const std::string& path) {
  const std::vector<build::Call> calls = calls_in(path, "setuptools distutils");
  return std::any_of(calls.begin(), calls.end(),
                     [](auto& call) { return call.function() == "setup"; });
}

bool is_top_of_cmake_project(const std::string& lists) {
  const auto file = lexed(lists);
  for (int i = 0; file && i < file->code.size(); ++i) {
    if (lower_case(file->code[i].text) == "project" && file->code[i + 1] == "(") return true;
  }
  return false;
}

/// Also true of `/usr/bin/g++-12`.
bool is_compiler(const std::string& word) {
  const std::string name = name_of(word);
  return is_one_of(name.substr(0, name.find_last_not_of("-0123456789") + 1), kCompilers);
}

/// A recipe may also name a compiler in order to install it, or in a message.
bool is_followed_by_work(const Tokens& code, const Token& compiler) {
  constexpr int kFarthest = 100;
  const int first = code.index_at(compiler.begin);
  for (int i = first + 1; i < first + kFarthest && code[i].parent == compiler.parent; ++i) {
    const std::string word(code[i].text);
    if (starts_with(word, "-o") || is_one_of(word, "-c /c $< $^") || is_source(word)) return true;
  }
  return false;
}

/// Whether make's built-in rules would compile a source to get this target.
bool has_a_source(const std::string& target) {
  return is_file(target + ".c") || is_file(target + ".cc") || is_file(target + ".cpp");
}

/// The Makefile of a manual, or one that only runs linters and pip, compiles nothing.
bool compiles(const std::string& makefile, int depth, std::set<std::string>& seen) {
  const auto file = depth <= kDeepestHelper && seen.insert(real_path(makefile)).second
                        ? lexed(makefile)
                        : nullptr;
  if (!file) return false;
  const std::string folder = folder_of(makefile);
  bool runs_make = false;
  for (const Token& token : file->code.items) {
    const Token& first = file->code[token.parent];
    const bool is_recipe = file->text[file->line_start(first.begin)] == '\t';
    for (const std::string& word : split(token.text, "$(){}:?=@;,\"'")) {
      const std::string named = text("{}/{}", folder, word);
      const std::string variable = word.substr(0, word.find('+'));
      if (is_one_of(variable, kCompilersVariables)) return true;
      if (is_compiler(word) && (!is_recipe || is_followed_by_work(file->code, token))) return true;
      if (!is_recipe && (ends_with(word, ".o") || has_a_source(named))) return true;
      runs_make = runs_make || (is_recipe && is_one_of(word, "MAKE make"));
      if ((first.in("include -include sinclude") || is_makefile(named)) &&
          compiles(named, depth + 1, seen))
        return true;
    }
  }
  if (!runs_make) return false;
  const Paths below = files_below(folder, is_foreign_folder);
  return std::any_of(below.begin(), below.end(), [&](const std::string& path) {
    return is_makefile(path) && compiles(path, kDeepestHelper - 1, seen);
  });
}

}  // namespace

std::vector<BuildFile> build_files_in(const std::string& folder) {
  std::vector<BuildFile> found;
  if (std::string path = python_build_in(folder); !path.empty())
    found.push_back({System::python, path});
  if (const std::string path = folder + "/CMakeLists.txt"; is_top_of_cmake_project(path))
    found.push_back({System::cmake, path});
  std::set<std::string> seen;
  if (const std::string path = makefile_in(folder); !path.empty() && compiles(path, 0, seen))
    found.push_back({System::make, path});
  return found;
}

std::optional<BuildFile> as_build_file(const std::string& path) {
  const std::string name = name_of(path);
  if (name == "setup.py" || name == "pyproject.toml") {
    // Both names stand for one project.
    const std::string usual = python_build_in(folder_of(path));
    return BuildFile{System::python, usual.empty() ? path : usual};
  }
  if (name == "CMakeLists.txt") return BuildFile{System::cmake, path};
  if (name == kDatabaseName) return BuildFile{System::list, path};
  if (is_makefile(path)) return BuildFile{System::make, path};
  if (is_setup_script(path)) return BuildFile{System::python, path};
  if (calls_load(path)) return BuildFile{System::python, path, true};
  return std::nullopt;
}

std::string makefile_in(const std::string& folder) {
  for (const char* name : {"/GNUmakefile", "/makefile", "/Makefile"}) {
    if (is_file(folder + name)) return folder + name;
  }
  return "";
}

std::string database_in(const std::string& folder) {
  for (const char* way : {"/", "/build/"}) {
    if (std::string path = folder + way + kDatabaseName; is_file(path)) return path;
  }
  return "";
}

bool calls_load(const std::string& path) {
  const std::vector<build::Call> calls = calls_in(path, kModulesWithLoad);
  return std::any_of(calls.begin(), calls.end(),
                     [](auto& call) { return call.builds_with("load load_inline"); });
}

}  // namespace cuport::detail::projects
