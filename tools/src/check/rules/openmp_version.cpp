#include "check/facts/facts.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

void check_pragma(Context& context, const SourceFile& file, const Directive& pragma) {
  const Tokens& tokens = pragma.tokens;
  const Tokens& code = file.code;
  std::string feature;
  for (int i = 1; i < tokens.size(); i = tokens.next(i)) {
    if (tokens[i].in("task taskwait taskloop taskgroup simd target teams"))
      feature = tokens[i].text;
    if (tokens[i] == "atomic" && tokens[i + 1].in("read write update capture")) {
      feature = tokens.spell({i, i + 2});
    }
    if (tokens[i] == "reduction" && tokens[i + 2].in("min max")) feature = "min and max reductions";
  }
  const int loop = pragma.next_code;
  const int index_name = code.find("= : ;", {loop, code.size()});
  if (tokens.has("for") && code[loop] == "for" &&
      code.has("unsigned size_t uint uint32_t uint64_t", {loop, index_name})) {
    feature = "unsigned loop indices";
  }
  if (feature.empty()) return;
  context
      .report({&file, pragma.begin}, text("MSVC's /openmp is OpenMP 2.0, which has no {}", feature))
      .is_cured_by_dropin =
      context.facts.dropin_has_flag("/openmp:llvm") && !is_one_of(feature, "simd target teams");
}

void check(Context& context, const SourceFile& file) {
  if (context.facts.has_flag("openmp:llvm") || context.facts.has_flag("openmp:experimental"))
    return;
  for (const Directive& directive : file.directives) {
    if (directive.name == "pragma" && directive.tokens[0] == "omp")
      check_pragma(context, file, directive);
  }
}

Rule describe() {
  Rule rule;
  rule.name = "openmp-version";
  rule.summary = "OpenMP beyond the 2.0 that MSVC's /openmp has";
  rule.why =
      "`/openmp` has no tasks, no `simd`, no min or max reductions and no unsigned loop indices. "
      "`/openmp:llvm` has most of them.";
  rule.advice = "Pass /openmp:llvm, or keep to OpenMP 2.0.";
  rule.symptoms = {{"C3001 C3005 C3016 C3017 C3036 C7660", "",
                    "a.cpp(3): error C3016: 'i': index variable in OpenMP 'for' statement must "
                    "have signed integral type"}};
  rule.example.file = "a.cpp";
  rule.example.before = R"(
void clear(int* p) {
#pragma omp parallel for
  for (unsigned i = 0; i < 64; ++i) p[i] = 0;
}
)";
  rule.example.after = R"(
void clear(int* p) {
#pragma omp parallel for
  for (int i = 0; i < 64; ++i) p[i] = 0;
}
)";
  rule.on_source = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
