#include "check/build/lexer.hpp"
#include "check/build/python_names.hpp"
#include "check/facts/facts.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

constexpr std::string_view kArrayPackages = "numpy cupy";

bool is_of_arrays(const std::string& path) {
  return is_one_of(path.substr(0, path.find('.')), kArrayPackages);
}

/// Whether the string is given to astype, or as a dtype to a function of NumPy's.
bool names_a_dtype(const build::PythonNames& names, const Tokens& code, int string) {
  const int open = code[string].parent;
  const bool is_first = string == open + 1;
  const bool has_keyword = code[string - 2] == "dtype" && code[string - 1] == "=";
  if (code[open] != "(" || !code[string + 1].in(", )")) return false;
  if (code[open - 1] == "astype") return is_first || has_keyword;
  return (has_keyword || (is_first && code[open - 1] == "dtype")) &&
         is_of_arrays(names.path_of(open - 1));
}

/// Whether the type is only compared with, or stands in a list of types.
bool is_only_listed(const Tokens& code, int use) {
  const int open = code[use].parent;
  const bool is_in_a_call = code[open] == "(" && code[open - 1].is_word() &&
                            !code[open - 1].in("in isinstance issubdtype");
  return code[use - 3].in("== != is") ||
         (code[use + 1] != "(" && open != Token::kNone && !is_in_a_call);
}

void check_numpy(Context& context, const SourceFile& file) {
  const Tokens& code = file.code;
  const build::PythonScript script(file);
  const build::PythonNames names(script);
  for (int i = 0; i < code.size(); ++i) {
    const bool is_type = code[i].in("long ulong int_ uint") && is_of_arrays(names.path_of(i)) &&
                         !is_only_listed(code, i);
    const bool is_string = is_one_of(script.literal(i).value_or("none"), "long ulong l L") &&
                           names_a_dtype(names, code, i);
    if ((!is_type && !is_string) || !names.is_shared(i)) continue;
    context
        .report(file, code[i],
                text("NumPy's `{}` has 32 bits on Windows{}, and 64 on Linux", code[i].text,
                     code[i].in("int_ uint") ? " before NumPy 2" : ""))
        .advice = "Write int64 or uint64 where 64 bits are meant.";
  }
}

void check(Context& context, const SourceFile& file) {
  const Tokens& code = file.code;
  if (file.kind != FileKind::python || !is_well_formed(file)) return;
  if (code.has(kArrayPackages)) check_numpy(context, file);
  if (!code.has("c_long c_ulong")) return;
  const build::PythonScript script(file);
  for (const char* name : {"c_long", "c_ulong"}) {
    for (const int use : script.uses(name)) {
      const build::Statement& statement = script.statement_of(use);
      if (statement.reach.is_shared() && code[statement.tokens.begin] != "from")
        context.report(file, code[use], text("`{}` has 32 bits on Windows, and 64 on Linux", name));
    }
  }
}

Rule describe() {
  Rule rule;
  rule.name = "ctypes-long";
  rule.severity = Severity::warning;
  rule.summary = "The C `long` of ctypes or NumPy, which has 32 bits on Windows";
  rule.why =
      "It is wrong there for a `size_t`, an `int64_t` or a pointer, and for a `long` that "
      "`long-width` "
      "has widened. `--fix` leaves it, since it is right for a `long` that stays one. NumPy's "
      "`long` and `ulong` are the same types, and before NumPy 2 so are `int_` and `uint`.";
  rule.advice = "Write the type that the C function has: c_int64, c_size_t or c_void_p.";
  rule.example.file = "binding.py";
  rule.example.before = R"(
import ctypes
count = ctypes.c_long(1 << 40)
)";
  rule.example.after = R"(
import ctypes
count = ctypes.c_int64(1 << 40)
)";
  rule.on_build_file = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
