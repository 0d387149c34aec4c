#include <algorithm>
#include <cctype>
#include <cstdlib>

#include "check/facts/expressions.hpp"
#include "check/facts/facts.hpp"
#include "check/facts/narrow_values.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

constexpr double kBitsOnWindows = 32;
constexpr double kLargestWideCharacter = 0xFFFF;
// A double tells apart all decimal numbers of this many digits.
constexpr int kDigitsOfDouble = 15;
constexpr double kLargestExactInteger = 9007199254740992.0;
constexpr const char* kIntegerAdvice = "Cast an operand to int64_t or uint64_t, or use that type.";
constexpr const char* kCharacterAdvice = "Use char32_t and U\"...\", or UTF-8 in a char string.";

void report(Context& context, const Node& node, const std::string& message, const char* advice) {
  if (node.shown_place()) context.report(node.shown_place(), message).advice = advice;
}

/// Unsigned arithmetic gives the same low 32 bits at either width.
bool keeps_only_low_bits(const Visit& visit) {
  if (canonical_kind(visit.node.type()) != CXType_ULong) return false;
  for (auto above = visit.ancestors.rbegin(); above != visit.ancestors.rend(); ++above) {
    const CXBinaryOperatorKind operation = above->binary_operator();
    if (operation == CXBinaryOperator_And) return true;
    if (!is_long(above->type()))
      return is_integer(above->type()) && !is_operation(*above) &&
             libclang().Type_getSizeOf(above->type()) <= 4;
    if (above->is_variable() || operation == CXBinaryOperator_Shr ||
        operation == CXBinaryOperator_Div || operation == CXBinaryOperator_Rem)
      break;
  }
  return false;
}

void check_arithmetic(Context& context, const Visit& visit) {
  const Node& node = visit.node;
  const CXBinaryOperatorKind operation = node.binary_operator();
  const bool multiplies =
      operation == CXBinaryOperator_Mul || operation == CXBinaryOperator_MulAssign;
  const bool shifts = operation == CXBinaryOperator_Shl || operation == CXBinaryOperator_Shr ||
                      operation == CXBinaryOperator_ShlAssign;
  if ((!multiplies && !shifts) || !is_long(node.type())) return;
  const std::optional<NarrowValue> value = as_narrow_value(node);
  if (!value || value->source.empty()) return;
  const std::vector<Node> operands = node.operands();
  const bool shifts_all_out = shifts && operands[1].constant().value_or(0) >= kBitsOnWindows;
  const bool overflows =
      exceeds_32_bits(value->magnitude, node.type()) && !keeps_only_low_bits(visit);
  const bool is_wide_product = multiplies && is_one_of(value->source, kFastTypes) &&
                               !operands[0].constant() && !operands[1].constant() &&
                               destination_of(visit).is_wide;
  const Place place = node.shown_place();
  if (!place || (!shifts_all_out && !overflows && !is_wide_product)) return;
  Finding& finding = context.report(place, text("`{}` has 32 bits on Windows, too few for this {}",
                                                value->source, multiplies ? "product" : "shift"));
  finding.advice = kIntegerAdvice;
  if (shifts_all_out) finding.severity = Severity::error;
  finding.is_cured_by_dropin = value->is_of_timeval &&
                               context.facts.dropin_supplies(*place.file, "timeval") &&
                               !context.facts.includes(*place.file, "winsock.h winsock2.h");
}

void check_fast_variable(Context& context, const Node& target, const Node& value) {
  if (!is_long(target.type())) return;
  const std::string type = typedef_among(target, kFastTypes);
  if (type.empty()) return;
  const Node given = value.as_written();
  bool is_too_wide = false;
  if (const std::optional<double> number = given.constant()) {
    is_too_wide = exceeds_32_bits(*number < 0 ? -*number - 1 : *number, target.type()) &&
                  libclang().Type_getSizeOf(given.type()) > 4 && !as_narrow_value(given);
  } else if (names_a_variable(given) || given.kind() == CXCursor_CallExpr) {
    const Origin origin = Origins().of(given);
    is_too_wide = origin.is_wide && !origin.is_size;
  }
  if (is_too_wide) {
    report(context, target, text("`{}` has 32 bits on Windows, too few for this value", type),
           "Use int64_t or uint64_t.");
  }
}

bool is_long_double(const Node& node) { return canonical_kind(node.type()) == CXType_LongDouble; }

