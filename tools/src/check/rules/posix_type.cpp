#include "check/facts/facts.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

constexpr std::string_view kPosixTypes =
    "uint ushort ulong u_char u_short u_int u_long u_int8_t u_int16_t u_int32_t u_int64_t ssize_t "
    "pid_t mode_t uid_t gid_t useconds_t suseconds_t off64_t caddr_t __int8_t __int16_t __int32_t "
    "__int64_t __uint8_t __uint16_t __uint32_t __uint64_t";

void check(Context& context, const SourceFile& file) {
  file.for_each(kPosixTypes, [&](const Tokens& tokens, int i) {
    const Token& name = tokens[i];
    if (!context.facts.is_system_name(file, tokens, i)) return;
    context
        .report({&file, name.begin},
                text("`{}` comes from glibc, and MSVC does not have it", name.text))
        .is_cured_by_dropin = context.facts.dropin_supplies(file, name.text);
  });
}

Rule describe() {
  Rule rule;
  rule.name = "posix-type";
  rule.summary = "A type name from POSIX or glibc";
  rule.why =
      "glibc's headers bring in `uint`, `ssize_t` and others unasked, and Microsoft's do not. The"
      " drop-in has the common ones.";
  rule.advice = "Use a type from <cstdint>.";
  rule.symptoms = {undefined_name(kPosixTypes)};
  rule.example.file = "a.cpp";
  rule.example.before = R"(
#include <sys/types.h>
uint count;
)";
  rule.example.after = R"(
#include <sys/types.h>
unsigned count;
)";
  rule.on_source = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
