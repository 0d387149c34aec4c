#include "judge/blame.hpp"

#include <algorithm>
#include <map>

#include "judge/build_failures.hpp"
#include "judge/cures.hpp"
#include "judge/options.hpp"
#include "judge/phrases.hpp"
#include "judge/stand_ins.hpp"
#include "os/files.hpp"
#include "text.hpp"

namespace cuport::detail::judging {
namespace {

using report::Finding;

struct Warning {
  /// NVIDIA's numbers, Microsoft's codes, or the name of clang's warning.
  std::string_view codes;
  const char* consequence;
};
constexpr Warning kWarnings[] = {
    {"20011 20013 20014", "If a kernel reaches this call, nvcc drops the kernel's code."},
    {"C4013", "If Windows lacks the function, the link fails (LNK2019)."},
    {"61 63 66 68 69 173 514 767 1053",
     "The value is not the one written. On Windows `long` has 32 bits, as has an enum that names "
     "no type."},
    {"62 221 222", "The value is not the one written."},
    {"C4129", "The text then differs from Linux's."},
    {"C5030", "The type's layout then differs from Linux's."},
};

/// These change no value that the author meant: -1 and ~0 for all bits set, and Microsoft's
/// INFINITY and HUGE_VALF, which overflow on purpose. Most of GCC's attributes change none either.
bool is_harmless(const Diagnostic& warning, const std::string& source_line) {
  if (warning.code == "C5030") return !contains_any(warning.text, "packed aligned vector_size");
  constexpr std::size_t kEnough = 24;
  const std::string start = replaced(warning.at_caret.substr(0, kEnough), "(", "");
  if (warning.code == "68") return find_word(start, "-1") == 0 || find_word(start, "~0") == 0;
  return is_one_of(warning.code, "221 222") && contains(start, "1e+300") &&
         !contains(source_line, "1e+300");
}

/// The name that a line defines as a macro, with its `(` if it takes arguments; else nothing.
std::string macro_defined_by(std::string_view line) {
  line = trimmed(line);
  if (!starts_with(line, "#") || !starts_with(trimmed(line.substr(1)), "define")) return "";
  line = trimmed(after(line, "define"));
  std::size_t end = 0;
  while (end < line.size() && is_name_character(line[end])) ++end;
  return std::string(line.substr(0, line.substr(end, 1) == "(" ? end + 1 : end));
}

struct Macro {
  std::string name;
  Place place;
};

class Blame {
 public:
  Blame(const Project& project, const Compile& compile, Notebook& notebook)
      : project_(project), compile_(compile), notebook_(notebook) {}

  bool judge() {
    const std::size_t faults = notebook_.faults();
    if (!judge_output(compile_.diagnostics, Try::first)) return false;
    for (const std::string& output : compile_.hidden) judge_output(output, Try::hidden);
    if (compile_.succeeded) judge_output(compile_.with_asserts, Try::with_asserts);
    for (const LostKernel& kernel : compile_.lost_kernels) {
      const bool is_placed = project_.is_users(kernel.place.path);
      notebook_.add("empty-kernel", is_placed ? kernel.place : source(), kernel.message);
      has_error_ = true;
    }
    if (compile_.succeeded || notebook_.faults() > faults) return true;
    if (has_error_) {
      notebook_.add_failure("excluded", source(),
                            "It does not compile, for an excluded file's errors.");
      return false;
    }
    constexpr std::size_t kLastWords = 300;
    const std::string said = as_phrase(tail(compile_.diagnostics, kLastWords));
    notebook_.add_failure("toolchain", source(),
                          text("The compiler failed, and gave no error in the code. {}.",
                               said.empty() ? "It said nothing" : as_valid_utf8(said)));
    return false;
  }

 private:
  enum class Try : unsigned char { first, hidden, with_asserts };

  bool is_systems(const std::string& path) const {
    return project_.is_stand_in(path) || project_.is_microsofts(path);
  }
  Place source() const { return {compile_.source}; }

  bool is_promoted_warning(const Diagnostic& error) const {
    // These three have a warning's number, and are errors by default.
    if (!is_one_of(error.code.substr(0, 2), "C4 C5") || is_one_of(error.code, "C4576 C4716 C4984"))
      return false;
    return std::any_of(compile_.words.begin(), compile_.words.end(), [](const std::string& word) {
      return has_word(word, "/WX") || has_word(word, "-WX");
    });
  }

  /// The last try of a CUDA file that fails has the drop-in.
  bool passes_with_dropin() const {
    return compile_.tool == "nvcc" && !compile_.has_dropin() && !compile_.hidden.empty() &&
           !contains(compile_.hidden.back(), "error");
  }

