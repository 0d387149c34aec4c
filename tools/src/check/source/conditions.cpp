#include "check/source/conditions.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string>
#include <utility>

#include "check/source/limits.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

using Value = std::optional<long long>;

// Projects wrap the compilers' macros in their own (MY_OS_WINDOWS), so each is known by a part of
// its name, between underscores.
constexpr std::string_view kWindowsParts = "WIN32 WIN64 MSVC MSC";
// WINDOWS is a plain word too (SLIDING_WINDOWS), so it counts only beside these or one prefix.
constexpr std::string_view kPartsAboutPlatforms =
    "OS PLATFORM SYS SYSTEM IS ON FOR TARGET HOST BUILD";
constexpr std::string_view kLinuxParts =
    "LINUX linux UNIX unix POSIX GNUC GNUG GCC GLIBC GLIBCXX LP64 x86 ELF INT128";
constexpr std::string_view kOtherPlatformParts =
    "APPLE MACH MACOS ANDROID FreeBSD OpenBSD NetBSD sun AIX CYGWIN MINGW32 MINGW64 EMSCRIPTEN "
    "ROCM HIP HIPCC MUSA MUSACC AMDGCN RTC OBJC";
// Linux may be built with these, and Windows is not.
constexpr std::string_view kNotOnWindowsParts = "clang CLANG aarch64 arm ARM UNISTD PTHREAD DLFCN";
constexpr std::string_view kSettingsRatherThanPlatforms = "WIN32_LEAN_AND_MEAN _WIN32_WINNT";
constexpr std::string_view kGnuFeatureTests = "__has_attribute __has_builtin __has_feature";
// The endings of portability libraries' own tests for GCC's features, and for yet other compilers.
constexpr std::array<std::string_view, 6> kWrappedCompilerTests = {
    "_HAS_ATTRIBUTE", "_HAS_BUILTIN", "_HAS_FEATURE",
    "_HAS_EXTENSION", "_HAS_WARNING", "_VERSION_CHECK"};
constexpr long long kMsvcVersion = 1930;
constexpr long long kGccVersion = 12;
constexpr std::pair<std::string_view, long long> kMacrosOfCuda13[] = {
    {"CUDA_VERSION CUDART_VERSION", 13000},
    {"__CUDACC_VER_MAJOR__", 13},
    {"__CUDACC_VER_MINOR__", 0},
    {"CUB_VERSION THRUST_VERSION", 300001},
    {"CCCL_VERSION", 3000001},
    {"CCCL_MAJOR_VERSION", 3},
    {"__CUDACC__ __NVCC__", 1}};
constexpr long long kArchitecturesOfCuda13[] = {750, 800, 860, 890, 900, 1000, 1200};

bool has_part(std::string_view name, std::string_view parts) {
  for (const std::string& part : split(name, "_")) {
    if (is_one_of(part, parts)) return true;
  }
  return false;
}

bool names_windows(std::string_view name) {
  return has_part(name, kWindowsParts) || ends_with(name, "_WIN") || name == "_M_X64" ||
         (has_part(name, "WINDOWS") &&
          (split(name, "_").size() <= 2 || has_part(name, kPartsAboutPlatforms)) &&
          !has_part(name, "SLIDING NUM MAX USE N"));
}

bool tests_another_compiler(std::string_view name) {
  return !names_windows(name) &&
         std::any_of(kWrappedCompilerTests.begin(), kWrappedCompilerTests.end(),
                     [&](std::string_view ending) { return ends_with(name, ending); });
}

/// What a macro's name alone says of it.
std::optional<bool> is_predefined(std::string_view name, Platform platform) {
  const bool windows = platform == Platform::windows;
  if (is_one_of(name, kSettingsRatherThanPlatforms)) return std::nullopt;
  if (names_windows(name)) return windows;
  if (has_part(name, kLinuxParts) || is_one_of(name, kGnuFeatureTests)) return !windows;
  if (has_part(name, kOtherPlatformParts)) return false;
  if (windows && tests_another_compiler(name)) return false;
  if (windows && (has_part(name, kNotOnWindowsParts) || name == "HAVE_SYS_TIME_H")) return false;
  return std::nullopt;
}

