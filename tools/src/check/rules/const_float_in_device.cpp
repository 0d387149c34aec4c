#include "check/clang/node.hpp"
#include "check/facts/facts.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

/// The tokens of a variable's declaration that come before its name.
struct Specifiers {
  const Tokens& tokens;
  TokenRange range;

  explicit Specifiers(const Place& name) : tokens(name.file->tokens_at(name.offset)) {
    range.end = tokens.index_at(name.offset);
    range.begin = tokens.statement_start(range.end);
  }
  bool has(std::string_view words) const { return tokens.has(words, range); }
};

/// Whether the rest of the declaration is arithmetic on literals, and so a constant expression.
bool has_literal_initializers(const Specifiers& specifiers) {
  const Tokens& tokens = specifiers.tokens;
  const int first = specifiers.range.begin;
  int i = tokens.find("= {", {first, tokens.size()});
  for (; i >= 0 && i < tokens.size() && tokens[i] != ";"; ++i) {
    const Token& token = tokens[i];
    const bool is_declarator = tokens[i - 1] == "," && tokens[i + 1] == "=";
    const bool is_constant = starts_with(token.text, "M_") || starts_with(token.text, "FLT_") ||
                             starts_with(token.text, "DBL_") ||
                             token.in("float double static_cast");
    if (token.is_word() && !is_declarator && !is_constant) return false;
    if (token == "/" && tokens[i + 1].in("0 0. 0.f 0.0 0.0f")) return false;
  }
  return tokens[i] == ";";
}

void check(Context& context, const Visit& visit) {
  if (!visit.on_device || visit.node.kind() != CXCursor_DeclRefExpr) return;
  const Node variable = visit.node.referenced();
  if (variable.kind() != CXCursor_VarDecl || !variable.place()) return;
  const CXType type = libclang().getCanonicalType(variable.type());
  const Node parent = variable.parent();
  if ((type.kind != CXType_Float && type.kind != CXType_Double) || parent.is_function() ||
      libclang().isConstQualifiedType(type) == 0 || variable.has_child(CXCursor_CUDADeviceAttr) ||
      variable.has_child(CXCursor_CUDAConstantAttr)) {
    return;
  }
  const Specifiers specifiers(variable.place());
  const int keyword = specifiers.tokens.find("const", specifiers.range);
  if (specifiers.has("constexpr") || keyword == Token::kNone) return;
  Finding& finding = context.report(
      variable.place(),
      text("device code reads `{}`, a {} that is \"undefined in device code\" with MSVC",
           variable.name(), spelling_of(type)));
  const bool is_member =
      parent.kind() == CXCursor_StructDecl || parent.kind() == CXCursor_ClassDecl;
  if (is_member || specifiers.has("extern :: *") || !has_literal_initializers(specifiers)) return;
  if (context.facts.languages(*variable.place().file).c)
    return finding.withhold("C includes this file");
  const Token& token = specifiers.tokens[keyword];
  finding.edits = {{token.begin, token.end(), "constexpr"}};
}

Rule describe() {
  Rule rule;
  rule.name = "const-float-in-device";
  rule.summary = "A file-scope const float read in device code";
  rule.why =
      "With MSVC as the host compiler, nvcc calls such a variable \"undefined in device code\". "
      "`--fix` makes it `constexpr` where its value is arithmetic on literals and no C file sees "
      "it.";
  rule.advice = "Make it constexpr, or __constant__.";
  rule.symptoms = {{"", R"x(identifier "(\S+)" is undefined in device code)x",
                    R"(k.cu(2): error: identifier "kGain" is undefined in device code)"}};
  rule.example.file = "a.cu";
  rule.example.before = R"(
const float kGain = 0.5f;
__global__ void k(float* x) { *x *= kGain; }
)";
  rule.example.after = R"(
constexpr float kGain = 0.5f;
__global__ void k(float* x) { *x *= kGain; }
)";
  rule.on_node = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
