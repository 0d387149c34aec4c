#include "check/facts/facts.hpp"
#include "check/facts/syntax.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

std::string every_name() {
  std::string names;
  for (const char* shape : {"1", "2", "3", "4", "4_16a", "4_32a"})
    names += text("long{0} ulong{0} make_long{0} make_ulong{0} ", shape);
  return names;
}

/// Where clang has resolved no name, whether the word stands as a type does, or is called.
bool reads_as_cudas(const Tokens& tokens, int i) {
  return (tokens[i + 1].is_word() || tokens[i + 1].in("* & > (") || tokens.size() == 1) &&
         declared_type(tokens, i).empty();
}

void check(Context& context, const SourceFile& file) {
  const Facts& facts = context.facts;
  if (!facts.languages(file).cuda &&
      !facts.includes(file, "cuda_runtime.h cuda_runtime_api.h vector_types.h vector_functions.h"))
    return;
  file.for_each(every_name(), [&](const Tokens& tokens, int i) {
    const Token& token = tokens[i];
    if (!facts.is_system_name(file, tokens, i) ||
        (!facts.sight().has({&file, token.begin}, Sight::kValid) && !reads_as_cudas(tokens, i)))
      return;
    std::string wide(token.text);
    wide.insert(wide.find("long"), "long");
    // A file that declares something for both types is listing CUDA's vectors.
    const Declaration* function = &tokens == &file.code ? function_around(file, i) : nullptr;
    const bool is_in_a_kernel = function != nullptr && tokens.has("__global__", function->head);
    if (!is_in_a_kernel && facts.mentions(file, wide)) return;
    context
        .report(file, token,
                text("`{}` has members of 32 bits on Windows and 64 on Linux", token.text))
        .advice = text("Write `{}` where 64 bits are meant.", wide);
  });
}

Rule describe() {
  Rule rule;
  rule.name = "long-vector";
  rule.severity = Severity::warning;
  rule.summary = "CUDA's long4, ulong2 and their kin, which are half as large on Windows";
  rule.why =
      "Their members are `long`. A kernel that moves 32 bytes at a time as a `ulong4` builds on "
      "Windows, and moves 16. Outside kernels, code that also names the `longlong` twin is taken "
      "to list both on purpose.";
  rule.advice = "Write longlong4 or ulonglong2 where 64 bits are meant.";
  rule.example.file = "a.cu";
  rule.example.before = R"(
__global__ void copy(const ulong2* from, ulong2* to) { *to = *from; }
)";
  rule.example.after = R"(
__global__ void copy(const ulonglong2* from, ulonglong2* to) { *to = *from; }
)";
  rule.on_source = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
