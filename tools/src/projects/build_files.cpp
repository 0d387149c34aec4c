#include "projects/build_files.hpp"

#include <algorithm>
#include <set>

#include "check/build/python_calls.hpp"
#include "check/source/reading.hpp"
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

bool is_import(const Tokens& code, TokenRange statement) {
  return code[statement.begin].in("import from");
}

/// The files in `folder` that an import statement may name: each module along its dotted names.
Paths modules_named(const Tokens& code, TokenRange statement, const std::string& folder) {
  Paths modules;
  std::string package = folder;
  std::string module = folder;
  for (int i = statement.begin + 1; i < statement.end; ++i) {
    if (code[i] == "import") package = module;
    if (!code[i].is_word() || code[i] == "import") continue;
    module = text("{}/{}", code[i - 1] == "." ? module : package, code[i].text);
    modules.insert(modules.end(), {module + ".py", module + "/__init__.py"});
  }
  return modules;
}

/// `top` is the folder of setup.py, where its imports start.
bool makes_extensions(const std::string& script, const std::string& top, int depth,
                      std::set<std::string>& seen) {
  const auto file = depth <= kDeepestHelper && seen.insert(script).second ? lexed(script) : nullptr;
  if (!file) return false;
  const Tokens& code = file->code;
  for (int i = 0; i < code.size(); ++i) {
    const bool is_key = code[i].in("'ext_modules' \"ext_modules\"");
    const bool is_empty_list = code[i + 1] == "=" && code[i + 2] == "[" && code[i + 3] == "]";
    // A module of the package that imports cpp_extension may only call load().
    if (depth == 0 && code[i] == "cpp_extension") return true;
    if (is_key || (code[i].in(kSignsOfExtensions) && !is_empty_list)) return true;
  }
  const build::PythonScript parsed(*file);
  for (const build::Statement& statement : parsed.statements()) {
    if (!is_import(code, statement.tokens)) continue;
    const bool is_relative = code[statement.tokens.begin + 1] == ".";
    for (const std::string& module :
         modules_named(code, statement.tokens, is_relative ? folder_of(script) : top)) {
      if (makes_extensions(module, top, depth + 1, seen)) return true;
    }
  }
  return false;
}

/// The file that has a Python project's extensions; empty if the folder has no such project.
std::string python_build_in(const std::string& folder) {
  std::string pyproject = folder + "/pyproject.toml";
  if (const auto file = lexed(pyproject)) {
    const Tokens& code = file->code;
    for (int i = 0; i < code.size(); ++i) {
      const bool is_backend =
          code[i] == "backend" && contains(code[i + 2].text, "scikit_build_core");
      const bool is_its_table = code[i] == "tool" && code[i + 2] == "scikit";
      if (is_backend || is_its_table || (code[i] == "ext" && code[i + 2] == "modules"))
        return pyproject;
      if (code[i] == "build_ext" && code[i + 1] == "=" && !is_file(folder + "/setup.py"))
        return pyproject;
    }
  }
  std::set<std::string> seen;
  const std::string script = folder + "/setup.py";
  return makes_extensions(script, folder, 0, seen) ? script : "";
}

/// Some projects keep several, under names such as setup_cuda.py.
bool is_setup_script(const std::string& path) {
  const auto file =
      kind_of(path) == FileKind::python ? lexed(path, "setuptools distutils") : nullptr;
  return file && !build::calls_of(build::PythonScript(*file), "setup").empty();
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
  const auto file = kind_of(path) == FileKind::python ? lexed(path, kModulesWithLoad) : nullptr;
  if (!file) return false;
  const Tokens& code = file->code;
  // `torch.load` and `json.load` are far more common, so each name is traced to its import.
  std::set<std::string_view> functions;
  std::set<std::string_view> modules = {"cpp_extension", "cuport_dropin"};
  const build::PythonScript script(*file);
  for (const build::Statement& statement : script.statements()) {
    const TokenRange all = statement.tokens;
    if (!is_import(code, all) || !code.has(kModulesWithLoad, all)) continue;
    for (int i = all.begin; i < all.end; ++i) {
      const bool is_renamed = code[i + 1] == "as";
      if (code[i] == "*") functions.insert({"load", "load_inline"});
      if (code[i].in("load load_inline")) functions.insert(code[is_renamed ? i + 2 : i].text);
      if (is_renamed && (code[i].in(kModulesWithLoad) || code[i - 2] == "cuport"))
        modules.insert(code[i + 2].text);
    }
  }
  for (int i = 0; i < code.size(); ++i) {
    if (code[i + 1] != "(" || code[i - 1] == "def") continue;
    const bool is_of_a_module =
        modules.count(code[i - 2].text) != 0 || (code[i - 2] == "torch" && code[i - 4] == "cuport");
    if (code[i - 1] == "." ? is_of_a_module && code[i].in("load load_inline")
                           : functions.count(code[i].text) != 0)
      return true;
  }
  return false;
}

}  // namespace cuport::detail::projects
