#include <algorithm>
#include <map>
#include <set>

#include "check/facts/facts.hpp"
#include "check/facts/syntax.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

// WIN32_LEAN_AND_MEAN keeps these out.
constexpr std::string_view kRpcMacros = "small interface hyper";
constexpr std::string_view kWindowsMacros =
    "near far pascal IN OUT OPTIONAL ERROR DELETE CONST IGNORE ABSOLUTE "
    "RELATIVE TRANSPARENT OPAQUE DIFFERENCE NO_ERROR";
// <cuport/undef_windows.hpp> takes back all but these.
constexpr std::string_view kLastingMacros = "pascal IGNORE NO_ERROR";
// windows.h declares these, so an earlier macro of the same name breaks it. They are those of its
// names that programs commonly choose.
constexpr std::string_view kDeclaredNames =
    "BOOL BOOLEAN BYTE CHAR UCHAR WCHAR SHORT USHORT INT UINT LONG ULONG LONGLONG ULONGLONG WORD "
    "DWORD FLOAT INT8 INT16 INT32 INT64 UINT8 UINT16 UINT32 UINT64 SIZE SIZE_T POINT POINTS RECT "
    "MSG INPUT HANDLE FIXED PATTERN BITMAP ATOM CONTEXT COORD GUID X Y";
// WIN32_LEAN_AND_MEAN keeps out the headers that declare these.
constexpr std::string_view kDeclaredByOle =
    "DOUBLE BLOB DATE DECIMAL VARIANT CY UUID SOCKET CURRENCY CC_CDECL CC_FASTCALL CC_MAX "
    "CC_PASCAL "
    "CC_STDCALL CC_SYSCALL FUNC_STATIC FUNC_VIRTUAL LOCK_EXCLUSIVE LOCK_WRITE VAR_CONST VAR_STATIC "
    "VT_ARRAY VT_BOOL VT_EMPTY VT_ERROR VT_INT VT_NULL VT_PTR VT_UINT VT_UNKNOWN VT_VECTOR VT_VOID";
constexpr std::string_view kHeadersWithWindowsH =
    "windows.h winsock2.h winsock.h ws2tcpip.h d3d9.h d3d11.h d3d12.h gl/gl.h gl/glut.h "
    "cuda_gl_interop.h cuda_d3d11_interop.h nvtx3/nvtoolsext.h";

/// The declaration of the parameter or local variable that this token names, or Token::kNone.
int local_declaration(const SourceFile& file, int use) {
  const Tokens& code = file.code;
  const Declaration* function = function_around(file, use);
  if (function == nullptr || use <= function->open || code[use - 1].in(". -> ::"))
    return Token::kNone;
  const TokenRange scope = {function->open, extent_of(code, *function).end};
  int first = code.find(code[use].text, scope);
  while (code[first - 1].in(". -> ::")) first = code.find(code[use].text, {first + 1, scope.end});
  int type = first - 1;
  while (code[type].in("* & &&")) --type;
  const bool is_parameter = code[first].parent == function->open;
  const bool follows_a_type = code[type].is_word() ? !code[type].in("return else case") &&
                                                         (is_parameter || type == first - 1 ||
                                                          code[type - 1].in("; { } const"))
                                                   : code[type] == ">" && is_parameter;
  const bool follows_another = code[first - 1] == "," && code[code[first].parent] == "{" &&
                               code[first + 1].in("= ;") &&
                               code[code.statement_start(first) + 1].is_word();
  const bool is_taken = code.has(text("{}_", code[use].text), scope);
  return (follows_a_type || follows_another) && code[first + 1].in(", ) = ; [ ( { :") && !is_taken
             ? first
             : Token::kNone;
}

void rename_if_local(Finding& finding, const Tokens& tokens, int i) {
  const SourceFile& file = *finding.place.file;
  const int declaration = &tokens == &file.code ? local_declaration(file, i) : Token::kNone;
  // A macro could bind the old name to something else.
  const auto has_it = [&](const Directive& directive) {
    return directive.tokens.has(tokens[i].text);
  };
  if (declaration == Token::kNone ||
      std::any_of(file.directives.begin(), file.directives.end(), has_it))
    return;
  finding.edits = {inserting(tokens[i].end(), "_")};
  finding.group = {&file, tokens[declaration].begin};
}

bool is_set(const Facts& facts, const SourceFile& file, std::string_view macro) {
  return facts.defines(file, macro) || facts.has_flag(file, macro);
}

/// Whether the project defines the macro where windows.h does not, and so means Windows's own.
bool is_wanted(const Project& project, const SourceFile& file, std::string_view name) {
  const std::vector<Project::Macro> macros = project.macros(file, name);
  return std::any_of(macros.begin(), macros.end(), [name](const Project::Macro& macro) {
    const Directive* before =
        macro.define == macro.file->directives.data() ? macro.define : macro.define - 1;
    return !macro.file->reach_at(macro.define->begin).on_windows ||
           (before->opens_conditional() && before->tokens.has(name));
  });
}

/// A macro that gives the name another, as `#define MSG WindowsMSG` does, may be meant to.
bool breaks_a_declaration(const Directive& define) {
  const Tokens& value = define.tokens;
  return !define.takes_arguments && (value.size() != 1 || !value[0].is_word() ||
                                     value[0].in("bool char short int long unsigned float double"));
}

/// Follows the directives of a translation unit as far as its first windows.h.
struct Prelude {
  /// The macros, defined at that point, whose names windows.h declares.
  std::map<std::string_view, Place> macros;
  bool has_windows_h = false;
  std::set<const SourceFile*> entered;

