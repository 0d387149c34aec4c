#include "check/build/platforms.hpp"

#include <algorithm>
#include <string>

#include "text.hpp"
#include "words.hpp"

namespace cuport::detail::build {
namespace {

constexpr int kDeepestCondition = 50;
constexpr std::string_view kOtherCompilers = "gnu gcc gnucxx gnucc clang hip rocm sycl xpu";
constexpr std::string_view kOtherProcessors =
    "aarch64 arm arm64 loongarch64 powerpc ppc ppc64 ppc64le riscv riscv64 s390x";

// These are plain words too, as in WITH_MAC_UNITS, so in a name they count only beside the rest.
constexpr std::string_view kAmbiguousWords = "mac win windows nt arm ios apple";
constexpr std::string_view kWordsAboutPlatforms =
    "is on for not non no with without use enable disable build cmake host target os platform sys "
    "system arch cpu x64 32 64 silicon flags options args libs";

Truth negated(Truth truth) {
  if (truth == Truth::maybe) return truth;
  return truth == Truth::yes ? Truth::no : Truth::yes;
}

std::optional<Test> test_named_by_one(std::string_view word) {
  if (is_one_of(word, "win win32 win64 windows iswindows nt msvc"))
    return Test{Truth::yes, Truth::no};
  if (is_one_of(word, "linux linux2 islinux posix unix")) return Test{Truth::no, Truth::yes};
  if (is_one_of(word, kOtherCompilers) || is_one_of(word, kOtherProcessors)) {
    return Test{Truth::no, Truth::maybe};
  }
  if (is_one_of(word,
                "darwin apple appleclang macos mac osx ios android mingw cygwin msys emscripten "
                "freebsd")) {
    return Test{Truth::no, Truth::no};
  }
  return std::nullopt;
}

/// Whether a word of a name such as `is_mac` leaves no doubt that the name is about a platform.
bool is_about_platforms(const std::string& word) {
  return is_one_of(word, kWordsAboutPlatforms) || test_named_by_one(word).has_value();
}

Test evaluate_at(const Tokens& code, TokenRange condition,
                 const std::function<Test(TokenRange)>& of_operand, int depth) {
  if (depth > kDeepestCondition || condition.size() <= 0) return {};
  for (const std::string_view joint : {"or OR", "and AND"}) {
    const bool is_or = joint == "or OR";
    Test whole = is_or ? !kAlways : kAlways;
    int begin = condition.begin;
    for (int i = begin; i <= condition.end; i = code.next(i)) {
      const bool is_last = i == condition.end;
      if (is_last ? begin == condition.begin : !code[i].in(joint)) continue;
      const Test part = evaluate_at(code, {begin, i}, of_operand, depth + 1);
      whole = is_or ? whole || part : whole && part;
      if (is_last) return whole;
      begin = i + 1;
    }
  }
  const auto [begin, end] = condition;
  if (code[begin].in("not NOT")) return !evaluate_at(code, {begin + 1, end}, of_operand, depth + 1);
  if (code[begin] == "(" && code.next(begin) == end) {
    return evaluate_at(code, {begin + 1, end - 1}, of_operand, depth + 1);
  }
  return of_operand(condition);
}

}  // namespace

Test operator!(Test test) { return {negated(test.on_windows), negated(test.on_linux)}; }

Test operator&&(Test a, Test b) {
  return {std::min(a.on_windows, b.on_windows), std::min(a.on_linux, b.on_linux)};
}

Test operator||(Test a, Test b) { return !(!a && !b); }

std::optional<Test> test_named_by(std::string_view words) {
  std::optional<Test> test;
  bool is_negated = false;
  for (const std::string& name : names_in(lower_case(words))) {
    const std::vector<std::string> parts = split(name, "_");
    // A project may put its own name first, as in MYLIB_OS_WINDOWS.
    const bool is_clear =
        parts.empty() || std::all_of(parts.begin() + 1, parts.end(), is_about_platforms);
    for (const std::string& word : parts) {
      is_negated = is_negated || (!test && is_one_of(word, "not non no without disable"));
      const std::optional<Test> named = test_named_by_one(word);
      if (named && (is_clear || !is_one_of(word, kAmbiguousWords)))
        test = test ? *test || *named : *named;
    }
  }
  return test && is_negated ? !*test : test;
}

Test evaluate(const Tokens& code, TokenRange condition,
              const std::function<Test(TokenRange)>& of_operand) {
  return evaluate_at(code, condition, of_operand, 0);
}

Test Branches::enter(Test condition) {
  const Test taken = untaken_ && condition;
  untaken_ = untaken_ && !condition;
  return taken;
}

}  // namespace cuport::detail::build
