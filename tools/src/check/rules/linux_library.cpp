#include <algorithm>

#include "check/build/build_file.hpp"
#include "check/build/cmake_targets.hpp"
#include "check/rules/rule.hpp"
#include "dropin/translation.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

/// Whether the string ends as "libx.so" or "libx.so.1" does.
bool names_a_shared_object(const std::string& string) {
  const std::size_t at = string.rfind(".so");
  return at != std::string::npos &&
         string.find_first_not_of(".0123456789*", at + 3) == std::string::npos;
}

void check_python(Context& context, const SourceFile& file) {
  const std::vector<build::Mention>& strings = build::values_in(context.facts, file);
  // A script that knows Windows's names chooses among them somehow.
  const auto names_a_dll = [](const build::Mention& string) {
    return contains_any(lower_case(string.text), ".dll .pyd");
  };
  if (!contains(file.text, ".so") || std::any_of(strings.begin(), strings.end(), names_a_dll))
    return;
  for (const build::Mention& string : strings) {
    if ((string.uses & build::kLoader) == 0 || string.is_guarded ||
        !names_a_shared_object(string.text))
      continue;
    context
        .report({&file, string.begin},
                "this loads a library by its Linux name, and on Windows it is a .dll")
        .advice =
        "Choose the name by sys.platform: libkernels.so is kernels.dll, and libcudart.so.12 is "
        "cudart64_12.dll.";
  }
}

void check(Context& context, const SourceFile& file) {
  if (file.kind == FileKind::python) return check_python(context, file);
  if (build::has_adopted_dropin(context.facts, file)) return;
  for (const build::Mention& word : build::values_in(context.facts, file)) {
    const std::string name = word.text.substr(starts_with(word.text, "-l") ? 2 : 0);
    if ((word.uses & build::kLibraries) == 0 || !dropin::is_built_in(name) ||
        context.facts.targets().find(word.text).is_defined)
      continue;
    Finding& finding =
        context.report({&file, word.begin}, text("Windows has no library `{}`", name));
    finding.is_cured_by_dropin = true;
    // link only warns of an option that it does not know.
    if (name != word.text) finding.severity = Severity::warning;
  }
}

Rule describe() {
  Rule rule;
  rule.name = "linux-library";
  rule.summary = "A library, linked by CMake or loaded by Python, that Windows does not have";
  rule.why =
      "`m`, `dl`, `rt` and `pthread` are parts of the C runtime there, or are absent, and link "
      "stops at the missing file. The drop-in, which `cuport port` adopts, leaves them out on "
      "Windows. `gcc-flag` covers those of a setup.py. Python that gives ctypes, cffi or PyTorch a "
      "name ending in `.so` is reported too, unless the file also has a name for Windows; the "
      "drop-in does not cure that.";
  rule.advice = "Name it only under if(NOT WIN32).";
  rule.symptoms = {{"LNK1104 LNK1181", R"(\b(m|dl|rt|pthread|gomp|stdc\+\+|stdc\+\+fs)\.lib\b)",
                    "LINK : fatal error LNK1181: cannot open input file 'm.lib'"}};
  rule.example.file = "CMakeLists.txt";
  rule.example.before = R"(
target_link_libraries(x PRIVATE m)
)";
  rule.example.after = R"(
target_link_libraries(x PRIVATE $<$<NOT:$<PLATFORM_ID:Windows>>:m>)
)";
  rule.on_build_file = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