int precedence(const Token& token) {
  constexpr std::array<std::string_view, 5> kLevels = {
      "|| or", "&& and", "== != < > <= >=", "+ - | & ^ << >>", "* / %"};
  for (int level = 0; level < static_cast<int>(kLevels.size()); ++level) {
    if (token.in(kLevels[level])) return level + 1;
  }
  return 0;
}

Value combine(const Token& op, Value left, Value right) {
  if (op.in("|| or") && (left.value_or(0) != 0 || right.value_or(0) != 0)) return 1;
  if (op.in("&& and") && (left == 0 || right == 0)) return 0;
  if (!left || !right) return std::nullopt;
  if (op.in("|| or")) return 0;
  if (op.in("&& and")) return 1;
  if (op == "==") return *left == *right;
  if (op == "!=") return *left != *right;
  if (op == "<") return *left < *right;
  if (op == ">") return *left > *right;
  if (op == "<=") return *left <= *right;
  if (op == ">=") return *left >= *right;
  return std::nullopt;
}

class Evaluator {
 public:
  /// With an `architecture`, the toolkit is CUDA 13. Without one, it may be any.
  Evaluator(const Tokens& tokens, Platform platform, const Macros& macros, Value architecture)
      : tokens_(tokens), platform_(platform), macros_(macros), architecture_(architecture) {}

  Value whole() {
    const Value value = expression(1);
    return at_ == tokens_.size() ? value : std::nullopt;
  }

  Value defined(std::string_view name) const {
    if (toolkits_value(name)) return 1;
    if (const auto given = macros_.given.find(name); given != macros_.given.end())
      return given->second;
    const std::optional<bool> by_name = is_predefined(name, platform_);
    const Macros::Definitions* definitions = own_definitions(name);
    if (definitions == nullptr) return by_name ? Value(*by_name) : std::nullopt;
    const Macros::Definition& here = definitions->on(platform_);
    const Macros::Definition& there = definitions->on(other_platform());
    // One that the project defines for Windows, in case it is missing, may be the system's on
    // Linux.
    if (!here.is_possible) {
      const bool may_be_the_systems = platform_ == Platform::gnu_linux && there.is_possible &&
                                      !there.is_certain && by_name != false;
      return may_be_the_systems ? std::nullopt : Value(0);
    }
    // One that both platforms may define is a setting, and either branch may be built.
    return !there.is_possible && (here.is_certain || by_name == true) ? Value(1) : std::nullopt;
  }

 private:
  Value toolkits_value(std::string_view name) const {
    if (!architecture_ || name == "__CUDA_ARCH__") return architecture_;
    for (const auto& [names, value] : kMacrosOfCuda13) {
      if (is_one_of(name, names)) return value;
    }
    return std::nullopt;
  }

  Platform other_platform() const {
    return platform_ == Platform::windows ? Platform::gnu_linux : Platform::windows;
  }

  /// Null if the compiler or the build may define the macro, or if the project does not.
  const Macros::Definitions* own_definitions(std::string_view name) const {
    const bool is_the_compilers =
        (starts_with(name, "_") || is_one_of(name, "WIN32 WIN64 linux unix")) &&
        is_platform_macro(name);
    const auto found = macros_.defined.find(name);
    if (found == macros_.defined.end() || is_the_compilers ||
        macros_.in_build_files.count(name) != 0)
      return nullptr;
    return &found->second;
  }

  /// The value of a macro that the project sets to one number for each platform.
  Value own_value(std::string_view name) const {
    const Macros::Definitions* definitions = own_definitions(name);
    if (definitions == nullptr || macros_.given.count(name) != 0) return std::nullopt;
    const Macros::Definition& here = definitions->on(platform_);
    const Macros::Definition& there = definitions->on(other_platform());
    return here.is_certain && here.value != there.value ? here.value : std::nullopt;
  }

  Value expression(int lowest) {
    Value left = operand();
    while (precedence(tokens_[at_]) >= lowest) {
      const Token& op = tokens_[at_++];
      left = combine(op, left, expression(precedence(op) + 1));
    }
    return left;
  }

