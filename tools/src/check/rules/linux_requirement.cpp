#include <algorithm>

#include "check/build/shared_words.hpp"
#include "check/facts/facts.hpp"
#include "check/rules/rule.hpp"
#include "os/files.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

// PyPI has neither a wheel for Windows nor a source that builds there.
constexpr std::string_view kPackages =
    "triton uvloop nvidia-nccl-cu11 nvidia-nccl-cu12 nvidia-nccl-cu13 nvidia-nvshmem-cu12 "
    "nvidia-nvshmem-cu13 "
    "nvidia-cufile-cu12 cudf-cu12 cuml-cu12";

constexpr const char* kTritonAdvice =
    "Add `; sys_platform != 'win32'` to it, and require `triton-windows; sys_platform == 'win32'`, "
    "which is imported as triton.";

/// Whether the string is in a list such as install_requires or dependencies.
bool is_a_requirement(const Tokens& code, int string) {
  for (int open = code[string].parent; open != Token::kNone; open = code[open].parent) {
    const std::string name = lower_case(code.spell({std::max(open - 3, 0), open}));
    if (contains(name, "require") || contains(name, "dependencies") || contains(name, "deps"))
      return true;
  }
  return false;
}

/// Whether the string is in the `requires` of pyproject.toml's [build-system].
bool is_for_building(const SourceFile& file, int string) {
  const int list = file.code[string].parent;
  if (file.kind != FileKind::requirements || file.code[list - 2] != "requires") return false;
  const std::size_t table = file.text.rfind("\n[", file.code[list].begin) + 1;
  return contains(file.slice(table, file.line_end(table)), "[build-system]");
}

bool builds_a_cuda_extension(const Project& project, const SourceFile& pyproject) {
  const SourceFile* script = project.find(folder_of(pyproject.path) + "/setup.py");
  return script != nullptr && script->code.has("CUDAExtension");
}

void report_isolated_torch(Context& context, Place place) {
  Finding& finding = context.report(
      place, "pip's isolated build takes `torch` from PyPI, whose Windows wheel has no CUDA");
  finding.severity = Severity::warning;
  finding.advice =
      "Tell Windows's users to install PyTorch's CUDA wheel and pass --no-build-isolation, or ship "
      "a wheel.";
}

void check(Context& context, const SourceFile& file) {
  if (file.kind != FileKind::python && file.kind != FileKind::requirements) return;
  for (const build::SharedWord& word : build::shared_words(file)) {
    const std::string name = lower_case(word.text.substr(0, word.text.find_first_of("<>=!~[;@")));
    if (name != "torch" && !is_one_of(name, kPackages)) continue;
    const Token& token = file.code[word.token];
    const bool is_string = token.kind == Token::Kind::string;
    const std::string rest =
        file.slice(word.begin, is_string ? token.end() : file.line_end(word.begin));
    const bool is_first = is_string ? word.begin == token.begin + 1 : token.parent == word.token;
    if (!is_first || contains(rest, "platform") || contains(rest, "os_name") ||
        (file.kind == FileKind::python && !is_a_requirement(file.code, word.token)))
      continue;
    const Place place = {&file, word.begin};
    if (name != "torch") {
      Finding& finding = context.report(place, text("pip cannot install `{}` on Windows", name));
      if (name == "triton") finding.advice = kTritonAdvice;
    } else if (is_string && is_for_building(file, word.token) &&
               builds_a_cuda_extension(context.facts.project(), file)) {
      report_isolated_torch(context, place);
    }
  }
}

Rule describe() {
  Rule rule;
  rule.name = "linux-requirement";
  rule.summary = "A Python requirement that does not exist for Windows";
  rule.why =
      "pip stops before it builds anything. `--fix` leaves it, since the code that imports the "
      "package "
      "needs another way too. For Triton that is the package `triton-windows`. A CUDA extension "
      "that names `torch` in `[build-system]` draws a warning, since PyPI's PyTorch for Windows "
      "has no CUDA.";
  rule.advice =
      "Add `; sys_platform != 'win32'` to it. Then require triton-windows on Windows in place of "
      "triton, or make the import optional.";
  rule.symptoms = {
      {"",
       "(?:No matching distribution found for|satisfies the requirement)" + any_of_words(kPackages),
       "ERROR: No matching distribution found for triton"}};
  rule.example.file = "requirements.txt";
  rule.example.before = R"(
triton>=2.0
)";
  rule.example.after = R"(
triton>=2.0; sys_platform != "win32"
triton-windows; sys_platform == "win32"
)";
  rule.on_build_file = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
