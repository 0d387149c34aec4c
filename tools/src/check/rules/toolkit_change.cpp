#include "check/facts/facts.hpp"
#include "check/facts/removals.hpp"
#include "check/facts/signature.hpp"
#include "check/facts/syntax.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

constexpr std::string_view kPropertiesRemovedIn13 =
    "clockRate memoryClockRate deviceOverlap kernelExecTimeoutEnabled computeMode "
    "maxTexture1DLinear singleToDoublePrecisionPerfRatio cooperativeMultiDeviceLaunch";
constexpr std::string_view kUnsynchronized =
    "__shfl __shfl_up __shfl_down __shfl_xor __ballot __any __all";

const std::vector<Removal>& removals() {
  static const std::vector<Removal> table = {
      {"cudaBindTexture cudaBindTexture2D cudaBindTextureToArray cudaBindTextureToMipmappedArray "
       "cudaUnbindTexture cudaGetTextureReference cudaGetTextureAlignmentOffset",
       "CUDA 12", "", "", "Use a cudaTextureObject_t."},
      {"cudaBindSurfaceToArray cudaGetSurfaceReference", "CUDA 12", "", "",
       "Use a cudaSurfaceObject_t."},
      {"cudaProfilerInitialize", "CUDA 12", "", "",
       "Delete the call; Nsight takes its settings itself."},
      {"cudaConfigureCall cudaSetupArgument cudaLaunch", "CUDA 10.1", "", "",
       "Call cudaLaunchKernel."},
      {"cusparseScsrmv cusparseDcsrmv cusparseScsrmm cusparseDcsrmm cusparseScsrmm2 "
       "cusparseDcsrmm2 "
       "cusparseScsrgemm cusparseDcsrgemm",
       "CUDA 11", "", "", "Call cusparseSpMV, cusparseSpMM or cusparseSpGEMM."},
      {"cusparseCsrmvEx cusparseScsrsv2_solve cusparseDcsrsv2_solve cusparseScsrsm2_solve "
       "cusparseDcsrsm2_solve cusparseScsrgemm2 cusparseDcsrgemm2 cusparseScsr2dense "
       "cusparseSdense2csr",
       "CUDA 12", "", "",
       "Use cuSPARSE's generic calls, such as cusparseSpMV, cusparseSpSV and cusparseSpGEMM."},
      {"cudaThreadSynchronize", "CUDA 13", "cudaDeviceSynchronize"},
      {"cudaThreadExit", "CUDA 13", "cudaDeviceReset"},
      {"cudaThreadSetLimit", "CUDA 13", "cudaDeviceSetLimit"},
      {"cudaThreadGetLimit", "CUDA 13", "cudaDeviceGetLimit"},
      {"cudaThreadSetCacheConfig", "CUDA 13", "cudaDeviceSetCacheConfig"},
      {"cudaThreadGetCacheConfig", "CUDA 13", "cudaDeviceGetCacheConfig"},
      {"cudaSetDoubleForDevice cudaSetDoubleForHost", "CUDA 13", "", "",
       "Delete the call, which did nothing."},
      {"cudaLaunchCooperativeKernelMultiDevice cooperative_groups::this_multi_grid "
       "cg::this_multi_grid",
       "CUDA 13", "", "",
       "Launch on each GPU with cudaLaunchCooperativeKernel, and order them with events."},
      {"nvToolsExt.h", "CUDA 12.9", "nvtx3/nvToolsExt.h", "",
       "Include <nvtx3/nvToolsExt.h>, and link no nvToolsExt library."},
      {"nvToolsExtCuda.h", "CUDA 12.9", "nvtx3/nvToolsExtCuda.h"},
      {"nvToolsExtCudaRt.h", "CUDA 12.9", "nvtx3/nvToolsExtCudaRt.h"},
      {"cuda_surface_types.h cuda_texture_types.h surface_functions.h texture_fetch_functions.h",
       "CUDA 13", "cuda_runtime.h"}};
  return table;
}

/// Whether the object before this member is declared as a cudaDeviceProp.
bool is_device_property(const Tokens& tokens, int member) {
  if (!tokens[member - 1].in(". ->")) return false;
  for (int i = 0; i < member; ++i) {
    if (!tokens[i].in("cudaDeviceProp getCurrentDeviceProperties getDeviceProperties")) continue;
    // As far as the name that the type declares, or the whole of a statement that calls the getter.
    const bool is_type = tokens[i] == "cudaDeviceProp";
    const TokenRange statement = {is_type ? i : tokens.statement_start(i),
                                  tokens.find(is_type ? "; { , ) =" : "; {", {i, tokens.size()})};
    if (statement.holds(member) || tokens.has(tokens[member - 2].text, statement)) return true;
  }
  return false;
}

