#include "judge/judge.hpp"

#include <algorithm>
#include <set>

#include "judge/blame.hpp"
#include "judge/build_failures.hpp"
#include "judge/links.hpp"
#include "judge/phrases.hpp"
#include "judge/summary.hpp"
#include "os/files.hpp"
#include "text.hpp"

namespace cuport::detail::judging {
namespace {

/// Judges one project's build, step by step.
class BuildJudge {
 public:
  BuildJudge(const Project& project, const std::string& command, Notebook& notebook, Tally& tally)
      : project_(project),
        result_(project.result),
        is_verify_(command == "verify"),
        notebook_(notebook),
        tally_(tally) {}

  void judge() {
    tally_.toolchain = result_.toolchain;
    for (const std::string& note : result_.notes) notebook_.add_note(note);
    const std::size_t faults = notebook_.faults();
    judge_compiles();
    judge_all_links();
    // A finding in what did compile and link, such as an empty DLL, does not stop a build.
    const bool is_explained = notebook_.faults() > faults && has_failed_tool_;
    const bool is_known_to_engine = add_what_the_engine_saw();
    if (result_.failure) {
      // The engine's own findings, such as a file's name, are not why a project's tool stopped.
      const bool is_engines = result_.failure->step == "package" || result_.failure->output.empty();
      judge_step(*result_.failure, is_explained || (is_known_to_engine && is_engines));
    }
    account_for_sources(notebook_.faults() > faults);
  }

 private:
  /// Make and setup.py try compiles and links that are meant to fail, to learn what the system has.
  /// One of those counts only if the build stopped there. CMake's are not recorded.
  bool counts(bool is_projects, bool has_succeeded, const std::string& diagnostics) const {
    if (is_projects || is_one_of(project_.build.system, "cmake list")) return true;
    // A probe makes its source first, so a missing one is the project's, even in `-gcc gone.c`.
    if (contains(diagnostics, "error: no input files")) return true;
    if (has_succeeded || !result_.failure) return false;
    // make goes on after an error, and Python does not.
    constexpr std::size_t kLastWords = 4000;
    std::string_view output = result_.failure->output;
    if (project_.build.system != "make") output = tail(output, kLastWords);
    const Words lines = split(diagnostics, "\r\n");
    return std::any_of(lines.begin(), lines.end(), [&](const std::string& line) {
      return contains(line, "error") && contains(output, line);
    });
  }

  void judge_compiles() {
    for (const Compile& compile : result_.compiles) {
      if (compile.state == "skipped" ||
          !counts(compile.is_projects, compile.succeeded, compile.diagnostics))
        continue;
      compiles_.push_back(&compile);
      // `verify` goes on without an excluded file that fails, and a real build does not.
      if (notebook_.is_excluded(compile.source)) continue;
      has_failed_tool_ |= !compile.succeeded;
      for (const std::string& library : compile.borrowed)
        notebook_.add_note(library + " is this machine's. Windows needs its own copy of it.");
      if (compile.uses_torch && is_verify_)
        notebook_.add_note(text("The headers are those of PyTorch {}.", result_.toolchain.torch));
      if (judge_compile(project_, compile, notebook_) && is_file(compile.source)) count(compile);
    }
  }

  void count(const Compile& compile) {
    const std::string source = display_path(compile.source);
    (compile.tool == "nvcc" ? tally_.by_nvcc : tally_.by_clang).insert(source);
    if (compile.state == "cached" || result_.is_reused) tally_.unchanged.insert(source);
    if (!compile.succeeded && compile.lost_kernels.empty()) tally_.refused.insert(source);
    tally_.has_dropin |= compile.has_dropin();
    tally_.is_dropin_unadopted |= compile.dropin == "added" && !project_.build.build_file.empty();
  }

  void judge_all_links() {
    std::set<std::string> objects;
    for (const Compile* compile : compiles_) objects.insert(compile->object);
    std::vector<const Link*> links;
    for (const Link& link : result_.links) {
      const bool is_projects =
          std::any_of(link.inputs.begin(), link.inputs.end(),
                      [&](const std::string& input) { return objects.count(input) != 0; });
      // The objects of `nvcc a.cu -o a` are temporary, but its program stays, as a probe's does
      // not.
      if (!counts(is_projects || is_file(link.output), link.succeeded, link.diagnostics)) continue;
      links.push_back(&link);
      has_failed_tool_ |= !link.succeeded;
      // A static library passes its objects on to the links that take it.
      objects.insert(link.output);
      const bool is_linked = link.succeeded && link.unjudged.empty();
      (is_linked ? tally_.linked : tally_.not_linked).insert(name_of(link.output));
      if (link.succeeded && !link.unjudged.empty())
        tally_.reasons_not_to_link.insert(as_phrase(link.unjudged));
    }
    if (project_.build.system == "list" && !compiles_.empty())
      tally_.reasons_not_to_link.insert("a list of sources does not say what to link");
    judge_links(project_, compiles_, links, notebook_);
  }