  void enter(const Project& project, const SourceFile& file) {
    if (!entered.insert(&file).second) return;
    auto inclusion = file.includes.begin();
    for (const Directive& directive : file.directives) {
      const bool is_read = directive.reach.on_windows;
      for (; inclusion != file.includes.end() && inclusion->directive == &directive; ++inclusion) {
        if (is_read) enter(project, *inclusion->file);
      }
      if (has_windows_h) return;
      if (!is_read) continue;
      const Token& name = directive.macro;
      if ((name.in(kDeclaredNames) || name.in(kDeclaredByOle)) && breaks_a_declaration(directive))
        macros[name.text] = {&file, name.begin};
      if (directive.name == "undef") macros.erase(directive.tokens[0].text);
      for (const HeaderName& header : project.headers_named(file, directive))
        has_windows_h = has_windows_h || is_one_of(lower_case(header.name), kHeadersWithWindowsH);
    }
  }
};

void check_earlier_macros(Context& context, const SourceFile& unit) {
  const Facts& facts = context.facts;
  Prelude prelude;
  prelude.enter(facts.project(), unit);
  for (const auto& [name, place] : prelude.macros) {
    const bool is_oles = is_one_of(name, kDeclaredByOle);
    if (!prelude.has_windows_h || (is_oles && is_set(facts, unit, "WIN32_LEAN_AND_MEAN"))) continue;
    Finding& finding = context.report(
        place, text("this macro renames the `{}` that windows.h declares after it", name));
    finding.advice = "Rename it, or define it after windows.h.";
    finding.is_cured_by_dropin = is_oles;
  }
}

void check(Context& context, const SourceFile& file) {
  const Facts& facts = context.facts;
  if (!facts.includes(file, kHeadersWithWindowsH)) return;
  const bool has_undef_windows = facts.includes(file, "cuport/undef_windows.hpp");
  if (file.includers.empty()) check_earlier_macros(context, file);
  const auto report = [&](const Tokens& tokens, int i, bool is_cured, bool is_sure) {
    const Token& token = tokens[i];
    const bool lasts = token.in(kLastingMacros);
    if (facts.undefines(file, token.text) || (has_undef_windows && !lasts)) return;
    Finding& finding = context.report(
        {&file, token.begin}, text("`{}` is a macro once windows.h is included{}", token.text,
                                   is_sure ? "" : ", unless nvcc compiles this file"));
    finding.is_cured_by_dropin = is_cured;
    if (lasts) finding.advice = "Rename it, or #undef it after windows.h.";
    if (!is_sure) finding.severity = Severity::warning;
    if (!is_cured) rename_if_local(finding, tokens, i);
  };
  file.for_each("min max", [&](const Tokens& tokens, int i) {
    const Token& before = tokens[i - 1];
    const bool is_plain_call = !before.in(":: . ->") && (!before.is_word() || before == "return");
    if (tokens[i + 1] != "(" || is_plain_call || is_set(facts, file, "NOMINMAX")) return;
    // nvcc defines NOMINMAX itself.
    const Languages languages = facts.languages(file);
    report(tokens, i, facts.dropin_supplies(file, tokens[i].text), languages.c || languages.cpp);
  });
  file.for_each(kRpcMacros, [&](const Tokens& tokens, int i) {
    if (is_set(facts, file, "WIN32_LEAN_AND_MEAN") ||
        is_wanted(facts.project(), file, tokens[i].text))
      return;
    report(tokens, i, facts.dropin_supplies(file, tokens[i].text), true);
  });
  file.for_each(kWindowsMacros, [&](const Tokens& tokens, int i) {
    const Place place = {&file, tokens[i].begin};
    // With no library about, a declaration that is not the project's on Windows is one for Linux.
    // None of these macros stands for a function.
    const bool is_supplied_on_linux = !tokens[i - 1].in(":: . ->") && tokens[i + 1] != "(" &&
                                      facts.sight().has(place, Sight::kValid) &&
                                      !facts.sight().has(place, Sight::kOwn) &&
                                      !facts.includes_a_library(file);
    if (tokens[tokens[i].parent - 1] != "LOG" && !is_supplied_on_linux &&
        !is_wanted(facts.project(), file, tokens[i].text))
      report(tokens, i, false, true);
  });
}

Rule describe() {
  Rule rule;
  rule.name = "windows-macro";
  rule.summary = "A name that windows.h defines as a macro";
  rule.why =
      "Once windows.h is included, `min`, `max`, `small`, `near`, `ERROR` and others are macros. "
      "The drop-in keeps out `min`, `max`, `small`, `interface` and `hyper`. `--fix` adds `_` to "
      "the name of a parameter or a local variable. A macro that the project supplies where "
      "windows.h does not is taken to be wanted. The clash also goes the other way: a project's "
      "`#define SIZE 64` or `#define CC_PASCAL 600` breaks a windows.h that follows it.";
  rule.advice = "Rename it, or include <cuport/undef_windows.hpp> after windows.h.";
  rule.symptoms = {
      {"C4003", R"(\b(min|max)\b)",
       "a.cpp(5): warning C4003: not enough arguments for function-like macro invocation 'max'"},
      {"C2589", R"(\(.*::)", "a.cpp(5): error C2589: '(': illegal token on right side of '::'",
       true},
      {"", R"(invalid combination of type specifiers\n.*\b(small|char)\b)",
       "k.cu(4): error: invalid combination of type specifiers\n  bool small;", true}};
  rule.example.file = "a.cpp";
  rule.example.before = R"(
#ifdef _WIN32
#include <windows.h>
#endif
float depth(float near, float far) { return far - near; }
)";
  rule.example.after = R"(
#ifdef _WIN32
#include <windows.h>
#endif
float depth(float near_, float far_) { return far_ - near_; }
)";
  rule.on_source = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
