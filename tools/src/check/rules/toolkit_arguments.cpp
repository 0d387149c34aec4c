#include <algorithm>

#include "check/clang/node.hpp"
#include "check/facts/facts.hpp"
#include "check/facts/syntax.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

constexpr std::string_view kWithLocation =
    "cudaMemPrefetchAsync cudaMemAdvise cuMemPrefetchAsync cuMemAdvise";

struct NewPointer {
  std::string_view functions;
  /// How many arguments there were, and the one before which it stands.
  std::size_t count;
  std::size_t position;
};
constexpr NewPointer kNewPointers[] = {
    {"cuCtxCreate", 3, 1},
    {"cudaGraphAddNode cuGraphAddNode", 5, 3},
    {"cudaGraphAddDependencies cudaGraphRemoveDependencies cudaGraphGetEdges "
     "cuGraphAddDependencies "
     "cuGraphRemoveDependencies cuGraphGetEdges",
     4, 3},
    {"cudaGraphNodeGetDependencies cudaGraphNodeGetDependentNodes cuGraphNodeGetDependencies "
     "cuGraphNodeGetDependentNodes cudaStreamUpdateCaptureDependencies",
     3, 2},
    {"cuStreamUpdateCaptureDependencies", 4, 2},
    {"cudaStreamGetCaptureInfo cuStreamGetCaptureInfo", 6, 5}};

std::string every_function() {
  std::string names(kWithLocation);
  for (const NewPointer& row : kNewPointers) names += text(" {}", row.functions);
  return names;
}

std::size_t position_of_location(std::string_view function) {
  return ends_with(function, "Advise") ? 3 : 2;
}

/// Whether the argument is written as an integer, or clang could not make a location of it.
bool is_a_device(const Facts& facts, const SourceFile& file, const Tokens& tokens,
                 TokenRange argument) {
  const Token& first = tokens[argument.begin];
  const auto error = facts.errors().find({&file, first.begin});
  return tokens[argument.begin + (first == "-" ? 1 : 0)].kind == Token::Kind::number ||
         first.in("cudaCpuDeviceId CU_DEVICE_CPU") ||
         (argument.size() == 1 &&
          is_one_of(declared_type(tokens, argument.begin), "int unsigned int32_t CUdevice")) ||
         (error != facts.errors().end() && contains(error->second, "Location"));
}

/// `is_integer`: clang's tree says that the argument is one.
void check_location(Context& context, const SourceFile& file, const Tokens& tokens, int i,
                    bool is_integer) {
  const std::vector<TokenRange> arguments = tokens.arguments(i + 1);
  const bool is_advice = ends_with(tokens[i].text, "Advise");
  const std::size_t position = position_of_location(tokens[i].text);
  if (arguments.size() <= position || arguments.size() > 4 ||
      (arguments.size() == 4 && !is_integer &&
       !is_a_device(context.facts, file, tokens, arguments[position])))
    return;
  Finding& finding = context.report(
      file, tokens[i],
      text("from CUDA 13, `{}` takes a location in place of a device", tokens[i].text));
  finding.advice =
      text("From CUDA 13 on, give it a location{}; keep this call for earlier releases.",
           is_advice ? "" : " and the flags 0");
}

/// An argument that is a call of the project's macro may stand for two, as the release needs.
bool chooses_by_a_macro(const Facts& facts, const SourceFile& file, const Tokens& tokens, int i) {
  for (const TokenRange& argument : tokens.arguments(i + 1)) {
    for (const Project::Macro& macro : facts.project().macros(file, tokens[argument.begin].text)) {
      if (macro.define->reach.tests_toolkit) return true;
    }
  }
  return false;
}

