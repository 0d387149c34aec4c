#include "check/build/script.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"
#include "words.hpp"

namespace cuport::detail {
namespace {

bool is_of_arrays(std::string_view path) { return is_one_of(before(path, "."), "numpy cupy"); }

void report_array_type(Context& context, Place place, std::string_view type) {
  context
      .report(place, text("NumPy's `{}` has 32 bits on Windows{}, and 64 on Linux", type,
                          is_one_of(type, "int_ uint") ? " before NumPy 2" : ""))
      .advice = "Write int64 or uint64 where 64 bits are meant.";
}

void check(Context& context, const SourceFile& file) {
  const build::Script& script = build::script_of(file);
  for (const build::Mention& name : script.names) {
    const std::string last = name.text.substr(name.text.rfind('.') + 1);
    if (!name.reach.is_shared()) continue;
    if (is_one_of(last, "c_long c_ulong"))
      context.report({&file, name.begin},
                     text("`{}` has 32 bits on Windows, and 64 on Linux", last));
    if (is_one_of(last, "long ulong int_ uint") && is_of_arrays(name.text) && !name.is_listed)
      report_array_type(context, {&file, name.begin}, last);
  }
  if (!is_one_of("numpy", script.words) && !is_one_of("cupy", script.words)) return;
  for (const build::Call& call : script.calls) {
    const bool takes_it_first = is_one_of(call.function(), "astype dtype");
    const build::Argument* type = call.argument("dtype", takes_it_first ? 0 : Token::kNone);
    if (type != nullptr && is_one_of(type->string, "long ulong l L") && call.reach.is_shared() &&
        (call.function() == "astype" || is_of_arrays(call.text)))
      report_array_type(context, {&file, type->begin}, file.slice(type->begin, type->end));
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