  Value operand() {
    if (depth_ == kDeepestNesting) {
      at_ = tokens_.size() + 1;
      return std::nullopt;
    }
    ++depth_;
    const Value value = nested_operand();
    --depth_;
    return value;
  }

  Value nested_operand() {
    const Token& token = tokens_[at_++];
    if (token.in("! not")) {
      const Value value = operand();
      return value ? Value(*value == 0) : std::nullopt;
    }
    if (token == "(") {
      const Value value = expression(1);
      return tokens_[at_++] == ")" ? value : std::nullopt;
    }
    if (token.kind == Token::Kind::number) {
      return std::strtoll(std::string(token.text).c_str(), nullptr, 0);
    }
    if (token == "defined") {
      const Token& name = tokens_[tokens_[at_] == "(" ? at_ + 1 : at_];
      at_ = tokens_.next(at_);
      return defined(name.text);
    }
    if (tokens_[at_] == "(") {
      at_ = tokens_.next(at_);
      if (platform_ == Platform::windows && tests_another_compiler(token.text)) return 0;
    }
    if (const Value value = toolkits_value(token.text)) return value;
    if (const Value value = own_value(token.text)) return value;
    const Value known = defined(token.text);
    if (known == 1 && macros_.given.count(token.text) != 0) return std::nullopt;
    if (known != 1) return known;
    if (token == "_MSC_VER") return kMsvcVersion;
    if (token == "__GNUC__") return kGccVersion;
    const bool is_number =
        contains(token.text, "VER") || contains(token.text, "MINOR") || token.in(kGnuFeatureTests);
    return is_number ? std::nullopt : known;
  }

  const Tokens& tokens_;
  Platform platform_;
  const Macros& macros_;
  Value architecture_;
  int at_ = 0;
  int depth_ = 0;
};

std::optional<bool> value_of(const Directive& condition, Platform platform, const Macros& macros,
                             Value architecture) {
  if (condition.name == "else" || condition.is_include_guard) return true;
  Evaluator evaluator(condition.tokens, platform, macros, architecture);
  const bool tests_a_name = ends_with(condition.name, "def");
  const Value value =
      tests_a_name ? evaluator.defined(condition.tokens[0].text) : evaluator.whole();
  if (!value) return std::nullopt;
  return (*value != 0) != ends_with(condition.name, "ndef");
}

}  // namespace

std::optional<bool> evaluate(const Directive& condition, Platform platform, const Macros& macros) {
  return value_of(condition, platform, macros, std::nullopt);
}

ToolkitValues evaluate_for_cuda_13(const Directive& condition, const Macros& macros) {
  const Tokens& tokens = condition.tokens;
  // A test of whether __CUDA_ARCH__ exists parts the host's pass from the device's, and both run.
  const bool compares_a_release =
      std::any_of(tokens.items.begin(), tokens.items.end(), [](const Token& token) {
        return (token.kind == Token::Kind::number && token != "0") ||
               (token.is_word() && !token.in("defined __CUDA_ARCH__ __CUDACC__"));
      });
  if (!compares_a_release) return {true, true, false};
  ToolkitValues values;
  for (const long long architecture : kArchitecturesOfCuda13) {
    const std::optional<bool> value = value_of(condition, Platform::windows, macros, architecture);
    (!value ? values.is_ever_unknown : *value ? values.is_ever_true : values.is_ever_false) = true;
  }
  return values;
}

bool is_platform_macro(std::string_view name) {
  return starts_with(name, "__") || is_predefined(name, Platform::windows).has_value();
}

bool tests_toolkit(const Directive& condition) {
  if (condition.tokens.has("__has_include") && condition.tokens.has("ATen c10 THC")) return true;
  return condition.tokens.has(
      "__CUDA_ARCH__ CUDA_VERSION CUDART_VERSION __CUDACC_VER_MAJOR__ __CUDACC_VER__ CUB_VERSION "
      "THRUST_VERSION CCCL_VERSION CCCL_MAJOR_VERSION TORCH_VERSION_MAJOR TORCH_VERSION_MINOR");
}

}  // namespace cuport::detail