/// Whether a `long double` that is given this value holds more than a double would.
bool is_finer_than_double(const Node& value) {
  const Node given = value.as_written();
  if (is_integer(given.type())) {
    return libclang().Type_getSizeOf(given.type()) > 4 &&
           given.constant().value_or(kLargestExactInteger) >= kLargestExactInteger;
  }
  // Any other arithmetic has its own finding.
  if (is_operation(given)) return is_long_double(given) && given.constant();
  const Place place = given.place();
  if (given.kind() != CXCursor_FloatingLiteral || !is_long_double(given) || !place) return false;
  const Tokens& tokens = place.file->tokens_at(place.offset);
  const std::string_view number = tokens[tokens.index_at(place.offset)].text;
  constexpr double kLargestDouble = 1.7976931348623157e308;
  return std::count_if(number.begin(), number.end(),
                       [](unsigned char c) { return std::isdigit(c) != 0; }) > kDigitsOfDouble ||
         given.constant().value_or(0) > kLargestDouble;
}

/// The finding is at the variable, if there is one, so that all of its uses make one finding.
void report_long_double(Context& context, const Node& node, const std::vector<Node>& parts) {
  const auto variable = std::find_if(parts.begin(), parts.end(), [](const Node& part) {
    const Node named = part.as_written();
    return names_a_variable(named) && is_long_double(named) && named.referenced().is_in_project();
  });
  report(context, variable != parts.end() ? variable->as_written().referenced() : node,
         "`long double` is no more precise than `double` on Windows",
         "Use double if that is enough; else use 64-bit integers or a compensated sum.");
}

/// A specialization or an operator for `long double` only serves a caller that chose the type.
bool serves_long_double(const Visit& visit) {
  const auto function = std::find_if(visit.ancestors.begin(), visit.ancestors.end(),
                                     [](const Node& node) { return node.is_function(); });
  if (function == visit.ancestors.end()) return false;
  const std::vector<Node> parameters = function->parameters();
  return function->is_instantiated() ||
         (starts_with(function->name(), "operator") &&
          std::any_of(parameters.begin(), parameters.end(), is_long_double));
}

void check_long_double(Context& context, const Visit& visit) {
  const Node& node = visit.node;
  if (visit.on_device || !is_long_double(node) || serves_long_double(visit)) return;
  if (node.kind() == CXCursor_VarDecl) {
    // A constant such as pi is written with every digit for whichever type takes it.
    const bool is_constant =
        libclang().isConstQualifiedType(node.type()) != 0 &&
        node.initializer().constant().value_or(kLargestExactInteger) < kLargestExactInteger;

    if (!is_constant && is_finer_than_double(node.initializer()))
      report_long_double(context, node, {});
  } else if (is_operation(node)) {
    const std::vector<Node> operands = node.operands();
    if (operands.size() != 2) return;
    const bool assigns = node.binary_operator() == CXBinaryOperator_Assign;
    if (assigns ? is_finer_than_double(operands[1]) : !node.constant())
      report_long_double(context, node, operands);
  } else if (visit.call && visit.call->candidates.size() == 1 &&
             !visit.call->candidates[0].is_in_project()) {
    report_long_double(context, node, visit.call->arguments);
  }
}

bool is_wide_character(const Node& node) {
  return innermost(node.type()).kind == CXType_WChar || !typedef_among(node, "wchar_t").empty();
}

void check_wide_character(Context& context, const Node& a, const Node& b) {
  const Node character = a.as_written();
  const Node other = b.as_written();
  if (!is_wide_character(character) || is_wide_character(other)) return;
  if (is_integer(character.type()) && other.constant().value_or(0) > kLargestWideCharacter) {
    report(context, character, "`wchar_t` has 16 bits on Windows, too few for this value",
           kCharacterAdvice);
  }
}

void check_cast(Context& context, const Node& cast) {
  if (canonical_kind(cast.type()) != CXType_Pointer || cast.operands().empty()) return;
  const Node from = cast.operands().back().as_written();
  const auto has_32_bit_elements = [](const Node& node) {
    return is_indirect(node.type()) && is_integer(innermost(node.type())) &&
           libclang().Type_getSizeOf(innermost(node.type())) == 4;
  };
  if (has_32_bit_elements(cast) && has_32_bit_elements(from) &&
      is_wide_character(cast) != is_wide_character(from)) {
    report(context, cast, "`wchar_t` has 16 bits on Windows, and this cast takes it for 32",
           kCharacterAdvice);
  }
}

