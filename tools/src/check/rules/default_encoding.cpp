#include <algorithm>

#include "check/build/script.hpp"
#include "check/facts/syntax.hpp"
#include "check/rules/rule.hpp"
#include "os/files.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

/// A file that the call reads, and that has bytes beyond ASCII; else empty.
std::string file_beyond_ascii(const SourceFile& script, const build::Call& call) {
  std::vector<std::string> names = call.files;
  names.push_back(join(call.files, "/"));
  for (const std::string& name : names) {
    // An f-string may begin with the script's folder.
    const std::string path =
        folder_of(script.path) + "/" + name.substr(starts_with(name, "{}") ? 2 : 0);
    const std::string bytes = is_file(path) ? read_file(path) : "";
    if (std::any_of(bytes.begin(), bytes.end(), [](unsigned char byte) { return byte >= 0x80; }))
      return name_of(path);
  }
  return "";
}

void check(Context& context, const SourceFile& file) {
  for (const build::Call& call : build::script_of(file).calls) {
    const bool is_open = is_one_of(call.text, "open io.open");
    if ((!is_open && call.text != ".read_text") || !call.reach.is_shared() ||
        call.argument("*") != nullptr || call.argument("encoding", is_open ? 3 : 0) != nullptr)
      continue;
    const build::Argument* given = call.argument("mode", 1);
    const std::string mode = given != nullptr ? given->string : "r";
    if (!is_one_of(mode, "r rt w wt a r+ w+") || (is_open && call.arguments.empty()) ||
        contains(join(call.files, " "), "/proc/"))
      continue;
    const std::string name =
        file.describes_a_build && mode[0] == 'r' ? file_beyond_ascii(file, call) : "";
    Finding& finding = context.report(
        {&file, call.begin},
        text("on Windows this takes {} to be in the system's code page, not in UTF-8",
             name.empty() ? "the file" : text("{}, which is not plain ASCII,", name)));
    finding.is_optional = name.empty();
    // An argument may be in parentheses of its own, so the new one goes at the very end.
    const Offset last = call.arguments.empty() ? call.close : call.arguments.back().end;
    const std::string rest = file.slice(last, call.close);
    const bool needs_comma = !call.arguments.empty() && !contains(rest, ",");
    if (!contains(rest, "#"))
      finding.suggestion = {
          inserting(call.close, text(R"({}encoding="utf-8")", needs_comma ? ", " : ""))};
  }
}

Rule describe() {
  Rule rule;
  rule.name = "default-encoding";
  rule.severity = Severity::warning;
  rule.summary = "Python that opens text without naming its encoding";
  rule.why =
      "Before 3.15, Python on Windows reads text in the system's code page. A setup.py that reads "
      "a README with one character beyond ASCII then stops, or its text comes out wrong. That case "
      "is always reported. Every other use is reported only with `--enable default-encoding`.";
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
