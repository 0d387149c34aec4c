#include <algorithm>
#include <map>
#include <set>

#include "check/build/lexer.hpp"
#include "check/build/python_calls.hpp"
#include "check/build/python_edits.hpp"
#include "check/facts/facts.hpp"
#include "check/facts/syntax.hpp"
#include "check/rules/rule.hpp"
#include "dropin/translation.hpp"
#include "os/files.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

using Sources = std::set<const SourceFile*>;

/// Those that the call names, with what they include. If it names none, those below the script.
Sources sources_of(const Project& project, const build::PythonScript& script, int open) {
  const Tokens& code = script.code;
  const std::string folder = folder_of(script.file.path) + "/";
  std::set<std::string> named;
  for (int i = open; i < code.close_of(open); ++i) {
    const std::string literal = script.literal(i).value_or("");
    if (is_one_of(extension_of(literal), ".cu .cpp .cc .cxx .c") && !contains(literal, "*"))
      named.insert(name_of(literal));
  }
  const bool is_inline = code[open - 1] == "load_inline";
  Sources sources;
  for (const SourceFile* file : project.sources()) {
    const bool is_below = starts_with(file->path, folder) && file->kind != FileKind::header &&
                          !file->code.has("main");
    if (is_inline       ? file->host == &script.file
        : named.empty() ? is_below && file->host == nullptr
                        : named.count(name_of(file->path)) != 0)
      sources.merge(project.included_from(*file));
  }
  return sources;
}

/// For each library that the sources call, one of the functions.
std::map<std::string, std::string_view> libraries_called(const Facts& facts,
                                                         const Sources& sources) {
  std::map<std::string, std::string_view> called;
  for (const SourceFile* file : sources) {
    if (contains(file->text, "comment(lib")) return {};
    for (const Tokens* run : file->token_runs()) {
      const Tokens& tokens = *run;
      for (int i = 0; i < tokens.size(); ++i) {
        const Token& name = tokens[i];
        if (tokens[i + 1] != "(" || !name.reach.on_windows ||
            (!starts_with(name.text, "cu") && !starts_with(name.text, "nv")) ||
            ends_with(name.text, "_t") || tokens[i - 1] == "decltype")
          continue;
        const std::string library = dropin::library_with(name.text);
        if (library.empty() || !facts.is_system_name(*file, tokens, i)) continue;
        std::string_view& first = called.emplace(library, name.text).first->second;
        first = std::min(first, name.text);
      }
    }
  }
  return called;
}

bool names_library(const build::PythonScript& script, const std::string& library) {
  for (int i = 0; i < script.code.size(); ++i) {
    const std::string word = script.literal(i).value_or("");
    // "cuda" is also the name of a device and of many folders.
    const bool is_listed =
        word == library &&
        (library != "cuda" ||
         contains(script.code.spell(script.statement_of(i).tokens), "libraries"));
    if (is_listed || word == "-l" + library || ends_with(word, library + ".lib")) return true;
  }
  return false;
}

std::vector<Edit> with_libraries(const build::PythonScript& script, int open,
                                 const std::vector<std::string>& libraries) {
  const Tokens& code = script.code;
  const bool is_jit = starts_with(code[open - 1].text, "load");
  const char* const keyword = is_jit ? "extra_ldflags" : "libraries";
  const std::optional<TokenRange> given = build::argument_of(code, open, keyword);
  std::vector<Edit> edits;
  if (build::has_unseen_arguments(code, open) ||
      (given && (code[given->begin] != "[" || code.has("if", *given))))
    return {};
  const std::optional<std::string> test = build::test_for_windows(script, open, edits);
  if (!test) return {};
  const std::string separator = is_jit ? R"(.lib", ")" : R"(", ")";
  const std::string choice =
      text(R"(["{}{}"] if {} else [])", join(libraries, separator), is_jit ? ".lib" : "", *test);
  edits.push_back(given ? inserting(code[given->end - 1].end(), text(" + ({})", choice))
                        : build::appending(script.file, open, text("{}={}", keyword, choice)));
  return edits;
}

void check(Context& context, const SourceFile& file) {
  const Tokens& code = file.code;
  if (file.kind != FileKind::python || !is_well_formed(file) || !code.has("cpp_extension")) return;
  const build::PythonScript script(file);
  if (build::builds_with_cuport(script)) return;
  for (const int open : build::calls_of(script, "CUDAExtension load load_inline")) {
    if ((code[open - 2] == "." && code[open - 3] != "cpp_extension") || code[open + 1] == ")" ||
        script.statement_of(open).reach.on_windows == build::Truth::no)
      continue;
    std::vector<std::string> libraries;
    std::vector<std::string> reasons;
    for (const auto& [library, function] :
         libraries_called(context.facts, sources_of(context.facts.project(), script, open))) {
      if (names_library(script, library)) continue;
      libraries.push_back(library);
      reasons.push_back(text("{}.lib, for `{}`", library, function));
    }
    if (libraries.empty()) continue;
    context
        .report(file, code[open - 1],
                text("on Windows the extension must be linked with {}", join(reasons, ", and ")))
        .edits = with_libraries(script, open, libraries);
  }
}

Rule describe() {
  Rule rule;
  rule.name = "missing-library";
  rule.summary = "A library of the toolkit that an extension calls and does not name";
  rule.why =
      "On Linux an extension finds cuBLAS and the others among the libraries that PyTorch has "
      "loaded. "
      "On Windows each must be named (LNK2001). `--fix` names them for Windows alone; "
      "cuport.torch's "
      "`BuildExtension` and `load` do it by themselves.";
  rule.advice = "Add it to `libraries`, or for `load` add NAME.lib to `extra_ldflags`, on Windows.";
  rule.symptoms = {
      {"LNK2001 LNK2019",
       R"(\b(?:__imp_)?((?:cublas|cublasLt|cusparse|cusolverDn|curand|cufft|cudnn|nvrtc|nvjpeg|cu)[A-Z]\w+))",
       "scale.obj : error LNK2001: unresolved external symbol cublasSscal_v2"}};
  rule.example.file = "loader.py";
  rule.example.before = R"x(
from torch.utils.cpp_extension import load_inline
load_inline("x", "void start() { cuInit(0); }")
)x";
  rule.example.after = R"x(
import os
from torch.utils.cpp_extension import load_inline
load_inline("x", "void start() { cuInit(0); }", extra_ldflags=["cuda.lib"] if os.name == "nt" else [])
)x";
  rule.on_build_file = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
