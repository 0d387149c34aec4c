#include <algorithm>

#include "check/facts/data_flow.hpp"
#include "check/facts/expressions.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

// A seed that comes through more variables and operators than this is taken to vary.
constexpr int kDeepestSeed = 32;

bool is_engine(const Node& node) {
  const Node record = node.type_declaration();
  return canonical_kind(node.type()) == CXType_Record && ends_with(record.name(), "_engine") &&
         is_in_std(record);
}

/// Tells which engines and seeds are the same in every run.
class Seeds {
 public:
  explicit Seeds(const DataFlow& flow) : flow_(flow) {
    for (const Call& call : flow.calls()) {
      for (const Node& argument : call.arguments) note_if_writable(argument);
      if (call.name != "seed" || call.callee.operands().empty()) continue;
      std::vector<Node>& seeds = later_seeds_[call.callee.operands()[0].as_written().referenced()];
      seeds.insert(seeds.end(), call.arguments.begin(), call.arguments.end());
    }
  }

  bool is_fixed(const Node& expression, int depth = 0) {
    const Node node = without_casts(expression);
    if (depth > kDeepestSeed) return false;
    if (node.constant() || node.kind() == CXCursor_StringLiteral) return true;
    if (names_a_variable(node)) return holds_fixed(node.referenced(), depth);
    const std::optional<Call> call = as_call(node);
    if (node.kind() == CXCursor_CallExpr && node.referenced().kind() == CXCursor_Constructor) {
      const bool is_entropy = node.name() == "random_device";
      return !is_entropy && is_in_std(node.referenced()) && are_fixed(node.operands(), depth);
    }
    if (call) return call->candidates.size() == 1 && holds_fixed(call->candidates[0], depth);
    return !node.operands().empty() && are_fixed(node.operands(), depth);
  }

 private:
  /// A function may store any seed in a number or an array whose address it is given.
  void note_if_writable(const Node& argument) {
    Node target = without_casts(argument);
    const bool is_address = target.unary_operator() == CXUnaryOperator_AddrOf;
    if (is_address) target = target.operands().front().as_written();
    const bool is_bound = is_integer(target.type()) && (is_address || target == argument);
    if ((is_bound || canonical_kind(target.type()) == CXType_ConstantArray) &&
        names_a_variable(target) &&
        libclang().isConstQualifiedType(libclang().getCanonicalType(target.type())) == 0)
      known_[target.referenced()] = false;
  }

  bool are_fixed(const std::vector<Node>& values, int depth) {
    return std::all_of(values.begin(), values.end(),
                       [&](const Node& value) { return is_fixed(value, depth + 1); });
  }

  bool holds_fixed(const Node& declaration, int depth) {
    // The entry is made first, so that `seed = seed + 1` ends the search.
    const auto [entry, is_new] = known_.try_emplace(declaration, true);
    bool& answer = entry->second;
    if (!is_new) return answer;
    const std::vector<Node>& values = flow_.values_of(declaration);
    const std::vector<Node>& seeds = later_seeds_[declaration];
    return answer = (!values.empty() || !seeds.empty()) && are_fixed(values, depth) &&
                    are_fixed(seeds, depth);
  }

  const DataFlow& flow_;
  NodeMap<std::vector<Node>> later_seeds_;
  NodeMap<bool> known_;
};

/// What the standard leaves to the library in a call that is given this engine; else empty.
std::string unspecified_part(const Call& call, const Node& engine) {
  const Node& function = call.candidates[0];
  if (is_one_of(call.name, "shuffle sample")) return call.name;
  const Node drawer =
      call.name == "bind" ? call.arguments[0].type_declaration() : function.parent();
  if (ends_with(drawer.name(), "_distribution")) return drawer.name();
  const Node declared = names_a_variable(engine) ? engine.referenced() : engine;
  return typedef_among(declared, "default_random_engine");
}

void check(Context& context, const DataFlow& flow) {
  Seeds seeds(flow);
  NodeMap<bool> reported;
  for (const Call& call : flow.calls()) {
    if (call.candidates.size() != 1 || !is_one_of(call.name, "operator() bind shuffle sample"))
      continue;
    const auto argument = std::find_if(call.arguments.begin(), call.arguments.end(), is_engine);
    if (argument == call.arguments.end() || !is_in_std(call.candidates[0])) continue;
    const Node engine = argument->as_written();
    const std::string part = unspecified_part(call, engine);
    if (part.empty() || !engine.shown_place() || !seeds.is_fixed(engine)) continue;
    if (names_a_variable(engine) && !reported.try_emplace(engine.referenced()).second) continue;
    context.report(
        engine.shown_place(),
        text("the seed is fixed, but `std::{}` {} on Windows", part,
             ends_with(part, "_engine") ? "is another engine" : "may draw other values"));
  }
}

Rule describe() {
  Rule rule;
  rule.name = "random-sequence";
  rule.severity = Severity::warning;
  rule.summary = "A fixed seed that gives other numbers on Windows";
  rule.why =
      "The standard fixes the numbers of `std::mt19937` and the other named engines. It leaves "
      "`default_random_engine`, the distributions, `shuffle` and `sample` to each library. The "
      "rule reports the first such draw from each engine whose seeds, in its translation unit, "
      "are all constants. It matters where results are compared between platforms.";
  rule.advice =
      "If both platforms must draw the same, compute the values from std::mt19937's own results.";
  rule.example.file = "a.cpp";
  rule.example.before = R"(
#include <random>
std::mt19937 bits(7);
double draw() { return std::uniform_real_distribution<double>()(bits); }
)";
  rule.example.after = R"(
#include <random>
std::mt19937 bits(7);
double draw() { return bits() / 4294967296.0; }
)";
  rule.on_unit = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
