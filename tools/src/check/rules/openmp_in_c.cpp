#include "check/facts/facts.hpp"
#include "check/facts/syntax.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

void check_loop(Context& context, const SourceFile& file, std::size_t pragma) {
  const Tokens& code = file.code;
  const std::vector<Directive>& all = file.directives;
  const int loop = all[pragma].next_code;
  const int equals = code.find("= ;", {loop, code.size()});
  const TokenRange type = {loop + 2, equals - 1};
  if (code[loop] != "for" || code[equals] != "=" || type.size() < 1) return;
  const Token& index = code[equals - 1];
  Finding& finding = context.report(
      file, index,
      text("in C, MSVC needs `{}` to be declared before an OpenMP loop (C3015)", index.text));

  // The declaration goes above the pragma, and above an #if that holds nothing else.
  const auto is_here = [&](std::size_t i) { return i < all.size() && all[i].next_code == loop; };
  const bool is_wrapped = is_here(pragma - 1) && all[pragma - 1].opens_conditional() &&
                          is_here(pragma + 1) && all[pragma + 1].name == "endif";
  const std::size_t first = is_wrapped ? pragma - 1 : pragma;
  if (is_here(first - 1) || is_here(is_wrapped ? pragma + 2 : pragma + 1) ||
      all[pragma].tokens.has("default") || code.has("register", type))
    return;
  const int end = end_of_statement(code, loop);
  const int block = code[loop].parent;
  // Braces keep it from meeting another of its name, and keep it inside an outer loop.
  const bool needs_braces =
      !code[loop - 1].in("{ ; }") || code.has(index.text, {end, code.close_of(block)}) ||
      code.has(index.text,
               {code[block].parent == Token::kNone ? scope_around(file, code, loop).begin : block,
                loop});
  const std::string indentation = indentation_at(file, code[loop].begin);
  const std::string newline = file.newline(index.begin);
  finding.edits = {inserting(file.line_start(all[first].begin),
                             text("{}{}{} {};{}", indentation, needs_braces ? "{ " : "",
                                  code.spell(type), index.text, newline)),
                   {code[type.begin].begin, index.begin, ""}};
  if (needs_braces) finding.edits.push_back(inserting(code[end - 1].end(), " }"));
}

void check(Context& context, const SourceFile& file) {
  if (file.kind != FileKind::c && (file.includers.empty() || !context.facts.languages(file).c))
    return;
  for (std::size_t i = 0; i < file.directives.size(); ++i) {
    const Directive& directive = file.directives[i];
    if (directive.name == "pragma" && directive.tokens[0] == "omp" && directive.tokens.has("for"))
      check_loop(context, file, i);
  }
}

Rule describe() {
  Rule rule;
  rule.name = "openmp-in-c";
  rule.summary = "An OpenMP loop in C that declares its index";
  rule.why =
      "With `/openmp`, MSVC's C compiler takes only `for (i = 0; ...)` (C3015). `--fix` declares "
      "the "
      "index before the loop; OpenMP still gives each thread its own.";
  rule.advice = "Declare the index before the #pragma.";
  rule.symptoms = {
      {"C3015", "",
       "a.c(3): error C3015: initialization in OpenMP 'for' statement has improper form"}};
  rule.example.file = "a.c";
  rule.example.before = R"(
void clear(float* x, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) x[i] = 0;
}
)";
  rule.example.after = R"(
void clear(float* x, int n) {
  int i;
#pragma omp parallel for
  for (i = 0; i < n; i++) x[i] = 0;
}
)";
  rule.on_source = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
