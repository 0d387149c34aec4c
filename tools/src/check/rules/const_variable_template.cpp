#include "check/facts/facts.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

/// The index after the `>` that closes the `<` at `open`.
int after_angles(const Tokens& code, int open, int end) {
  int depth = 0;
  for (int i = open; i < end; i = code.next(i)) {
    if (code[i] == "<") ++depth;
    if (code[i].in("> >> >>>")) depth -= static_cast<int>(code[i].text.size());
    if (depth <= 0) return i + 1;
  }
  return end;
}

void check_declaration(Context& context, const SourceFile& file, TokenRange head) {
  const Tokens& code = file.code;
  if (code[head.begin] != "template" || code[head.begin + 1] != "<") return;
  const Token* space = nullptr;
  const Token* name = nullptr;
  bool is_const = false;
  bool is_constexpr = false;
  for (int i = head.begin + 1; i < head.end && !code[i].in("= [");
       i = code[i] == "<" ? after_angles(code, i, head.end) : code.next(i)) {
    const Token& token = code[i];
    const bool opens_parameters = token == "(" && !code[i - 1].in("alignas __align__ decltype");
    if (opens_parameters || token.in("operator & &&")) return;
    if (token.in("__device__ __constant__")) space = &token;
    if (token.is_word()) name = &token;
    // The `const` of `const T*` is not the variable's own.
    is_const = token == "const" || (is_const && token != "*");
    is_constexpr = is_constexpr || token == "constexpr";
  }
  if (space == nullptr || (!is_const && !is_constexpr)) return;
  context.report(file, *name,
                 text("on Windows nvcc refuses `{}`, a `{}` variable template that is const",
                      name->text, space->text));
}

void check(Context& context, const SourceFile& file) {
  for (const Declaration& declaration : file.declarations)
    check_declaration(context, file, declaration.head);
}

Rule describe() {
  Rule rule;
  rule.name = "const-variable-template";
  rule.summary = "A __device__ or __constant__ variable template that is const";
  rule.why =
      "With MSVC as the host compiler, nvcc refuses every instance of one that is `const` or "
      "`constexpr`. Device code can read a `constexpr` number that has no `__device__`.";
  rule.advice = "Drop __device__ from a constexpr number; drop the const from anything else.";
  rule.symptoms = {{"", "variable template cannot have a const qualified type on Windows",
                    "k.cu(2): error: A __device__ variable template cannot have a const qualified "
                    "type on Windows"}};
  rule.example.file = "a.cu";
  rule.example.before = R"(
template <class T>
__device__ constexpr T kHalf = T(0.5);
__global__ void halve(float* x) { *x *= kHalf<float>; }
)";
  rule.example.after = R"(
template <class T>
constexpr T kHalf = T(0.5);
__global__ void halve(float* x) { *x *= kHalf<float>; }
)";
  rule.on_source = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
