#include "front/table.hpp"

#include "front/rule_names.hpp"
#include "report/report.hpp"
#include "text.hpp"

namespace cuport::detail::front {
namespace {

constexpr const char* kAll = "check verify build test port";
constexpr const char* kAllButPort = "check verify build test";
constexpr const char* kBuilders = "verify build test port";

// clang-format off
std::vector<Option> of_check() {
  return {
    {&Options::fix, "check", "",
     {"--fix", "", "Make the edits that the drop-in cannot, and report the rest"}},
    {&Options::diff, "check", "",
     {"--diff", "", "Print those edits as a patch; alone, it changes no file"}},
    {&Options::enabled_rules, "check port", "enable",
     {"--enable", "RULE,...", "Also report these rules' findings that neither stop a port nor change its answers"},
     Meaning::rule},
    {&Options::no_toolkit, "check port", "no-toolkit",
     {"--no-toolkit", "",
      "Use the built-in model of CUDA's headers, which is faster, even if they are installed"}},
    {&Options::parse_seconds, "check port", "",
     {"--parse-seconds", "N",
      "Refuse a file that takes clang more CPU time (default: by its size and its libraries)"}},
    {&Options::explained_rule, "check", "",
     {"--explain", "RULE", "Print why a rule exists, with an example, and exit"}},
  };
}

std::vector<Option> of_port() {
  return {
    {&Options::diff, "port", "", {"--diff", "", "Print the port as a patch; write and build nothing"}},
    {&Options::adds_workflow, "port", "",
     {"--workflow", "", "Add a GitHub workflow that builds on Windows and keeps the products"}},
  };
}

std::vector<Option> shared() {
  return {
    {&Options::with_dropin, kAllButPort, "dropin",
     {"--dropin", "", "Take the project as it is with the drop-in and its flags"}},
    {&Options::format, kAll, "format",
     {"--format", "", "How to print the findings (default: text)"},
     Meaning::plain, report::format_names()},
    {&Options::fail_on, kAll, "fail-on",
     {"--fail-on", "",
      "The least finding that gives the exit status 1 (default: warning; in build and test, error)"},
     Meaning::plain, {"warning", "error", "never"}},
    {&Options::baseline, kAll, "baseline",
     {"--baseline", "FILE", "Leave out the findings that this file has"}, Meaning::path},
    {&Options::write_baseline, kAllButPort, "",
     {"--write-baseline", "", "Put today's findings in the baseline"}},
    {&Options::settings, kAll, "",
     {"--settings", "FILE",
      "Read the settings here (default: the nearest cuport.toml or pyproject.toml)"}},
    {&Options::no_settings, kAll, "", {"--no-settings", "", "Read no settings"}},
    {&Options::disabled_rules, kAll, "disable",
     {"--disable", "RULE,...", "Neither report nor fix these rules"}, Meaning::rule},
    {&Options::list_rules, kAllButPort, "", {"--list-rules", "", "Print the rules and exit"}},
    {&Options::excluded, kAll, "exclude",
     {"--exclude", "PATTERN", "Do not examine the files or folders that match; * and ? are wildcards"},
     Meaning::pattern},
    {&Options::compile_commands, kAll, "compile-commands",
     {"-p,--compile-commands", "PATH", "Take the flags from this compile_commands.json, or its folder"},
     Meaning::path},
    {&Options::include_folders, kAll, "include",
     {"-I", "FOLDER", "Look for headers here"}, Meaning::path},
    {&Options::definitions, kAll, "define", {"-D", "NAME[=VALUE]", "Define a macro"}},
    {&Options::undefinitions, kAll, "undefine", {"-U", "NAME", "Undefine a macro"}},
    {&Options::jobs, kAll, "jobs",
     {"-j,--jobs", "N", "Work on N files at once (default: one for each core)"}},
  };
}

std::vector<Option> of_the_toolchain() {
  return {
    {&Options::msvc, kBuilders, "msvc",
     {"--msvc", "VERSION", "The cl.exe to stand in for, such as 19.44"}},
    {&Options::cuda, kBuilders, "cuda", {"--cuda", "RELEASE", "13.0 or later, or `newest`"}},
    {&Options::headers, kBuilders, "headers",
     {"--headers", "FOLDER", "Microsoft's headers and libraries, in place of the stand-ins"},
     Meaning::path},
    {&Options::prefixes, kBuilders, "prefix",
     {"--prefix", "FOLDER", "The Windows build of a dependency, with include/, lib/ and bin/"},
     Meaning::path},
    {&Options::architecture, kBuilders, "arch",
     {"--arch", "GPU", "Compile for this GPU alone: `native`, or one such as sm_90"},
     Meaning::architecture},
    {&Options::standard, kBuilders, "std", {"-std,--std", "", "Overrule the build's standard"},
     Meaning::plain, {"c++14", "c++17", "c++20", "c11", "c17"}},
    {&Options::for_nvcc, kBuilders, "nvcc-flag", {"--nvcc-flag", "FLAG", "Give it to nvcc.exe"}},
    {&Options::for_cl, kBuilders, "cl-flag", {"--cl-flag", "FLAG", "Give it to cl.exe"}},
  };
}

std::vector<Option> of_the_build_systems() {
  return {
    {&Options::for_cmake, kBuilders, "cmake-option", {"--cmake-option", "OPTION", "Give it to CMake"}},
    {&Options::for_make, kBuilders, "make-option", {"--make-option", "OPTION", "Give it to make"}},
    {&Options::targets, kBuilders, "target",
     {"--target", "NAME", "Have CMake or make build this, and not the default"}},
    {&Options::config_settings, kBuilders, "config-setting",
     {"--config-setting", "KEY=VALUE", "Give it to a Python project's build back end"},
     Meaning::assignment},
    {&Options::python_versions, kBuilders, "python",
     {"--python", "VERSION,...", "The versions of Python to build for, such as 3.12"},
     Meaning::version},
    {&Options::torch_versions, kBuilders, "torch",
     {"--torch", "VERSION,...", "The versions of PyTorch to build for"}, Meaning::version},
    {&Options::torch_cuda, kBuilders, "torch-cuda",
     {"--torch-cuda", "INDEX_OR_FILE", "Where to get PyTorch's CUDA wheel for Windows"},
     Meaning::path_or_url},
    {&Options::no_cuda, kBuilders, "no-cuda",
     {"--no-cuda", "", "Build a Python project as on a machine without CUDA"}},
  };
}

std::vector<Option> of_the_run() {
  return {
    {&Options::no_build_files, "verify", "",
     {"--no-build-files", "", "Read and run no build file; the flags are those given here"}},
    {&Options::output, "build test", "",
     {"-o,--output", "FOLDER", "Put the programs, DLLs and wheels here (default: in the cache)"}},
    {&Options::root, kBuilders, "root",
     {"--root", "FOLDER", "The folder to copy (default: the repository, or as high as the build reads)"},
     Meaning::path},
    {&Options::uncopied, kBuilders, "no-copy",
     {"--no-copy", "PATTERN", "Leave the files or folders that match out of the private copy"},
     Meaning::pattern},
    {&Options::clean, kAll, "", {"--no-cache,--clean", "", "Parse or build from scratch"}},
    {&Options::timeout, kBuilders, "timeout",
     {"--timeout", "SECONDS", "The longest that any step may take (default: two hours)"}},
    {&Options::test_timeout, "test", "test-timeout",
     {"--test-timeout", "SECONDS", "The longest that one test may take (default: ten minutes)"}},
    {&Options::junit, "test", "", {"--junit", "FILE", "Write the results as JUnit XML"}},
  };
}
// clang-format on

bool is_architecture(std::string_view word) {
  constexpr std::string_view kPrefix = "sm_";
  if (!starts_with(word, kPrefix)) return word == "native";
  word.remove_prefix(kPrefix.size());
  if (ends_with(word, "a") || ends_with(word, "f")) word.remove_suffix(1);
  return !word.empty() && word.find_first_not_of("0123456789") == std::string_view::npos;
}

}  // namespace

bool Option::is_for(Verb verb) const { return is_one_of(word_for(verb), commands); }

std::string Option::long_name() const { return split(usage.names, ",").back(); }

const std::vector<Option>& all_options() {
  static const std::vector<Option> options = [] {
    std::vector<Option> all;
    for (const auto group :
         {of_port, of_check, shared, of_the_toolchain, of_the_build_systems, of_the_run}) {
      for (Option& option : group()) all.push_back(std::move(option));
    }
    return all;
  }();
  return options;
}

Words items_of(const Option& option, const Words& values) {
  const bool has_commas = option.meaning == Meaning::rule || option.meaning == Meaning::version;
  return has_commas ? split(join(values, ","), ", ") : values;
}

std::string fault_in(const Option& option, const std::string& item) {
  if (option.meaning == Meaning::rule && !is_rule(item))
    return text("there is no rule `{}`; see --list-rules, of `check` and of `verify`", item);
  if (option.meaning == Meaning::architecture && !is_architecture(item))
    return text("`{}` is neither `native` nor a value such as sm_90", item);
  if (option.meaning == Meaning::assignment && (starts_with(item, "=") || !contains(item, "=")))
    return text("`{}` is not of the form KEY=VALUE", item);
  return "";
}

}  // namespace cuport::detail::front
