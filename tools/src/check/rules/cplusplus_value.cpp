#include <cstdlib>

#include "check/facts/facts.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

constexpr long kCplusplusOfMsvc = 199711;

/// Whether a branch of the conditional that `test` belongs to has an #error.
bool guards_an_error(const SourceFile& file, const Directive& test) {
  const Directive* const end = file.directives.data() + file.directives.size();
  for (const Directive* next = &test + 1; next != end; ++next) {
    if (next->name == "endif" && next->depth <= test.depth) break;
    if (next->name == "error") return true;
  }
  return false;
}

void check_test(Context& context, const SourceFile& file, const Directive& test) {
  const Tokens& tokens = test.tokens;
  const int macro = tokens.find("__cplusplus", {0, tokens.size()});
  if (macro == Token::kNone || tokens.has("_MSC_VER")) return;
  for (int i = macro; i < tokens.size(); ++i) {
    if (tokens[i] != "__cplusplus" || !tokens[i + 1].in("> >= < <= == !=")) continue;
    const long version = std::strtol(std::string(tokens[i + 2].text).c_str(), nullptr, 10);
    if (version < kCplusplusOfMsvc || (version == kCplusplusOfMsvc && tokens[i + 1].in(">= <")))
      continue;
    Finding& finding = context.report(
        {&file, tokens[i].begin},
        "MSVC leaves `__cplusplus` at 199711L in every language mode, so this test misleads");
    finding.is_cured_by_dropin = context.facts.dropin_has_flag("/Zc:__cplusplus");
    if (!guards_an_error(file, test)) finding.severity = Severity::warning;
  }
}

void check(Context& context, const SourceFile& file) {
  if (context.facts.has_flag(file, "Zc:__cplusplus") || contains(file.text, "_MSVC_LANG")) return;
  for (const Directive& directive : file.directives) {
    if (is_one_of(directive.name, "if elif")) check_test(context, file, directive);
  }
}

Rule describe() {
  Rule rule;
  rule.name = "cplusplus-value";
  rule.summary = "A test of __cplusplus, which MSVC leaves at 199711L";
  rule.why =
      "MSVC reports C++98 in every language mode, so the test takes the branch for old compilers."
      " The drop-in passes `/Zc:__cplusplus`. Where no branch has an `#error`, it is a warning.";
  rule.advice = "Pass /Zc:__cplusplus.";
  rule.symptoms = {{"C1189", R"([Cc]\+\+ ?(?:11|0x)|__cplusplus)",
                    "a.cpp(2): fatal error C1189: #error:  C++11 is needed", true}};
  rule.example.file = "a.cpp";
  rule.example.before = R"(
#if __cplusplus < 201103L
#error C++11 is needed
#endif
)";
  rule.example.after = R"(
#if __cplusplus < 201103L && !defined(_MSVC_LANG)
#error C++11 is needed
#endif
)";
  rule.on_source = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
