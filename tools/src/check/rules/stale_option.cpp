#include <algorithm>
#include <charconv>
#include <set>
#include <utility>

#include "check/build/cmake_commands.hpp"
#include "check/build/make_variables.hpp"
#include "check/build/python_calls.hpp"
#include "check/build/shared_words.hpp"
#include "check/facts/facts.hpp"
#include "check/facts/syntax.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

constexpr int kOldestEver = 10;
constexpr int kOldestInCuda13 = 75;
// A file with one of these chooses its options by the release.
constexpr std::string_view kVersionTests =
    "cuda_version cudatoolkit_version compiler_version nvcc_version version.cuda bare_metal "
    "torch.__version__ torch_version";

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
  for (const std::string& entry : split(list, ";,=\"'")) {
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

/// The statements, commands or lines of the file.
std::vector<TokenRange> statements_of(const SourceFile& file) {
  if (file.kind == FileKind::make) return build::lines_of(file.code);
  std::vector<TokenRange> ranges;
  if (file.kind == FileKind::cmake) {
    for (const build::CMakeCommand& command : build::read_commands(file))
      ranges.push_back(command.arguments());
  } else if (file.kind == FileKind::python) {
    const build::PythonScript script(file);
    for (const build::Statement& statement : script.statements())
      ranges.push_back(statement.tokens);
  }
  return ranges;
}

/// The tokens that are values of one of `lists`, or of a variable that goes into such a value or
/// follows `sm_` or `compute_`.
std::set<int> tokens_listing_architectures(const SourceFile& file, std::string_view lists) {
  const Tokens& code = file.code;
  const std::vector<TokenRange> statements = statements_of(file);
  std::set<int> tokens;
  std::set<std::string, std::less<>> variables;
  for (const TokenRange& statement : statements) {
    int list_end = 0;
    for (int i = statement.begin; i < statement.end; ++i) {
      const std::string_view word = code[i].text;
      if (contains_any(word, lists)) {
        // In a dict of the environment, the value ends where the next entry begins.
        list_end = file.kind == FileKind::python && code[i + 1].in(": =")
                       ? std::min(i + 3, statement.end)
                       : statement.end;
      } else if (file.kind == FileKind::cmake && is_in_capitals(word) && !contains(word, "$")) {
        list_end = 0;
      }
      if (i < list_end) tokens.insert(i);
      if (i < list_end && file.kind == FileKind::python) variables.emplace(word);
      if (i >= list_end && !contains_any(word, "sm_$ compute_$")) continue;
      for (std::string& name : build::variables_in_word(word)) variables.insert(std::move(name));
    }
  }
  for (const TokenRange& statement : statements) {
    const bool is_assignment = file.kind == FileKind::cmake
                                   ? code[statement.begin - 2].in("set SET")
                                   : code[statement.begin + 1] == "=";
    const std::string name = file.kind == FileKind::make
                                 ? build::variable_of(code, statement)
                                 : std::string(is_assignment ? code[statement.begin].text : "");
    for (int i = statement.begin;
         i < statement.end && variables.count(name) != 0 && code[i] != "CACHE"; ++i)
      tokens.insert(i);
  }
  return tokens;
}

/// Takes the string out of its list, with one comma.
std::vector<Edit> without(const SourceFile& file, int string) {
  const Tokens& code = file.code;
  if (code[code[string].parent] != "[" || !code[string - 1].in("[ ,") ||
      !code[string + 1].in("] ,"))
    return {};
  const bool has_comma = code[string + 1] == ",";
  const Offset begin =
      has_comma || code[string - 1] == "[" ? code[string].begin : code[string - 1].begin;
  const Offset end = has_comma ? code[string + 2].begin : code[string].end();
  if (contains(file.slice(begin, end), "#"))
    return {{code[string].begin, code[has_comma ? string + 1 : string].end(), ""}};
  return {{begin, end, ""}};
}

/// A branch for one platform counts too.
void check_standards(Context& context, const build::PythonScript& script) {
  for (int i = 0; i < script.code.size(); ++i) {
    const std::vector<std::string> words = split(script.literal(i).value_or(""), " ");
    for (const std::string& word : words) {
      if (!contains(word, "std") || (!ends_with(word, "++11") && !ends_with(word, "++14")))
        continue;
      Finding& finding = context.report(script.file, script.code[i],
                                        text("PyTorch 2.1 and later refuse `{}`", word));
      finding.advice = "Delete the option; PyTorch passes the standard that it needs.";
      if (words.size() == 1) finding.edits = without(script.file, i);
    }
  }
}

void check(Context& context, const SourceFile& file) {
  const std::vector<build::SharedWord> words = build::shared_words(file);
  if (words.empty() || contains_any(lower_case(file.text), kVersionTests)) return;
  // cuport's BuildExtension drops stale options, but PyTorch reads its own list from the
  // environment.
  bool has_options_dropped = false;
  if (file.kind == FileKind::python) {
    const build::PythonScript script(file);
    has_options_dropped = build::builds_with_cuport(script);
    if (!has_options_dropped && file.code.has("cpp_extension")) check_standards(context, script);
  }
  const std::set<int> listed =
      tokens_listing_architectures(file, "CUDA_ARCHITECTURES TORCH_CUDA_ARCH_LIST");
  for (const build::SharedWord& word : words) {
    int architecture = has_options_dropped ? 0 : architecture_in_option(word.text);
    if (architecture == 0 && listed.count(word.token) != 0)
      architecture = oldest_in_list(word.text);
    if (architecture <= 0 || architecture >= kOldestInCuda13) continue;
    context
        .report({&file, word.begin},
                text("CUDA 13 refuses architectures below 75, such as {}", architecture))
        .severity = Severity::warning;
    return;
  }
}

Rule describe() {
  Rule rule;
  rule.name = "stale-option";
  rule.summary = "A C++ standard or GPU architecture that is now refused";
  rule.why =
      "PyTorch needs C++17 from 2.1 on, and CUDA 13 starts at sm_75, on every platform. `--fix` "
      "deletes "
      "the standard, and so lets PyTorch choose. An architecture draws a warning and stays, since "
      "CUDA 12 "
      "builds for it. cuport.torch's `BuildExtension` and `load` drop both where they are refused, "
      "but not from `TORCH_CUDA_ARCH_LIST`. "
      "A "
      "file that tests a version is passed over.";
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
