#include "check/output/manual.hpp"

#include <stdexcept>

#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

constexpr std::size_t kLineWidth = 100;

/// Markdown would take a header's name, outside backticks, for a tag.
std::string with_headers_as_code(const std::string& word) {
  const std::size_t close = word.find('>');
  if (word[0] != '<' || close == std::string::npos) return word;
  return text("`{}`{}", word.substr(0, close + 1), word.substr(close + 1));
}

std::string paragraph(std::string_view words) {
  std::string lines;
  std::size_t width = 0;
  for (const std::string& plain : split(words, " ")) {
    const std::string word = with_headers_as_code(plain);
    const bool fits = width + 1 + word.size() <= kLineWidth;
    if (width > 0) lines += fits ? ' ' : '\n';
    width = (width > 0 && fits ? width + 1 : 0) + word.size();
    lines += word;
  }
  return lines + "\n\n";
}

std::string listing(const Example& example, std::string_view code) {
  const FileKind kind = kind_of(std::string(example.file));
  const char* language = kind == FileKind::python  ? "python"
                         : kind == FileKind::cmake ? "cmake"
                         : kind > FileKind::cmake  ? "text"
                                                   : "c++";
  // An example begins on the line after its opening quote.
  return text("```{}\n{}```\n", language, code.substr(starts_with(code, "\n") ? 1 : 0));
}

std::string section(const Rule& rule) {
  const Example& example = rule.example;
  const std::string options = example.options.empty() ? "" : text(", with `{}`", example.options);
  return text("## {}\n\n{}{}{}Before, in `{}`{}:\n\n{}\nAfter:\n\n{}", rule.name,
              paragraph(text("{}. It is {}.", rule.summary,
                             rule.severity == Severity::error ? "an error" : "a warning")),
              paragraph(rule.why), paragraph(text("By hand: {}", rule.advice)), example.file,
              options, listing(example, example.before), listing(example, example.after));
}

std::string whole_page() {
  std::string page = "# The rules of cuport check\n\n";
  page += paragraph(
      "`cuport check --explain RULE` prints one section, and `--explain all` prints this page. "
      "[The command](check.md) has its own page.");
  page += "| Rule | Finds |\n|---|---|\n";
  for (const Rule& rule : all_rules())
    page += text("| [`{0}`](#{0}) | {1} |\n", rule.name, rule.summary);
  for (const Rule& rule : all_rules()) page += "\n" + section(rule);
  return page;
}

}  // namespace

std::string explain(std::string_view name) {
  if (name == "all") return whole_page();
  const Rule* rule = find_rule(name);
  if (rule == nullptr)
    throw std::invalid_argument(text("--explain: there is no rule `{}`; see --list-rules", name));
  return section(*rule);
}

}  // namespace cuport::detail