/// A file of such values has another layout on each platform.
void check_stored_type(Context& context, const Call& call) {
  if (call.arguments.empty() || !calls_c_library(call, "fread fwrite")) return;
  Node buffer = without_casts(call.arguments[0]);
  if (buffer.unary_operator() == CXUnaryOperator_AddrOf) buffer = buffer.operands().front();
  std::string type = typedef_among(buffer, kFastTypes);
  if (is_wide_character(buffer)) type = "wchar_t";
  if (innermost(buffer.type()).kind == CXType_LongDouble) type = "long double";
  if (type.empty()) return;
  report(context, buffer, text("`{}` is smaller on Windows, so the file has another layout", type),
         "Store a type whose width is fixed.");
}

void check_node(Context& context, const Visit& visit) {
  const Node& node = visit.node;
  check_long_double(context, visit);
  if (visit.call) {
    check_stored_type(context, *visit.call);
  } else if (node.is_cast()) {
    check_cast(context, node);
  } else if (node.kind() == CXCursor_VarDecl) {
    check_fast_variable(context, node, node.initializer());
    check_wide_character(context, node, node.initializer());
  } else if (is_operation(node)) {
    check_arithmetic(context, visit);
    const CXBinaryOperatorKind operation = node.binary_operator();
    const bool compares = operation >= CXBinaryOperator_LT && operation <= CXBinaryOperator_NE;
    if (!compares && operation != CXBinaryOperator_Assign &&
        operation != CXBinaryOperator_AddAssign)
      return;
    const std::vector<Node> operands = node.operands();
    if (operands.size() != 2) return;
    if (!compares) check_fast_variable(context, operands[0], operands[1]);
    check_wide_character(context, operands[0], operands[1]);
  }
}

/// Whether a wide literal has a character that UTF-16 needs two units for.
bool is_beyond_16_bits(std::string_view literal) {
  constexpr unsigned char kFirstOfFourBytes = 0xF0;
  constexpr int kHexadecimal = 16;
  constexpr std::size_t kMostDigits = 8;
  const bool is_raw = starts_with(literal, "LR");
  for (std::size_t i = 0; i + 1 < literal.size(); ++i) {
    if (static_cast<unsigned char>(literal[i]) >= kFirstOfFourBytes &&
        continues_a_character(literal[i + 1]))
      return true;
    if (is_raw || literal[i] != '\\') continue;
    const char escape = literal[++i];
    const std::string digits(literal.substr(i + 1, kMostDigits));
    if ((escape == 'U' || escape == 'x') &&
        static_cast<double>(std::strtoull(digits.c_str(), nullptr, kHexadecimal)) >
            kLargestWideCharacter)
      return true;
  }
  return false;
}

void check_literals(Context& context, const SourceFile& file) {
  for (const Tokens* run : file.token_runs()) {
    for (const Token& token : run->items) {
      const bool is_string = token.kind == Token::Kind::string;
      if ((!is_string && token.kind != Token::Kind::character) || token.text.front() != 'L' ||
          !is_beyond_16_bits(token.text))
        continue;
      Finding& finding =
          context.report(file, token,
                         text("`wchar_t` has 16 bits on Windows, so a character past U+FFFF {}",
                              is_string ? "takes two" : "does not fit"));
      finding.advice = kCharacterAdvice;
      if (!is_string) finding.severity = Severity::error;
    }
  }
}

Rule describe() {
  Rule rule;
  rule.name = "type-width";
  rule.severity = Severity::warning;
  rule.summary = "Code that counts on Linux's width of a standard type";
  rule.why =
      "On Windows `int_fast16_t`, `int_fast32_t`, `clock_t`, `tv_nsec`, Winsock's `timeval` and "
      "the result of `std::mt19937` have 32 bits, where Linux has 64. `wchar_t` has 16, and "
      "`long double` is `double`. The rule reports a product, shift or value that needs the "
      "missing bits, arithmetic in `long double`, and `fread` or `fwrite` of such a type. It does "
      "not see a sum that grows past 32 "
      "bits. A shift by 32 or more and a wide character that does not fit are errors. The drop-in "
      "cures only `timeval`.";
  rule.advice = "Use a type whose width is fixed.";
  rule.example.file = "a.c";
  rule.example.before = R"(
#include <stdint.h>
#include <time.h>
int64_t samples(struct timespec t) { return t.tv_nsec * 48 / 1000000; }
)";
  rule.example.after = R"(
#include <stdint.h>
#include <time.h>
int64_t samples(struct timespec t) { return (int64_t)t.tv_nsec * 48 / 1000000; }
)";
  rule.on_node = check_node;
  rule.on_source = check_literals;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
