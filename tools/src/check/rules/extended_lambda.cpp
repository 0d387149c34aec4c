#include <algorithm>

#include "check/clang/node.hpp"
#include "check/facts/facts.hpp"
#include "check/facts/syntax.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

bool is_in_if_constexpr(const Tokens& code, int index) {
  for (int open = code[index].parent; open != Token::kNone; open = code[open].parent) {
    // From the braces of an `else`, or of an `else if`, back to those of the first `if`.
    for (int block = open; code[block] == "{";) {
      int before = block - 1;
      if (code[before] == ")") {
        before = code[before].partner - 1;
        if (code[before] == "constexpr") return true;
        --before;
      }
      if (code[before] != "else" || code[before - 1] != "}") break;
      block = code[before - 1].partner;
    }
  }
  return false;
}

void check_linkage(Context& context, const SourceFile& file, const Declaration& function) {
  const Tokens& code = file.code;
  const int keyword = code.find("static", function.head);
  if (function.is_member || keyword == Token::kNone) return;
  const Token& name = code[function.name];
  Finding& finding = context.report(
      file, code[keyword],
      text("on Windows `{}` cannot be static, since it has a __device__ lambda", name.text));
  finding.advice = "Move it into an unnamed namespace, without `static`.";
  const auto has_the_name = [&](const Declaration& other) { return code[other.name] == name.text; };
  if (std::count_if(file.declarations.begin(), file.declarations.end(), has_the_name) > 1 ||
      function.is_extern_c)
    return;
  const TokenRange whole = extent_of(code, function);
  const std::string newline = file.newline(name.begin);
  finding.suggestion = {inserting(code[whole.begin].begin, "namespace {" + newline),
                        {code[keyword].begin, code[keyword + 1].begin, ""},
                        inserting(code[whole.end - 1].end(), newline + "}  /* namespace */")};
}

void check(Context& context, const Visit& visit) {
  if (visit.node.kind() != CXCursor_LambdaExpr || !visit.on_device) return;
  const auto is_on_device = [](const Node& node) { return node.is_device_function(); };
  const Place place = visit.node.shown_begin();
  if (!place || std::any_of(visit.ancestors.begin(), visit.ancestors.end(), is_on_device)) return;
  const SourceFile& file = *place.file;
  const Tokens& code = file.code;
  const int index = code.index_at(place.offset);
  const Declaration* function = function_around(file, index);
  if (function == nullptr || !context.facts.languages(file).cuda) return;
  check_linkage(context, file, *function);
  // A lambda inside a __device__ lambda is an ordinary one.
  const std::string head = lower_case(code.spell({index, code.find("{", {index, code.size()})}));
  if ((contains(head, "device") || contains(head, "_lambda")) && is_in_if_constexpr(code, index))
    context.report(place, "on Windows a __device__ lambda cannot be in a branch of `if constexpr`");
}

Rule describe() {
  Rule rule;
  rule.name = "extended-lambda";
  rule.summary = "A __device__ lambda where nvcc refuses one on Windows";
  rule.why =
      "With MSVC, a `__device__` lambda in host code cannot be in a `static` function, or in a "
      "branch of `if constexpr`. nvcc takes such a function in an unnamed namespace, which is "
      "suggested.";
  rule.advice = "Move the branch into a function template of its own, or use a functor.";
  rule.symptoms = {
      {"", "enclosing parent function .* cannot have internal or no linkage",
       R"(k.cu(3): error: On Windows, the enclosing parent function ("s") for an extended __device__ lambda cannot have internal or no linkage)"},
      {"", "extended lambda cannot be defined inside",
       "k.cu(4): error: For this host platform/dialect, an extended lambda cannot be defined "
       "inside the 'if' or 'else' block"}};
  rule.example.file = "a.cu";
  rule.example.before = R"(
template <class F> __global__ void run(F f) { f(); }
static void clear(int* p) { run<<<1, 1>>>([=] __device__() { *p = 0; }); }
)";
  rule.example.after = R"(
template <class F> __global__ void run(F f) { f(); }
namespace {
void clear(int* p) { run<<<1, 1>>>([=] __device__() { *p = 0; }); }
}  /* namespace */
)";
  rule.on_node = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
