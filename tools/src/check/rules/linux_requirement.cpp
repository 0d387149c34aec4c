#include "check/build/script.hpp"
#include "check/facts/facts.hpp"
#include "check/facts/syntax.hpp"
#include "check/rules/rule.hpp"
#include "front/pyproject.hpp"
#include "os/files.hpp"
#include "text.hpp"
#include "words.hpp"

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

std::string package_of(std::string_view requirement) {
  const std::string_view words = trimmed(requirement);
  return replaced(lower_case(words.substr(0, words.find_first_of("<>=!~[;@( "))), "_", "-");
}

bool asks_for_platform(std::string_view requirement) {
  return contains_any(after(requirement, ";"),
                      "sys_platform platform_system platform_machine os_name");
}

/// The edit that keeps the requirement, which is written at `begin`, from Windows. For Triton it
/// adds Windows's package as well, which needs a list or a file of lines.
std::vector<Edit> with_marker(const SourceFile& file, Offset begin, const std::string& requirement,
                              bool is_listed) {
  const Offset end = begin + requirement.size();
  const bool is_triton = package_of(requirement) == "triton";
  if (file.slice(begin, end) != requirement || contains_any(requirement, "; @ -- \\") ||
      (is_triton && !is_listed))
    return {};
  const bool is_a_line = ends_with(file.path, ".txt");
  const char own = is_a_line ? '\'' : file.text[end];
  const std::string windows = own == '"' ? "'win32'" : "\"win32\"";
  std::string added = "; sys_platform != " + windows;
  if (!is_a_line && (file.text[begin - 1] != own || file.text[end + 1] == own)) return {};
  if (is_triton) {
    added += text("{}triton-windows; sys_platform == {}",
                  is_a_line ? file.newline(end) : text("{0}, {0}", own), windows);
  }
  return {inserting(end, added)};
}

void check_requirement(Context& context, Place place, const std::string& requirement,
                       bool is_listed) {
  const std::string name = package_of(requirement);
  if (!is_one_of(name, kPackages) || asks_for_platform(requirement)) return;
  Finding& finding = context.report(place, text("pip cannot install `{}` on Windows", name));
  if (name == "triton") finding.advice = kTritonAdvice;
  finding.suggestion = with_marker(*place.file, place.offset, requirement, is_listed);
}

void report_isolated_torch(Context& context, Place place) {
  Finding& finding = context.report(
      place, "pip's isolated build takes `torch` from PyPI, whose Windows wheel has no CUDA");
  finding.severity = Severity::warning;
  finding.advice =
      "Tell Windows's users to install PyTorch's CUDA wheel and pass --no-build-isolation, or ship "
      "a wheel.";
}

void check_pyproject(Context& context, const SourceFile& file) {
  const SourceFile* setup = context.facts.project().find(folder_of(file.path) + "/setup.py");
  const bool needs_cuda =
      setup != nullptr && is_one_of("CUDAExtension", build::script_of(*setup).words);
  std::vector<Offset> lines = {file.mark_size()};
  while (lines.back() < file.text.size()) lines.push_back(file.next_line(lines.back()));
  for (const auto& [requirement, line, column, is_for_building] :
       front::read_pyproject(file.text).requirements) {
    Place place = {&file, lines.at(line - 1)};
    for (int i = 0; i < column; i += continues_a_character(file.text[place.offset]) ? 0 : 1)
      ++place.offset;
    check_requirement(context, place, requirement, true);
    if (needs_cuda && is_for_building && package_of(requirement) == "torch" &&
        !asks_for_platform(requirement))
      report_isolated_torch(context, place);
  }
}

void check(Context& context, const SourceFile& file) {
  for (const build::Mention& string : build::script_of(file).strings) {
    if ((string.uses & build::kRequirements) != 0)
      check_requirement(context, {&file, string.begin + 1}, string.text, string.is_listed);
  }
  if (file.kind != FileKind::requirements) return;
  if (!ends_with(file.path, ".txt")) return check_pyproject(context, file);
  const Tokens& code = file.code;
  for (int first = 0, end = 0; first < code.size(); first = end) {
    while (code[end].parent == first) ++end;
    check_requirement(context, {&file, code[first].begin},
                      file.slice(code[first].begin, code[end - 1].end()), true);
  }
}

Rule describe() {
  Rule rule;
  rule.name = "linux-requirement";
  rule.summary = "A Python requirement that does not exist for Windows";
  rule.why =
      "pip stops before it builds anything. The finding suggests a marker, but the code that "
      "imports the package needs another way too. For Triton that is the package `triton-windows`. "
      "A CUDA extension that names `torch` in `[build-system]` draws a warning, since PyPI's "
      "PyTorch for Windows has no CUDA.";
  rule.advice = "Add `; sys_platform != 'win32'` to it, and make the import optional.";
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
