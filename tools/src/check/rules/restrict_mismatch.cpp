#include <algorithm>
#include <map>

#include "check/facts/facts.hpp"
#include "check/facts/signature.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

struct Function {
  const SourceFile* file;
  const Declaration* declaration;
};

/// The `__restrict__` that qualifies the parameter itself, or Token::kNone.
int own_restrict(const Tokens& code, TokenRange parameter) {
  const int found = code.find(kRestrictWords, parameter);
  return found != Token::kNone && !code.has("*", {found, parameter.end}) ? found : Token::kNone;
}

/// `open` begins the parameters of a declaration or an explicit instantiation.
void compare_restrict(Context& context, const SourceFile& file, const Tokens& code,
                      const Token& name, int open, const Function& definition) {
  const Tokens& other = definition.file->code;
  const std::vector<TokenRange> ours = code.arguments(open);
  const std::vector<TokenRange> theirs = other.arguments(definition.declaration->open);
  std::vector<Edit> edits;
  bool differs = false;
  for (std::size_t i = 0; i < std::min(ours.size(), theirs.size()); ++i) {
    const int has = own_restrict(code, ours[i]);
    const int wants = own_restrict(other, theirs[i]);
    if ((has == Token::kNone) == (wants == Token::kNone)) continue;
    differs = true;
    int star = ours[i].end - 1;
    while (star >= ours[i].begin && code[star] != "*") --star;
    if (has != Token::kNone) {
      edits.push_back({code[has].begin, code[has + 1].begin, ""});
    } else if (star >= ours[i].begin) {
      // This spelling needs no CUDA header.
      const bool is_tight = code[star + 1].begin == code[star].end() && code[star + 1].is_word();
      edits.push_back(
          {code[star].end(), code[star].end(), is_tight ? "__restrict " : " __restrict"});
    }
  }
  if (!differs) return;
  context
      .report(
          {&file, name.begin},
          text("`{}` differs from its definition in __restrict__, which is part of the symbol's "
               "name with MSVC",
               name.text))
      .edits = edits;
}

using Templates = std::multimap<std::string_view, Function>;

/// `template void f<2>(...);`, which is often in a macro.
void check_instantiations(Context& context, const SourceFile& file, const Templates& templates) {
  file.for_each("template", [&](const Tokens& tokens, int i) {
    if (tokens[i + 1].in("< class struct") || tokens[i - 1].in(". -> ::")) return;
    int open = tokens.find("( ;", {i, tokens.size()});
    while (tokens[open] == "(" && starts_with(tokens[open - 1].text, "__"))
      open = tokens.find("( ;", {tokens.next(open), tokens.size()});
    if (tokens[open] != "(") return;
    const Token& name =
        tokens[(tokens[open - 1].in("> >>") ? tokens.angle_open_of(open - 1) : open) - 1];
    std::vector<const Function*> matches;
    for (auto [one, end] = templates.equal_range(name.text); one != end; ++one) {
      const Function& function = one->second;
      if (function.file->code.arguments(function.declaration->open).size() ==
              tokens.arguments(open).size() &&
          context.facts.project().neighbours(file).count(function.file) != 0)
        matches.push_back(&function);
    }
    if (matches.size() == 1) compare_restrict(context, file, tokens, name, open, *matches[0]);
  });
}

/// The same for declarations that differ only in what is no part of the function's type.
std::string key_of(const Tokens& code, const Declaration& declaration) {
  std::string key = declaration.scope;
  for (const std::string_view word : signature(code, declaration)) {
    if ((word == "," || word == ")") && ends_with(key, "* const ")) key.erase(key.rfind("const"));
    key += text("{} ", word);
  }
  return key;
}

void check(Context& context) {
  Templates templates;
  std::map<std::string, std::vector<Function>> by_signature;
  for (const SourceFile* file : context.facts.project().sources()) {
    const Languages languages = context.facts.languages(*file);
    for (const Declaration& declaration : file->declarations) {
      if (declaration.open == Token::kNone || declaration.is_member) continue;
      // Only C++ names that other files link to have their types in them.
      if (declaration.is_extern_c || !(languages.cpp || languages.cuda) ||
          file->code.has("static inline __forceinline__", declaration.head)) {
        continue;
      }
      if (file->code[declaration.head.begin] == "template") {
        if (file->code[declaration.head.begin + 1] != "<") continue;
        if (declaration.has_body)
          templates.emplace(file->code[declaration.name].text, Function{file, &declaration});
      }
      by_signature[key_of(file->code, declaration)].push_back({file, &declaration});
    }
  }
  for (const SourceFile* file : context.facts.project().sources())
    check_instantiations(context, *file, templates);
  for (const auto& [key, functions] : by_signature) {
    const auto has_body = [](const Function& function) { return function.declaration->has_body; };
    if (std::count_if(functions.begin(), functions.end(), has_body) != 1) continue;
    const Function& definition = *std::find_if(functions.begin(), functions.end(), has_body);
    for (const Function& function : functions) {
      const Tokens& code = function.file->code;
      if (!has_body(function))
        compare_restrict(context, *function.file, code, code[function.declaration->name],
                         function.declaration->open, definition);
    }
  }
}

Rule describe() {
  Rule rule;
  rule.name = "restrict-mismatch";
  rule.summary = "A declaration and definition that differ in __restrict__";
  rule.why =
      "MSVC puts `__restrict` into a function's symbol, so callers that see the declaration do "
      "not link. An explicit instantiation must agree with its template too. `--fix` makes the "
      "declaration or the instantiation match.";
  rule.advice = "Write __restrict__ on the same parameters in both.";
  rule.symptoms = {
      {"LNK2001 LNK2019", R"(\* ?__restrict\b)",
       R"x(a.obj : error LNK2019: unresolved external symbol "int first(int * __restrict)")x"}};
  rule.example.file = "a.cpp";
  rule.example.before = R"(
int first(int* p);
int first(int* __restrict p) { return *p; }
)";
  rule.example.after = R"(
int first(int* __restrict p);
int first(int* __restrict p) { return *p; }
)";
  rule.on_project = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