  /// It is false if the first error is cuport's, since whatever comes after may only follow from
  /// it.
  bool judge_output(const std::string& output, Try attempt) {
    bool has_error_in_code = false;
    for (const Diagnostic& each : parse_diagnostics(output, compile_.folder)) {
      if (is_about_an_option(each)) {
        judge_option(project_, compile_, each, notebook_);
        has_error_ |= each.is_error;
      } else if (!each.is_error) {
        if (attempt != Try::with_asserts) judge_warning(each);
      } else if (add_error(each, attempt, has_error_in_code)) {
        has_error_in_code = has_error_ = true;
      } else if (!has_error_in_code) {
        if (attempt != Try::hidden) add_failure(each);
        return false;
      }
    }
    return true;
  }

  /// It is false, and adds nothing, if the error is not the project's.
  bool add_error(const Diagnostic& error, Try attempt, bool follows_another) {
    if (!error.place) return add_error_without_place(error);
    const std::string& path = error.place->path;
    const bool is_in_system = is_systems(path);
    if (const std::optional<Place> hider = is_in_system ? header_that_hides() : std::nullopt) {
      Finding& finding = notebook_.add("compile-error", *hider,
                                       "the system's headers include this file in place of their "
                                       "own, whose name differs at most in case");
      finding.advice = "Rename it, or take its folder off the include path.";
      if (!follows_another)
        finding.details = {text("The compiler says at {}: {}", shown(*error.place), error.text)};
      return true;
    }
    const std::optional<Macro> macro =
        project_.is_users(path) ? std::nullopt : macro_that_breaks(*error.place);
    if (macro && is_in_system) {
      Finding& finding =
          notebook_.add("compile-error", macro->place,
                        text("the macro `{}` replaces a name in the system's header {}",
                             macro->name, name_of(path)));
      finding.advice = "Rename the macro, or define it after that header is included.";
      finding.details = {text("The compiler says at {}: {}", shown(*error.place), error.text)};
      if (passes_with_dropin()) finding.cure = report::Cure::dropin;
      return true;
    }
    if (is_ours(error)) return false;
    // One error in a system's header draws many more from it, which say nothing new.
    if (follows_another && is_in_system && !users_place(error)) return true;
    Finding& finding = add_placed_error(error);
    if (macro) {
      finding.details.push_back(
          text("That line has `{}`, which is a macro from {}.", macro->name, shown(macro->place)));
    } else if (project_.is_librarys(path) && !users_place(error) &&
               error.missing_header().empty()) {
      // `cuport check` does not read the library, and its advice is for the library's authors.
      finding.fields.clear();
      finding.advice =
          "The error is in a library outside the project: patch that library, or take "
          "a release of it that supports Windows.";
    }
    if (attempt == Try::with_asserts) {
      finding.message += ", in a Debug build";
      finding.details.emplace_back("The file compiles only while NDEBUG is defined.");
    }
    return true;
  }

  bool add_error_without_place(const Diagnostic& error) {
    if (starts_with(lower_case(error.text), "no such file") && !is_file(compile_.source)) {
      add_missing_source(project_, compile_.source, notebook_);
      return true;
    }
    if (is_one_of(error.tool, "clang nvcc")) return false;
    if (starts_with(error.text, "Ptx assembly aborted")) return has_error_;
    // ptxas knows only the lines of the PTX, but it quotes the instruction or the function.
    const std::string name = first_quoted(error.text);
    const auto has_name = [&](const std::string& line) { return has_word(line, name); };
    const Place place =
        project_.texts.find(project_.users_files_of(compile_), has_name).value_or(source());
    Finding& finding = notebook_.add(error.tool == "nvlink" ? "link-error" : "compile-error", place,
                                     text("{}: {}", error.tool, error.text));
    add_cure(finding, text("{} fatal : {}", error.tool, error.text), compile_.has_dropin());
    return true;
  }

  Finding& add_placed_error(const Diagnostic& error) {
    const Place origin = error.place.value_or(source());
    const std::optional<Place> own = users_place(error);
    const Place place = own ? *own : including(origin.path);
    const bool is_missing = !error.missing_header().empty();
    Finding& finding =
        notebook_.add(is_missing ? "missing-header" : "compile-error", place, error.text);
    if (!(place == origin))
      finding.details.push_back(text("The compiler says so at {}.", shown(origin)));
    if (is_promoted_warning(error))
      finding.details.emplace_back("cl.exe only warns of this, but the build has /WX (C2220).");
    const bool is_known = add_cure(finding, error, compile_.has_dropin(),
                                   project_.texts.line_at(own ? place : origin));
    if (is_missing && is_known) notebook_.rule_out_dependency(error.missing_header());
    return finding;
  }