void check_atomic_add(Context& context, const SourceFile& file, const Declaration& function) {
  const Tokens& code = file.code;
  const Token& name = code[function.name];
  const std::vector<std::string_view> wanted = {"atomicAdd", "(",      "double", "*",
                                                ",",         "double", ")"};
  if (name != "atomicAdd" || !function.has_body || !function.scope.empty() ||
      name.reach.tests_toolkit || signature(code, function) != wanted) {
    return;
  }
  Finding& finding = context.report({&file, name.begin},
                                    "CUDA has its own `atomicAdd(double*, double)` from sm_60 on");
  const int last = code.close_of(function.head.end);
  if (last == code.size()) return;
  const Offset begin = file.line_start(code[function.head.begin].begin);
  const Offset end = file.line_end(code[last].begin);
  if (file.text.find_first_not_of(" \t", begin) != code[function.head.begin].begin ||
      file.text.find_first_not_of(" \t;", code[last].end()) < end) {
    return;
  }
  const std::string newline = file.newline(begin);
  finding.suggestion = {
      {begin, begin, "#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600" + newline},
      {end, end, newline + "#endif"}};
}

void check_token(Context& context, const SourceFile& file, const Tokens& tokens, int i,
                 LibraryNames& library_names) {
  const Token& token = tokens[i];
  const auto report = [&](const std::string& message, const std::string& advice) -> Finding& {
    Finding& finding = context.report({&file, token.begin}, message);
    finding.advice = advice;
    return finding;
  };
  if (token.in(kPropertiesRemovedIn13) && is_device_property(tokens, i)) {
    report(text("CUDA 13 removed `cudaDeviceProp::{}`", token.text), "Ask cudaDeviceGetAttribute.");
  } else if (token == "texture" && tokens[i + 1] == "<" && !token.in_body) {
    report("CUDA 12 removed texture references", "Use a cudaTextureObject_t.");
  } else if (token == "cudaDeviceSynchronize" && is_for_device_alone({&file, token.begin})) {
    report("CUDA 12 removed `cudaDeviceSynchronize` from device code",
           "Move what follows into a kernel, and launch that into cudaStreamTailLaunch.");
  } else if (token.in(kUnsynchronized) && tokens[i + 1] == "(" && library_names.holds(tokens, i)) {
    report(text("`{}` does not exist from sm_70 on", token.text),
           text("Call `{}_sync` with the mask of the threads that take part.", token.text));
  }
}

void check(Context& context, const SourceFile& file) {
  for (const Declaration& declaration : file.declarations)
    check_atomic_add(context, file, declaration);
  report_removals(context, file, removals());
  const std::string words =
      text("{} {} texture cudaDeviceSynchronize", kPropertiesRemovedIn13, kUnsynchronized);
  LibraryNames library_names(context.facts, file);
  file.for_each(words, [&](const Tokens& tokens, int i) {
    if (!tokens[i].reach.tests_toolkit) check_token(context, file, tokens, i, library_names);
  });
}

Rule describe() {
  Rule rule;
  rule.name = "toolkit-change";
  rule.summary = "Something that CUDA 12 or 13 added or removed";
  rule.why =
      "Texture references, shuffles without a mask, NVTX 2, `cudaDeviceProp::clockRate`, "
      "`cudaThreadSynchronize` and a project's own `atomicAdd(double*, double)` fail on Linux "
      "too, but a port is often when the toolkit changes. `--fix` renames the `cudaThread` "
      "functions; the other replacements are suggestions. A shuffle gets none, since only you "
      "know which threads take part. Code is passed over only where a test of the version or of "
      "`__CUDA_ARCH__` may keep CUDA 13 out.";
  rule.advice = "Use the replacement, or test CUDART_VERSION.";
  rule.symptoms = {
      undefined_name(kPropertiesRemovedIn13),
      undefined_name(kUnsynchronized),
      {"", R"x(function "atomicAdd\(double \*, double\)" has already been defined)x",
       R"x(k.cu(3): error: function "atomicAdd(double *, double)" has already been defined)x"},
      {"", "texture is not a template", "k.cu(1): error: texture is not a template"}};
  for (const Symptom& symptom : symptoms_of(removals())) rule.symptoms.push_back(symptom);
  rule.example.file = "a.cu";
  rule.example.before = R"(
void wait() { cudaThreadSynchronize(); }
)";
  rule.example.after = R"(
void wait() { cudaDeviceSynchronize(); }
)";
  rule.on_source = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
