#include "judge/options.hpp"

#include <algorithm>

#include "judge/phrases.hpp"
#include "os/files.hpp"
#include "text.hpp"

namespace cuport::detail::judging {
namespace {

constexpr std::string_view kSignsOfArchitectures = "arch gencode sm compute capabilit gpu";

/// "61" for compute_61 or sm_61; else nothing.
std::string architecture_in(const std::string& name) {
  const bool is_one = starts_with(name, "compute_") || starts_with(name, "sm_");
  const std::string number(is_one ? after(name, "_") : "");
  return number.size() >= 2 ? number : "";
}

/// CMake writes 61 for sm_61, and PyTorch 6.1.
Words spellings_of_architecture(const std::string& number) {
  std::string dotted = number;
  dotted.insert(std::min(dotted.find_last_of("0123456789"), dotted.size()), ".");
  return {"compute_" + number, "sm_" + number, dotted, number};
}

/// cl.exe takes a dash or a slash, and prints a slash.
Words spellings_of_options(const Words& options) {
  Words spellings;
  // Where a message quotes two, the later is the likelier to be the project's own.
  for (auto option = options.rbegin(); option != options.rend(); ++option) {
    spellings.push_back(*option);
    if (starts_with(*option, "/")) spellings.push_back("-" + option->substr(1));
  }
  return spellings;
}

/// nvcc takes a bare option of cl.exe's for a second source, and does not say which it is.
Words options_for_cl_among(const Words& words) {
  Words options;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const bool is_value =
        i > 0 && is_one_of(words[i - 1], "-Xcompiler --compiler-options -Xlinker");
    if (words[i].rfind('/') == 0 && !is_value) options.push_back(words[i]);
  }
  return options;
}

/// Without these, code that builds on Linux would mean something else.
bool is_worth_a_note(const std::string& option) {
  return is_one_of(option, "-fopenmp -include") || starts_with(option, "-std=") ||
         starts_with(option, "-isystem");
}

}  // namespace

bool is_about_an_option(const Diagnostic& diagnostic) {
  if (diagnostic.place) return false;
  if (diagnostic.tool == "cl") return starts_with(diagnostic.code, "D");
  if (diagnostic.code != "fatal") return false;
  return diagnostic.tool == "nvcc" ||
         (diagnostic.tool == "ptxas" && contains_any(diagnostic.text, "option architecture"));
}

void judge_option(const Project& project, const Compile& compile, const Diagnostic& diagnostic,
                  Notebook& notebook) {
  Words options = quoted_in(diagnostic.text);
  const bool has_build_file = !project.build.build_file.empty();
  if (!diagnostic.is_error) {
    if (diagnostic.code != "D9002" || options.empty() || !is_worth_a_note(options[0])) return;
    const std::string giver =
        has_build_file ? display_path(project.build.build_file) : "The command line";
    notebook.add_note(text("{} gives cl.exe {}, which it ignores (D9002).", giver, options[0]));
    return;
  }
  const bool is_cl = diagnostic.tool == "cl";
  if (options.empty() && !is_cl) options = options_for_cl_among(compile.words);
  const std::string number = options.empty() ? "" : architecture_in(options[0]);
  const std::optional<Place> place =
      number.empty() ? project.naming(spellings_of_options(options))
                     : project.naming(spellings_of_architecture(number), kSignsOfArchitectures);
  report::Finding& finding = notebook.add(
      "build-option", place.value_or(has_build_file ? project.anywhere() : Place{compile.source}),
      is_cl ? text("cl.exe stops with error {}: {}", diagnostic.code, diagnostic.text)
            : text("{}: {}", diagnostic.tool, as_phrase(diagnostic.text)));
  if (!number.empty()) {
    finding.advice =
        text("Name only the architectures that CUDA {} has, or choose another toolkit with --cuda.",
             project.result.toolchain.cuda);
  } else if (diagnostic.code == "D8016") {
    finding.advice = "Give each of the two only in the configurations that lack the other.";
  } else if (!is_cl && !options.empty() && starts_with(options[0], "/")) {
    finding.advice = text("Give nvcc.exe an option for cl.exe as -Xcompiler={}.", options[0]);
  }
}

}  // namespace cuport::detail::judging
