#include <set>

#include "check/facts/facts.hpp"
#include "check/facts/syntax.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

struct Home {
  std::string_view header;
  std::string_view names;
  /// The other headers of Microsoft's library that bring it in, as of Visual Studio 17.14.
  std::string_view providers;
};

// Names that some library's headers used to bring in, on every platform.
constexpr Home kOfC[] = {
    {"float.h", "FLT_MAX FLT_MIN FLT_EPSILON DBL_MAX DBL_MIN DBL_EPSILON", ""},
    {"limits.h",
     "INT_MAX INT_MIN UINT_MAX LLONG_MAX LLONG_MIN ULLONG_MAX SHRT_MAX USHRT_MAX CHAR_BIT", ""},
    {"stdint.h", "uint8_t uint16_t uint32_t uint64_t uintptr_t", ""},
    {"assert.h", "assert", ""}};
// Names that libstdc++ gives with more headers than Microsoft's library does.
constexpr Home kOfStd[] = {
    {"chrono", "system_clock high_resolution_clock", "filesystem"},
    {"numeric", "accumulate iota inner_product partial_sum adjacent_difference gcd lcm",
     "execution"},
    {"functional", "function bind", "future"},
    {"array", "array", "mdspan ranges"},
    {"algorithm",
     "sort stable_sort partial_sort nth_element transform count_if copy_if for_each "
     "any_of all_of none_of shuffle generate unique binary_search",
     "execution filesystem queue random regex chrono"},
    {"string", "to_string stoi stol stoll stoul stoull stof stod getline",
     "chrono complex filesystem regex sstream"}};

Finding& report_fault(Context& context, Place place, std::string_view header,
                      const std::string& message) {
  Finding& finding = context.report(place, message);
  finding.advice = text("Include <{}>.", header);
  // The header is the whole of the edit.
  finding.edits = {inserting(place.offset, "")};
  finding.headers = {std::string(header)};
  return finding;
}

void check_undeclared(Context& context, const SourceFile& file) {
  const Facts& facts = context.facts;
  // A header that nothing includes may count on its includer.
  if (file.kind == FileKind::header && file.includers.empty()) return;
  std::set<std::string_view> reported;
  for (auto error = facts.errors().lower_bound({&file, 0});
       error != facts.errors().end() && error->first.file == &file; ++error) {
    const std::vector<std::string> parts = split(error->second, "'");
    if (parts.size() != 2 ||
        (parts[0] != "use of undeclared identifier " && parts[0] != "unknown type name "))
      continue;
    for (const Home& home : kOfC) {
      if (!is_one_of(parts[1], home.names) || facts.defines(file, parts[1]) ||
          !file.is_shared_at(error->first.offset))
        continue;
      // CUB brought in <float.h> until CUDA 12.5. Any other name, a header that was not read may
      // have.
      const bool is_sure = facts.saw_every_header() || !facts.includes_a_library(file);
      if ((!is_sure && home.header != "float.h") || !reported.insert(home.header).second) continue;
      report_fault(context, error->first, home.header,
                   text("`{}` needs <{}>, which {}", parts[1], home.header,
                        is_sure ? "nothing includes" : "no header that was read includes"))
          .severity = is_sure ? Severity::error : Severity::warning;
    }
  }
}

void check(Context& context, const SourceFile& file) {
  check_undeclared(context, file);
  const Facts& facts = context.facts;
  if (facts.includes_a_library(file) || (file.kind == FileKind::header && file.includers.empty()))
    return;
  const bool uses_namespace = contains(file.text, "using namespace std");
  for (const Home& home : kOfStd) {
    bool is_settled = facts.includes(file, text("{} {}", home.header, home.providers));
    file.for_each(home.names, [&](const Tokens& tokens, int i) {
      const Place place = {&file, tokens[i].begin};
      const bool is_of_std =
          tokens[i - 1] == "::"
              ? tokens[i - 2].in("std chrono")
              : uses_namespace && is_called(tokens, i) && facts.sight().has(place, Sight::kValid) &&
                    tokens[i] != "bind" && tokens[i] != "getline" &&
                    facts.is_system_name(file, tokens, i) && !tokens[i - 1].is_word();
      if (is_settled || !is_of_std || !tokens[i].reach.is_shared() || &tokens != &file.code) return;
      is_settled = true;
      report_fault(
          context, place, home.header,
          text("with MSVC `{}` needs <{}>, which nothing includes", tokens[i].text, home.header));
    });
  }
}

Rule describe() {
  Rule rule;
  rule.name = "missing-include";
  rule.summary = "A standard name whose header is not included";
  rule.why =
      "One standard header brings in others, and Microsoft's bring in fewer than GCC's: from "
      "Visual "
      "Studio 17.13, <thread> has no `system_clock`. Libraries change too, as when CUB stopped "
      "bringing in `FLT_MAX`. `--fix` adds the header. Names of `std` are not checked in a file "
      "that "
      "includes another library, which may bring them in.";
  rule.advice = "Include its header.";
  for (const Home& home : kOfC) rule.symptoms.push_back(undefined_name(home.names));
  for (const Home& home : kOfStd) {
    rule.symptoms.push_back(
        {"C2039 C3083", text(R"((?=.*["']std\b).*["']({})["'])", join(split(home.names, " "), "|")),
         text("a.cpp(4): error C2039: '{}': is not a member of 'std'",
              split(home.names, " ").front())});
  }
  rule.example.file = "a.cpp";
  rule.example.before = R"(
#include <thread>
auto now() { return std::chrono::system_clock::now(); }
)";
  rule.example.after = R"(
#include <thread>
#include <chrono>
auto now() { return std::chrono::system_clock::now(); }
)";
  rule.on_source = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
