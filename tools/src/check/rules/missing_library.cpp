#include <algorithm>
#include <map>
#include <set>

#include "check/build/build_file.hpp"
#include "check/build/script.hpp"
#include "check/rules/rule.hpp"
#include "dropin/translation.hpp"
#include "os/files.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

using Sources = std::set<const SourceFile*>;

/// Those that the call names, with what they include. If it names none, those below the script.
Sources sources_of(const Project& project, const SourceFile& script, const build::Call& call) {
  const std::string folder = folder_of(script.path) + "/";
  std::set<std::string> named;
  for (const std::string& name : call.files) {
    if (is_one_of(extension_of(name), ".cu .cpp .cc .cxx .c") &&
        !contains_any(name_of(name), "* {"))
      named.insert(name_of(name));
  }
  const bool is_inline = call.function() == "load_inline";
  Sources sources;
  for (const SourceFile* file : project.sources()) {
    const bool is_below = starts_with(file->path, folder) && file->kind != FileKind::header &&
                          !file->code.has("main");
    if (is_inline       ? file->host == &script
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

bool names_library(const build::Script& script, const std::string& library) {
  return std::any_of(
      script.strings.begin(), script.strings.end(), [&](const build::Mention& string) {
        // "cuda" is also the name of a device and of many folders.
        const bool is_listed =
            string.text == library &&
            (library != "cuda" || (string.uses_on_windows & build::kLibraries) != 0);
        return string.reach.on_windows && (is_listed || string.text == "-l" + library ||
                                           ends_with(string.text, library + ".lib"));
      });
}

void check(Context& context, const SourceFile& file) {
  const build::Script& script = build::script_of(file);
  for (const build::Call& call : script.calls) {
    if (!call.builds_with("CUDAExtension load load_inline") || call.arguments.empty() ||
        !call.reach.on_windows || build::has_adopted_dropin(context.facts, file))
      continue;
    std::vector<std::string> reasons;
    for (const auto& [library, function] :
         libraries_called(context.facts, sources_of(context.facts.project(), file, call))) {
      if (!names_library(script, library))
        reasons.push_back(text("{}.lib, for `{}`", library, function));
    }
    if (reasons.empty()) continue;
    context
        .report({&file, call.begin},
                text("on Windows the extension must be linked with {}", join(reasons, ", and ")))
        .is_cured_by_dropin = true;
  }
}

Rule describe() {
  Rule rule;
  rule.name = "missing-library";
  rule.summary = "A library of the toolkit that an extension calls and does not name";
  rule.why =
      "On Linux an extension finds cuBLAS and the others among the libraries that PyTorch has "
      "loaded. On Windows each must be named (LNK2001). The drop-in, which `cuport port` adopts, "
      "names them there by itself.";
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
