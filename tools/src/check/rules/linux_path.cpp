#include "check/facts/expressions.hpp"
#include "check/rules/rule.hpp"
#include "os/files.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

struct Paths {
  /// Each stands for itself and for all that is under it.
  std::string_view roots;
  const char* advice;
};
constexpr const char* kBranchAdvice = "Ask the system in a branch for _WIN32.";
constexpr Paths kPaths[] = {
    {"/tmp /var/tmp /dev/shm", "Use std::filesystem::temp_directory_path() or tmpfile()."},
    {"/dev/random /dev/urandom", "Use std::random_device."},
    {"/dev/null", "Write NUL in a branch for _WIN32."},
    {"/dev/stdin /dev/stdout /dev/stderr /dev/tty /dev/fd", "Use stdin, stdout or stderr."},
    {"/dev/zero /dev/full /proc /sys /etc /usr", kBranchAdvice},
};
// The functions that print or compare a string, and so do not take it for a path.
constexpr std::string_view kUsersOfText =
    "printf fprintf puts fputs perror strcmp strncmp strstr strlen operator<< operator== "
    "operator!= compare find rfind starts_with";
// Those that put their last argument at the end of another path.
constexpr std::string_view kAppenders = "operator+ operator+= append strcat";

/// The call that is given the literal, perhaps as a std::string.
std::optional<Call> call_around(const Visit& visit) {
  for (auto above = visit.ancestors.rbegin();
       above != visit.ancestors.rend() && libclang().isExpression(above->kind()) != 0; ++above) {
    if (above->kind() == CXCursor_CallExpr && above->referenced().kind() != CXCursor_Constructor)
      return as_call(*above);
  }
  return {};
}

bool is_only_text(const Call& call, const Node& literal) {
  if (call.candidates.size() == 1 && call.candidates[0].is_in_project()) return false;
  return is_one_of(call.name, kUsersOfText) ||
         (is_one_of(call.name, kAppenders) && !call.arguments.empty() &&
          call.arguments.back().begin() == literal.begin());
}

void check(Context& context, const Visit& visit) {
  const Node& literal = visit.node;
  if (literal.kind() != CXCursor_StringLiteral || !literal.place()) return;
  std::string path = characters_of(literal);
  if (!contains(path, "/")) return;
  const std::optional<Call> call = call_around(visit);
  if (call && calls_c_library(*call, "system popen") && contains(path, "/dev/null")) {
    path = "/dev/null";
  } else if (contains(path, " ") || (call && is_only_text(*call, literal))) {
    return;
  }
  for (const Paths& paths : kPaths) {
    if (is_within_any(path, split(paths.roots, " ")))
      context.report(literal.place(), text("Windows has no `{}`", path)).advice = paths.advice;
  }
}

Rule describe() {
  Rule rule;
  rule.name = "linux-path";
  rule.severity = Severity::warning;
  rule.summary = "A path that only Linux has";
  rule.why =
      "Windows has no `/tmp`, `/proc`, `/sys`, `/etc`, `/usr`, `/dev/null` or `/dev/urandom`, so "
      "opening one fails. Wine lets a program reach Linux's own, so a test under it may pass. A "
      "string that is only printed, compared or added to another path is not reported.";
  rule.advice = kBranchAdvice;
  rule.example.file = "a.cpp";
  rule.example.before = R"(
#include <fstream>
std::ofstream trace("/tmp/trace.txt");
)";
  rule.example.after = R"(
#include <filesystem>
#include <fstream>
std::ofstream trace(std::filesystem::temp_directory_path() / "trace.txt");
)";
  rule.on_node = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
