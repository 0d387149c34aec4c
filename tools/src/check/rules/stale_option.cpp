#include <charconv>
#include <utility>

#include "check/build/build_file.hpp"
#include "check/build/script.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

constexpr int kOldestEver = 10;
constexpr int kOldestInCuda13 = 75;

/// 0 if there is none.
int leading_number(std::string_view text) {
  int number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

// PyTorch's names for the architectures that CUDA 13 has dropped.
constexpr std::pair<std::string_view, int> kGenerations[] = {
    {"Kepler Kepler+Tesla", 35}, {"Maxwell Maxwell+Tegra", 50}, {"Pascal", 60}, {"Volta", 70}};

/// The oldest in a list such as "60-real;75", or PyTorch's "6.0;7.5+PTX" or "Pascal"; else 0.
int oldest_in_list(std::string_view list) {
  int oldest = 0;
  for (const std::string& entry : split(list, " ;,=\"'")) {
    int number = leading_number(join(split(entry, "."), ""));
    for (const auto& [names, value] : kGenerations)
      number = is_one_of(entry, names) ? value : number;
    if (number >= kOldestEver && (oldest == 0 || number < oldest)) oldest = number;
  }
  return oldest;
}

/// The 60 of "-arch=sm_60" or of "arch=compute_60,code=sm_60"; else 0.
int architecture_in_option(std::string_view word) {
  for (const std::string_view prefix : {"compute_", "sm_"}) {
    const std::size_t at = word.find(prefix);
    if (at != std::string_view::npos && (at == 0 || word[at - 1] == '='))
      return leading_number(word.substr(at + prefix.size()));
  }
  return 0;
}

/// A branch for Windows alone counts too.
void check_standard(Context& context, const SourceFile& file, const build::Mention& value) {
  if ((value.uses_on_windows & (build::kCompiler | build::kNvcc)) == 0) return;
  for (const std::string& word : split(value.text, " ")) {
    if (!contains(word, "std") || (!ends_with(word, "++11") && !ends_with(word, "++14"))) continue;
    Finding& finding =
        context.report({&file, value.begin}, text("PyTorch 2.1 and later refuse `{}`", word));
    finding.advice = "Delete the option; PyTorch passes the standard that it needs.";
    finding.is_cured_by_dropin = true;
  }
}

/// Returns whether the value has one that is refused.
bool check_architectures(Context& context, const SourceFile& file, const build::Mention& value) {
  for (const std::string& word : split(value.text, " \n")) {
    int architecture = architecture_in_option(word);
    if (architecture == 0 && (value.uses & build::kArchitectures) != 0)
      architecture = oldest_in_list(word);
    if (architecture <= 0 || architecture >= kOldestInCuda13) continue;
    Finding& finding =
        context.report(build::place_of(file, value, word),
                       text("CUDA 13 refuses architectures below 75, such as {}", architecture));
    finding.severity = Severity::warning;
    finding.is_cured_by_dropin = true;
    return true;
  }
  return false;
}

void check(Context& context, const SourceFile& file) {
  if (!file.describes_a_build || build::has_adopted_dropin(context.facts, file)) return;
  const bool uses_pytorch = is_one_of("cpp_extension", build::script_of(file).words);
  // One warning of the architectures is enough for a file.
  bool has_warned = false;
  for (const build::Mention& value : build::values_in(context.facts, file)) {
    if (value.is_versioned) continue;
    if (uses_pytorch) check_standard(context, file, value);
    if (!has_warned && value.reach.is_shared())
      has_warned = check_architectures(context, file, value);
  }
}

Rule describe() {
  Rule rule;
  rule.name = "stale-option";
  rule.summary = "A C++ standard or GPU architecture that is now refused";
  rule.why =
      "PyTorch needs C++17 from 2.1 on, and CUDA 13 starts at sm_75, on every platform. An "
      "architecture draws only a warning, since CUDA 12 builds for it. The drop-in, which `cuport "
      "port` adopts, drops both on Windows where they are refused, in `TORCH_CUDA_ARCH_LIST` too. "
      "An option under a comparison such as `<` or `VERSION_LESS` is taken to be chosen by the "
      "release, and is passed over.";
  rule.advice = "Delete the architectures below 75, or pass them only to CUDA 12.";
  rule.symptoms = {
      {"", R"(Unsupported gpu architecture '(?:compute|sm)_[2-7]\d')",
       "nvcc fatal   : Unsupported gpu architecture 'compute_60'"},
      {"",
       R"(C\+\+(?:17|20) or later compatible compiler is required|You need C\+\+(?:17|20) to compile PyTorch)",
       "all.h(4): fatal error C1189: #error:  C++17 or later compatible compiler is required to "
       "use PyTorch."}};
  rule.example.file = "setup.py";
  rule.example.before = R"(
from torch.utils.cpp_extension import CUDAExtension
CUDAExtension("x", ["x.cu"], extra_compile_args={"nvcc": ["-std=c++14", "-O3"]})
)";
  rule.example.after = R"(
from torch.utils.cpp_extension import CUDAExtension
CUDAExtension("x", ["x.cu"], extra_compile_args={"nvcc": ["-O3"]})
)";
  rule.on_build_file = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
