#include <algorithm>

#include "check/clang/node.hpp"
#include "check/facts/facts.hpp"
#include "check/facts/syntax.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

constexpr const char* kLocationMacros = R"(
// CUDA 13 takes a cudaMemLocation where earlier releases take a device.
#ifndef ADVICE_LOCATION
#include <cuda_runtime_api.h>
#if CUDART_VERSION >= 13000
static inline struct cudaMemLocation location_of_device(int device) {
  struct cudaMemLocation location;
  location.type = device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
  location.id = device;
  return location;
}
#define ADVICE_LOCATION(device) location_of_device(device)
#define PREFETCH_LOCATION(device) location_of_device(device), 0
#else
#define ADVICE_LOCATION(device) device
#define PREFETCH_LOCATION(device) device
#endif
#endif
)";
constexpr const char* kNullMacro = R"(
// CUDA 13 added a pointer, which may be null, before these arguments.
#include <cuda.h>
#if CUDA_VERSION >= 13000
#define AFTER_NULL_IN_CUDA_13(argument) NULL, argument
#else
#define AFTER_NULL_IN_CUDA_13(argument) argument
#endif
)";
constexpr std::string_view kOurMacros = "ADVICE_LOCATION PREFETCH_LOCATION AFTER_NULL_IN_CUDA_13";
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

void wrap(Finding& finding, const Tokens& tokens, TokenRange argument, std::string_view macro,
          const char* definition) {
  finding.edits = {inserting(tokens[argument.begin].begin, text("{}(", macro)),
                   inserting(tokens[argument.end - 1].end(), ")")};
  finding.headers = {definition};
  finding.mends_broken_code = true;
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
  if (starts_with(tokens[i].text, "cuda"))
    wrap(finding, tokens, arguments[position], is_advice ? "ADVICE_LOCATION" : "PREFETCH_LOCATION",
         kLocationMacros);
}

bool is_unported_call(const Facts& facts, const SourceFile& file, const Tokens& tokens, int i) {
  return tokens[i + 1] == "(" && !tokens[i].reach.tests_toolkit &&
         facts.is_system_name(file, tokens, i) &&
         !tokens.has(kOurMacros, {i, tokens.close_of(i + 1)}) &&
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
      if (!tokens[i].in(row.functions) || arguments.size() != row.count) continue;
      wrap(context.report(file, tokens[i],
                          text("from CUDA 13, `{}` takes one more pointer", tokens[i].text)),
           tokens, arguments[row.position], "AFTER_NULL_IN_CUDA_13", kNullMacro);
    }
  });
}

Rule describe() {
  Rule rule;
  rule.name = "toolkit-arguments";
  rule.summary = "A call whose arguments CUDA 13 changed";
  rule.why =
      "`cudaMemPrefetchAsync` and `cudaMemAdvise` take a `cudaMemLocation` in place of a device, "
      "and "
      "`cuCtxCreate` and the calls on a graph's edges take one more pointer. `--fix` wraps the "
      "argument in a macro that tests the release, so that CUDA 12 builds it too.";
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
// CUDA 13 added a pointer, which may be null, before these arguments.
#include <cuda.h>
#if CUDA_VERSION >= 13000
#define AFTER_NULL_IN_CUDA_13(argument) NULL, argument
#else
#define AFTER_NULL_IN_CUDA_13(argument) argument
#endif

void start(CUcontext* context) { cuCtxCreate(context, AFTER_NULL_IN_CUDA_13(0), 0); }
)";
  rule.edits_change_linux = true;
  rule.on_node = check_call;
  rule.on_instance = check_call;
  rule.on_source = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
