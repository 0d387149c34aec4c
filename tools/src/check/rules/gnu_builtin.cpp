#include "check/facts/facts.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

constexpr std::string_view kGnuWords =
    "__PRETTY_FUNCTION__ __asm__ __volatile__ __typeof__ __typeof __alignof__ "
    "__extension__ __thread __int128 __int128_t __uint128_t __float128 __always_inline "
    "__INT_MAX__ __FLT_MAX__ __FLT_MIN__ __FLT_EPSILON__ __DBL_MAX__ __DBL_MIN__ __DBL_EPSILON__";
constexpr std::string_view kGnuWordsThatCudaDefines = "__restrict__ __inline__";
constexpr std::string_view kBuiltinsOfMsvc =
    "addressof offsetof bit_cast launder is_constant_evaluated huge_val huge_valf nan nanf nans "
    "nansf assume_aligned LINE COLUMN FILE FUNCTION align__ assume memcmp strlen";
constexpr std::string_view kGnuAtomics =
    "fetch_and_add fetch_and_sub fetch_and_or fetch_and_and add_and_fetch sub_and_fetch "
    "synchronize "
    "bool_compare_and_swap val_compare_and_swap lock_test_and_set lock_release load_n store_n "
    "exchange_n compare_exchange_n fetch_add fetch_sub add_fetch sub_fetch thread_fence";
constexpr std::string_view kCudaHeaders =
    "cuda.h cuda_runtime.h cuda_runtime_api.h cuda_fp16.h cuda_bf16.h cublas_v2.h "
    "aten/cuda/cudacontext.h c10/cuda/cudastream.h c10/cuda/cudaguard.h";

bool is_gnu_builtin(std::string_view name) {
  for (const std::string_view prefix : {"__sync_", "__atomic_"}) {
    if (starts_with(name, prefix)) return is_one_of(name.substr(prefix.size()), kGnuAtomics);
  }
  constexpr std::string_view kPrefix = "__builtin_";
  if (!starts_with(name, kPrefix)) return is_one_of(name, kGnuWords);
  return !is_one_of(name.substr(kPrefix.size()), kBuiltinsOfMsvc);
}

void check(Context& context, const SourceFile& file) {
  const Facts& facts = context.facts;
  const auto has_cuda_words = [&] {
    return facts.languages(file).cuda || facts.includes(file, kCudaHeaders);
  };
  for (const Tokens* run : file.token_runs()) {
    const Tokens& tokens = *run;
    for (int i = 0; i < tokens.size(); ++i) {
      const Token& word = tokens[i];
      if (!starts_with(word.text, "__") && word != "typeof") continue;
      const bool is_missing = is_gnu_builtin(word.text) ||
                              (word == "typeof" && tokens[i + 1] == "(") ||
                              (word.in(kGnuWordsThatCudaDefines) && !has_cuda_words());
      // nvcc has this one in device code, whatever the host compiler.
      if (word == "__builtin_unreachable" &&
          facts.sight().has({&file, word.begin}, Sight::kOnDevice))
        continue;
      if (!is_missing || !facts.is_system_name(file, tokens, i)) continue;
      Finding& finding =
          context.report(file, word, text("`{}` is GCC's, and MSVC does not have it", word.text));
      if (contains(word.text, "int128"))
        finding.advice =
            "Keep two 64-bit halves. A product's high half is __umul64hi(a, b) on the device, and "
            "__umulh(a, b) with MSVC.";
      finding.is_cured_by_dropin =
          facts.dropin_supplies(file, word.text) && (word != "__asm__" || has_cuda_words());
    }
  }
}

Rule describe() {
  Rule rule;
  rule.name = "gnu-builtin";
  rule.summary = "A builtin or keyword of GCC's";
  rule.why =
      "MSVC has none of `__builtin_clz`, `__asm__`, `__PRETTY_FUNCTION__`, `__int128` and their "
      "kin. The drop-in has the common ones.";
  rule.advice = "Use the standard spelling, or add a branch for _MSC_VER.";
  rule.symptoms = {undefined_name(kGnuWords),
                   {"C4235", "__int128",
                    "a.cpp(2): error C4235: nonstandard extension used: '__int128' keyword not "
                    "supported on this architecture"},
                   undefined_name(kGnuWordsThatCudaDefines),
                   {"C2065 C3861", R"(\b(__(?:builtin|sync|atomic)_\w+))",
                    "a.cpp(4): error C3861: '__builtin_clz': identifier not found"}};
  rule.example.file = "a.cpp";
  rule.example.before = R"(
const char* name() { return __PRETTY_FUNCTION__; }
)";
  rule.example.after = R"(
const char* name() { return __func__; }
)";
  rule.on_source = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