/// Both releases take four arguments here, and the earlier one has the count third.
bool has_a_count_third(const Tokens& tokens, const std::vector<TokenRange>& arguments) {
  if (arguments.size() != 4) return false;
  const Token& third = tokens[arguments[2].begin];
  return (third.kind == Token::Kind::number && third != "0") || tokens.has("size", arguments[2]) ||
         is_one_of(declared_type(tokens, arguments[2].begin), "int unsigned size_t std::size_t") ||
         tokens.has("cudaStreamAddCaptureDependencies cudaStreamSetCaptureDependencies",
                    arguments[3]);
}

bool is_unported_call(const Facts& facts, const SourceFile& file, const Tokens& tokens, int i) {
  return tokens[i + 1] == "(" && !tokens[i].reach.tests_toolkit &&
         facts.is_system_name(file, tokens, i) && !chooses_by_a_macro(facts, file, tokens, i) &&
         !tokens[i - 1].in("cudaError_t CUresult");
}

void check_call(Context& context, const Visit& visit) {
  if (!visit.call || !is_one_of(visit.call->name, kWithLocation)) return;
  const Call& call = *visit.call;
  const Place place = call.callee.place();
  const std::size_t position = position_of_location(call.name);
  if (!place || call.arguments.size() <= position ||
      !is_integer(call.arguments[position].as_written().type()))
    return;
  const Tokens& tokens = place.file->tokens_at(place.offset);
  const int i = tokens.index_at(place.offset);
  if (is_unported_call(context.facts, *place.file, tokens, i))
    check_location(context, *place.file, tokens, i, true);
}

void check(Context& context, const SourceFile& file) {
  file.for_each(every_function(), [&](const Tokens& tokens, int i) {
    if (!is_unported_call(context.facts, file, tokens, i)) return;
    if (tokens[i].in(kWithLocation)) return check_location(context, file, tokens, i, false);
    const std::vector<TokenRange> arguments = tokens.arguments(i + 1);
    for (const NewPointer& row : kNewPointers) {
      const bool has_flags = tokens[i] == "cudaStreamUpdateCaptureDependencies" &&
                             has_a_count_third(tokens, arguments);
      if (!tokens[i].in(row.functions) || (arguments.size() != row.count && !has_flags)) continue;
      context
          .report(file, tokens[i],
                  text("from CUDA 13, `{}` takes one more pointer", tokens[i].text))
          .suggestion = {inserting(tokens[arguments[row.position].begin].begin, "NULL, ")};
    }
  });
}

Rule describe() {
  Rule rule;
  rule.name = "toolkit-arguments";
  rule.summary = "A call whose arguments CUDA 13 changed";
  rule.why =
      "`cudaMemPrefetchAsync` and `cudaMemAdvise` take a `cudaMemLocation` in place of a "
      "device, and `cuCtxCreate` and the calls on a graph's edges take one more pointer. The "
      "suggested edit is for CUDA 13 alone; a test of `CUDART_VERSION` keeps the old call for "
      "CUDA 12.";
  rule.advice =
      "From CUDA 13 on, pass a null pointer as well; keep this call for earlier releases.";
  rule.symptoms = {
      {"", R"((?:"int"|'int').*\b(?:cuda|CU)[Mm]emLocation)",
       R"(k.cu(4): error: no suitable constructor exists to convert from "int" to "cudaMemLocation")"},
      {"C2660", any_of_words(every_function() + " cuCtxCreate_v4"),
       "a.cpp(4): error C2660: 'cuCtxCreate_v4': function does not take 3 arguments"},
      {"",
       "(?:too few arguments|is incompatible with parameter).*\n.*" +
           any_of_words(every_function() + " cuCtxCreate_v4"),
       "k.cu(4): error: too few arguments in function call\n  cuCtxCreate_v4(&context, 0, "
       "device);"}};
  rule.example.file = "a.cu";
  rule.example.before = R"(
void start(CUcontext* context) { cuCtxCreate(context, 0, 0); }
)";
  rule.example.after = R"(
#include <cuda.h>
void start(CUcontext* context) { cuCtxCreate(context, NULL, 0, 0); }
)";
  rule.on_node = check_call;
  rule.on_instance = check_call;
  rule.on_source = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