  /// Returns whether that has an error or a failure.
  bool add_what_the_engine_saw() {
    const std::size_t faults = notebook_.faults();
    for (const Problem& problem : result_.problems) {
      const Place place = problem.place.path.empty() ? project_.anywhere() : problem.place;
      notebook_.add(problem.rule, place, problem.message).details = problem.details;
    }
    for (const EngineGap& gap : result_.gaps)
      notebook_.add_failure(gap.kind, {gap.file}, gap.message);
    return notebook_.faults() > faults;
  }

  void judge_step(const Failure& failure, bool is_explained) {
    if (failure.timed_out) {
      notebook_.add_failure("timeout", project_.anywhere(), as_sentence(failure.message));
    } else if (result_.status == "tests-failed") {
      tally_.test_failures.push_back(as_sentence(failure.message));
      notebook_.add_advice(result_.advice);
    } else {
      judge_failure(project_, failure, is_explained, notebook_);
    }
  }

  /// Lists the sources that were not compiled, and lets no build pass that left out too much.
  void account_for_sources(bool has_fault) {
    std::set<std::string> reached;
    bool has_compiled_cuda = false;
    for (const Compile& compile : result_.compiles) {
      reached.insert(compile.source);
      reached.insert(compile.read.begin(), compile.read.end());
      has_compiled_cuda |= compile.tool == "nvcc" && compile.is_projects;
    }
    for (const EngineGap& gap : result_.gaps) reached.insert(gap.file);
    const bool has_stopped = result_.status == "failed" && project_.build.system != "list";
    std::size_t left = 0;
    std::size_t cuda_left = 0;
    for (const std::string& source : project_.build.sources) {
      if (notebook_.is_excluded(source)) {
        if (is_verify_) notebook_.add_gap("excluded", {source}, "It is excluded.");
      } else if (reached.count(source) == 0) {
        ++left;
        if (extension_of(source) == ".cu") ++cuda_left;
        if (is_verify_) add_left_out(source, has_stopped);
      }
    }
    if (has_stopped) return;
    // A build of generated sources alone still makes products, but gives `verify` nothing to judge.
    if ((is_verify_ ? compiles_.empty() : result_.compiles.empty()) && !has_fault) {
      notebook_.add_failure("nothing-compiled", project_.anywhere(),
                            left == 0 ? "There is no C, C++ or CUDA file to compile."
                                      : "The build compiles none of these sources. `cuport verify "
                                        "--no-build-files` would.");
    } else if (cuda_left > 0 && !has_compiled_cuda && !project_.build.is_partial &&
               project_.build.system != "list") {
      notebook_.add("not-built", project_.anywhere(),
                    text("the project has {}, and its build for Windows compiles none",
                         counted(cuda_left, "CUDA file")));
    }
  }

  void add_left_out(const std::string& source, bool has_stopped) {
    if (has_stopped) {
      notebook_.add_gap("not-reached", {source}, "The build failed without compiling this file.");
    } else {
      notebook_.add_gap("not-in-build", {source},
                        "The build does not compile this file, and no compiled file includes it.");
    }
  }

  const Project& project_;
  const Result& result_;
  const bool is_verify_;
  Notebook& notebook_;
  Tally& tally_;
  std::vector<const Compile*> compiles_;
  bool has_failed_tool_ = false;
};

}  // namespace

Verdict judge(const std::vector<Build>& builds, const std::string& command,
              const IsExcluded& is_excluded) {
  Verdict verdict;
  Texts texts;
  Notebook notebook(is_excluded);
  Tally tally;
  for (const Build& build : builds) {
    const Project project(build, texts);
    BuildJudge(project, command, notebook, tally).judge();
    verdict.has_failed |= project.result.status != "built";
    if (!project.result.output.empty()) verdict.output_folders.push_back(project.result.output);
  }
  verdict.report = notebook.as_report(texts);
  verdict.is_incomplete = notebook.is_incomplete();
  summarise(tally, command, verdict);
  return verdict;
}

}  // namespace cuport::detail::judging
