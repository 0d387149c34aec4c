#include <algorithm>

#include "check/build/lexer.hpp"
#include "check/build/python_calls.hpp"
#include "check/facts/facts.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

void check(Context& context, const SourceFile& file) {
  if (file.kind != FileKind::python || !is_well_formed(file) || !file.code.has("open read_text"))
    return;
  const build::PythonScript script(file);
  const Tokens& code = file.code;
  const std::vector<int>& opens = script.uses("open");
  const bool has_its_own = std::any_of(opens.begin(), opens.end(),
                                       [&](int use) { return code[use - 1].in("import def as"); });
  if (has_its_own) return;
  for (const int open : build::calls_of(script, "open read_text")) {
    const bool is_builtin = code[open - 1] == "open";
    if (is_builtin == (code[open - 2] == ".") || !script.statement_of(open).reach.is_shared() ||
        build::has_unseen_arguments(code, open) ||
        build::argument_of(code, open, "encoding", is_builtin ? 3 : 0))
      continue;
    const std::optional<TokenRange> mode = build::argument_of(code, open, "mode", 1);
    if (mode && (mode->size() != 1 ||
                 !is_one_of(script.literal(mode->begin).value_or("?"), "r rt w wt a r+ w+")))
      continue;
    if (is_builtin &&
        (code[open + 1] == ")" || contains(code.spell({open, code.next(open)}), "/proc/")))
      continue;
    Finding& finding = context.report(
        file, code[open - 1],
        "on Windows this takes the file to be in the system's code page, not in UTF-8");
    if (!file.describes_a_build) continue;
    constexpr const char* kArgument = R"(encoding="utf-8")";
    finding.edits = {is_builtin ? build::appending(file, open, kArgument)
                                : Edit{code[open].end(), code[open].end(), kArgument}};
  }
}

Rule describe() {
  Rule rule;
  rule.name = "default-encoding";
  rule.severity = Severity::warning;
  rule.summary = "Python that opens text without naming its encoding";
  rule.why =
      "Before 3.15, Python on Windows reads text in the system's code page. A setup.py that reads "
      "a "
      "README with one character beyond ASCII then stops, or other text comes out wrong. `--fix` "
      "edits "
      "build scripts only.";
  rule.advice = "Pass encoding=\"utf-8\", or set PYTHONUTF8=1.";
  rule.symptoms = {{"", R"(UnicodeDecodeError: '(?:charmap|gbk|cp\d+)' codec)",
                    "UnicodeDecodeError: 'charmap' codec can't decode byte 0x9d in position 310"}};
  rule.example.file = "setup.py";
  rule.example.before = R"(
description = open("README.md").read()
)";
  rule.example.after = R"(
description = open("README.md", encoding="utf-8").read()
)";
  rule.on_build_file = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
