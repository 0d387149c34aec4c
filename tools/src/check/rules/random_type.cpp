#include "check/clang/node.hpp"
#include "check/facts/facts.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

constexpr std::string_view kDistributions =
    "uniform_int_distribution binomial_distribution geometric_distribution "
    "negative_binomial_distribution poisson_distribution discrete_distribution";
constexpr std::string_view kBytes = "char bool int8_t uint8_t";
constexpr const char* kMessage =
    "Microsoft's library has no random distribution of 8-bit values (C2338)";

void check_tokens(Context& context, const SourceFile& file) {
  file.for_each(kDistributions, [&](const Tokens& tokens, int i) {
    const bool is_of_std = tokens[i - 1] != "::" || tokens[i - 2] == "std";
    if (is_of_std && tokens[i + 1] == "<" &&
        tokens.has(kBytes, {i, tokens.find("> >> ;", {i, tokens.size()})}))
      context.report(file, tokens[i], kMessage);
  });
}

/// Finds those that an alias or a template's parameter hides.
void check_variable(Context& context, const Visit& visit) {
  const Node& node = visit.node;
  if (!node.is_variable() || canonical_kind(node.type()) != CXType_Record || !node.place()) return;
  const std::vector<std::string> words =
      split(spelling_of(libclang().getCanonicalType(node.type())), ":<> ");
  if (words.size() < 3 || words[0] != "std" || !is_one_of(words[1], kDistributions) ||
      !is_one_of(words.back(), kBytes))
    return;
  const Tokens& tokens = node.place().file->tokens_at(node.place().offset);
  const int name = tokens.index_at(node.place().offset);
  if (!tokens.has(kBytes, {tokens.statement_start(name), name}))
    context.report(node.place(), kMessage);
}

Rule describe() {
  Rule rule;
  rule.name = "random-type";
  rule.summary = "A random distribution of 8-bit integers";
  rule.why = "The standard allows `short` and wider, and Microsoft's library insists on it.";
  rule.advice = "Draw an int from the same range, and cast it.";
  rule.symptoms = {{"C2338", "_distribution",
                    "random(1863): error C2338: static_assert failed: 'invalid template argument "
                    "for uniform_int_distribution'"}};
  rule.example.file = "a.cpp";
  rule.example.before = R"(
#include <random>
uint8_t draw(std::mt19937& bits) { return std::uniform_int_distribution<uint8_t>()(bits); }
)";
  rule.example.after = R"(
#include <random>
uint8_t draw(std::mt19937& bits) { return std::uniform_int_distribution<int>(0, 255)(bits); }
)";
  rule.on_source = check_tokens;
  rule.on_node = check_variable;
  rule.on_instance = check_variable;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