  void judge_warning(const Diagnostic& warning) {
    const std::optional<Place> place = users_place(warning);
    if (!place || !warning.place) return;
    const bool is_in_own_code = *warning.place == *place;
    if (is_in_own_code && warning.code == "C4838") {
      if (notebook_.is_excluded(place->path)) return;
      notebook_.add_gap(
          "narrowing", *place,
          "This narrows in braces. Only cl.exe can tell an error (C2398) from a warning.");
    }
    if (!is_in_own_code && !project_.is_in_math_model(warning.place->path)) return;
    for (const auto& [codes, consequence] : kWarnings) {
      if (!is_one_of(warning.code, codes)) continue;
      const std::string source_line = project_.texts.line_at(*place);
      if (is_harmless(warning, source_line)) continue;
      Finding& finding = notebook_.add("compile-warning", *place, warning.text);
      finding.details = {consequence};
      add_cure(finding, warning, compile_.has_dropin(), source_line);
    }
  }

  void add_failure(const Diagnostic& error) {
    notebook_.rule_out_dependency(error.missing_header());
    std::string where = error.place ? " at " + shown(*error.place) : "";
    const std::optional<Place> reached = users_place(error);
    if (reached && !(reached == error.place)) where += ", from " + shown(*reached);
    notebook_.add_failure(
        "stand-in", source(),
        text("cuport's stand-ins for Microsoft's compiler and headers failed{}: {}. That is no "
             "finding in your code; --headers takes Microsoft's own.",
             where, error.text));
  }

  std::optional<Place> users_place(const Diagnostic& diagnostic) const {
    if (diagnostic.place && project_.is_users(diagnostic.place->path)) return diagnostic.place;
    for (const Place& caller : diagnostic.callers) {
      if (project_.is_users(caller.path)) return caller;
    }
    return std::nullopt;
  }

  bool is_ours(const Diagnostic& error) const {
    const std::string path = error.place.value_or(source()).path;
    if (project_.is_microsofts(path) && !error.missing_header().empty()) return true;
    if (is_about_a_lack(project_, compile_, error)) return true;
    if (project_.is_in_math_model(path)) return !users_place(error);
    // cl.exe takes what NVIDIA's front end writes for it, and clang nearly always does.
    if (compile_.reached_host_step && !project_.is_users(path)) return true;
    return project_.is_stand_in(path) && !(users_place(error) && is_misuse_of_a_template(error));
  }

  /// The user's #include that led to a header. The preprocessor resumes on the next line.
  Place including(const std::string& header) const {
    for (const std::vector<Place>& steps : compile_.passes) {
      bool is_inside = false;
      for (const Place& step : steps) {
        if (is_inside && project_.is_users(step.path)) return {step.path, step.line - 1};
        is_inside |= step.path == header;
      }
    }
    return source();
  }

  /// A file of the user's that a system header includes, such as Time.h for <time.h>.
  std::optional<Place> header_that_hides() const {
    for (const std::vector<Place>& steps : compile_.passes) {
      for (std::size_t i = 1; i < steps.size(); ++i) {
        // The preprocessor enters a file at line 1, and resumes one at a later line.
        const bool is_entered = steps[i].line == 1 && steps[i].path != compile_.source;
        if (is_entered && is_systems(steps[i - 1].path) && project_.is_users(steps[i].path))
          return Place{steps[i].path};
      }
    }
    return std::nullopt;
  }

  /// The user's macros that are defined when the preprocessor first enters a header.
  const std::map<std::string, Place>& macros_before(const std::string& header) {
    const auto [entry, is_new] = macros_.try_emplace(header);
    if (!is_new || compile_.passes.empty()) return entry->second;
    // Each file that is open at that moment has been read up to the line at which it resumes.
    std::map<std::string, int> resumes_at;
    bool is_past = false;
    for (const Place& step : compile_.passes.front()) {
      is_past |= step.path == header;
      if (!is_past && project_.is_users(step.path)) resumes_at.try_emplace(step.path, 0);
      const auto open = resumes_at.find(step.path);
      if (is_past && open != resumes_at.end() && open->second == 0) open->second = step.line;
    }
    for (const auto& [path, end] : resumes_at) {
      int number = 0;
      for (const std::string& line : project_.texts.lines_of(path)) {
        if (++number == end) break;
        entry->second.try_emplace(macro_defined_by(line), Place{path, number});
      }
    }
    return entry->second;
  }

  std::optional<Macro> macro_that_breaks(const Place& place) {
    const std::map<std::string, Place>& macros = macros_before(place.path);
    const std::string line = project_.texts.line_at(place);
    for (const std::string& name : names_in(before(before(line, "//"), "/*"))) {
      // The stand-ins' private names are not Microsoft's.
      if (starts_with(name, "_") && project_.is_stand_in(place.path)) continue;
      auto found = macros.find(name);
      if (found == macros.end() && contains(line, name + "(")) found = macros.find(name + "(");
      if (found != macros.end()) return Macro{name, found->second};
    }
    return std::nullopt;
  }

  const Project& project_;
  const Compile& compile_;
  Notebook& notebook_;
  bool has_error_ = false;
  std::map<std::string, std::map<std::string, Place>> macros_;
};

}  // namespace

bool judge_compile(const Project& project, const Compile& compile, Notebook& notebook) {
  return Blame(project, compile, notebook).judge();
}

}  // namespace cuport::detail::judging
