#include "check/build/make_and_meson.hpp"
#include "check/build/python_edits.hpp"
#include "check/build/shared_words.hpp"
#include "check/facts/facts.hpp"
#include "check/facts/syntax.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

/// Whether the string is added to a path.
bool is_joined(const Tokens& code, int string) {
  return code[string - 1].in("/ +") ||
         (code[string - 1] == "," && ends_with(code[code[string].parent - 1].text, "join"));
}

void check(Context& context, const SourceFile& file) {
  if (!contains(file.text, "lib64") || contains(file.text, "x64") ||
      (file.kind == FileKind::make && build::has_rival_build(context.facts, file)))
    return;
  for (const build::SharedWord& word : build::shared_words_of_any(file)) {
    const std::size_t at = word.text.find("lib64");
    const std::string line =
        lower_case(file.slice(file.line_start(word.begin), file.line_end(word.begin)));
    if (at == std::string_view::npos || !contains(line, "cuda") || contains(line, "rpath"))
      continue;
    const Tokens& code = file.code;
    const bool is_a_key =
        code[word.token + 1] == ":" ||
        (code[word.token - 1] == "[" && code[word.token - 2].is_word() && word.text == "lib64");
    if (is_a_key && file.kind == FileKind::python) continue;
    Finding& finding =
        context.report({&file, word.begin + at},
                       "on Windows the toolkit's libraries are in lib/x64, not in lib64");
    const Token& string = file.code[word.token];
    if (file.kind != FileKind::python || !file.describes_a_build ||
        !is_one_of(string.text.substr(1, string.text.size() - 2), "lib64 /lib64") ||
        !is_joined(code, word.token))
      continue;
    const build::PythonScript script(file);
    if (const auto test = build::test_for_windows(script, word.token, finding.edits))
      finding.edits.push_back(replacing(string, text(R"(("{}lib/x64" if {} else {}))",
                                                     word.text.substr(0, at), *test, string.text)));
  }
}

Rule describe() {
  Rule rule;
  rule.name = "library-folder";
  rule.severity = Severity::warning;
  rule.summary = "The toolkit's lib64 folder, which Windows does not have";
  rule.why =
      "There the libraries are in `lib/x64` below `CUDA_PATH`. PyTorch's `CUDAExtension` and "
      "CMake's "
      "`FindCUDAToolkit` find them without help. `--fix` edits a script that joins `lib64` to the "
      "toolkit's folder.";
  rule.advice =
      "Leave the folder to PyTorch or to CMake's CUDA:: targets, or name lib/x64 on Windows.";
  rule.symptoms = {{"LNK1104 LNK1181", R"(\b(cudart|cublas|cuda|curand|cusparse|cufft)\.lib\b)",
                    "LINK : fatal error LNK1181: cannot open input file 'cudart.lib'"}};
  rule.example.file = "setup.py";
  rule.example.before = R"(
import os
folder = os.path.join(cuda_home, "lib64")
)";
  rule.example.after = R"(
import os
folder = os.path.join(cuda_home, ("lib/x64" if os.name == "nt" else "lib64"))
)";
  rule.on_build_file = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
