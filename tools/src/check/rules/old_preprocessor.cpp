#include "check/facts/facts.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

void check_forwarding(Context& context, const SourceFile& file, const Directive& define) {
  const Tokens& body = define.tokens;
  const auto report = [&](const Token& token, const std::string& message) {
    context.report({&file, token.begin}, message).is_cured_by_dropin =
        context.facts.dropin_has_flag("/Zc:preprocessor");
  };
  for (int i = 0; i < body.size(); ++i) {
    if (body[i] == "__VA_OPT__")
      report(body[i], "MSVC's traditional preprocessor has no __VA_OPT__");
    const int open = body[i].parent;
    if (body[i] != "__VA_ARGS__" || body[open] != "(" || !body[i - 1].in("( ,")) continue;
    // EXPAND(INNER(__VA_ARGS__)) is the usual cure.
    const bool is_rescanned =
        body[open - 2] == "(" && !context.facts.project().macros(file, body[open - 3].text).empty();
    std::size_t position = 0;
    for (const TokenRange& argument : body.arguments(open)) position += argument.end <= i;
    for (const Project::Macro& inner : context.facts.project().macros(file, body[open - 1].text)) {
      if (is_rescanned || position + 1 >= inner.define->parameters.size()) continue;
      report(body[i], text("MSVC's traditional preprocessor passes __VA_ARGS__ to `{}` as one "
                           "argument",
                           body[open - 1].text));
    }
  }
}

void check(Context& context, const SourceFile& file) {
  if (context.facts.has_flag(file, "Zc:preprocessor")) return;
  for (const Directive& directive : file.directives) {
    if (directive.is_variadic) check_forwarding(context, file, directive);
  }
}

Rule describe() {
  Rule rule;
  rule.name = "old-preprocessor";
  rule.summary = "A macro that MSVC's traditional preprocessor expands wrongly";
  rule.why =
      "By default MSVC hands `__VA_ARGS__` to another macro as a single argument, and has no "
      "`__VA_OPT__`. The drop-in passes `/Zc:preprocessor`.";
  rule.advice = "Pass /Zc:preprocessor.";
  rule.symptoms = {{"C1189", "traditional preprocessor|/Zc:preprocessor",
                    "a.h(9): fatal error C1189: #error:  Pass /Zc:preprocessor to cl.exe", true},
                   {"C2065 C3861", "__VA_OPT__",
                    "a.cpp(2): error C3861: '__VA_OPT__': identifier not found", true}};
  rule.example.file = "a.cpp";
  rule.example.before = R"(
#define ADD(a, b) a + b
#define FORWARD(...) ADD(__VA_ARGS__)
)";
  rule.example.after = R"(
#define ADD(a, b) a + b
#define EXPAND(x) x
#define FORWARD(...) EXPAND(ADD(__VA_ARGS__))
)";
  rule.on_source = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
