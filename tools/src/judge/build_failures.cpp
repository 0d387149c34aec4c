#include "judge/build_failures.hpp"

#include <algorithm>

#include "front/file_kind.hpp"
#include "judge/options.hpp"
#include "judge/phrases.hpp"
#include "os/files.hpp"
#include "text.hpp"

namespace cuport::detail::judging {
namespace {

constexpr std::size_t kMostDetails = 6;
// Each is sought in the build files and the log.
constexpr std::size_t kMostStops = 100;
// The standard modules that Python's documentation marks "Availability: Unix".
constexpr std::string_view kUnixModules =
    "fcntl resource pwd grp posix termios tty pty syslog readline curses _curses crypt nis spwd";

/// Where and why a tool stopped.
struct Stop {
  std::optional<Place> place;
  std::string message;
  Words details;
  /// The source or the dependency that it misses, if that is why.
  std::string source;
  std::string dependency;
};

bool is_compiled(const std::string& path) {
  const FileKind kind = kind_of(path);
  return (kind != FileKind::other && kind < FileKind::python) || is_object(path);
}

/// Each of the path's endings, from the longest to the file's name: a build file has some of it.
Words endings_of(const std::string& path) {
  Words endings = {path};
  for (std::size_t at = path.find('/'); at != std::string::npos; at = path.find('/', at + 1))
    endings.push_back(path.substr(at + 1));
  return endings;
}

/// Reads what the tools of one failed step printed. Each function is given the index of a line.
class Log {
 public:
  Log(const Project& project, const std::string& output)
      : project_(project),
        folder_(folder_of(project.build.build_file)),
        lines_(split_lines(output)) {}

  std::vector<Stop> stops() const {
    std::vector<Stop> found;
    std::optional<Stop> pythons;
    for (std::size_t i = 0; i < lines_.size() && found.size() < kMostStops; ++i) {
      const std::string_view line = trimmed(lines_[i]);
      if (starts_with(line, "CMake Error")) {
        found.push_back(of_cmake(i));
      } else if (starts_with(line, "ninja: error: ")) {
        found.push_back(of_ninja(i));
      } else if (contains(line, ": *** ")) {
        if (std::optional<Stop> stop = of_make(i)) found.push_back(*stop);
      } else if (starts_with(line, "File \"") && contains(line, "\", line ")) {
        // Of several tracebacks the last one ends the script, but it may be only the back end's.
        const Stop stop = of_python(i);
        if (stop.place || !pythons || !pythons->place) pythons = stop;
      }
    }
    if (pythons && found.empty()) found.push_back(*pythons);
    return found;
  }

  /// The last lines before `end` that say something of a failure.
  Words last_lines(std::size_t end = std::string::npos) const {
    Words lines;
    for (std::size_t i = std::min(end, lines_.size()); i > 0 && lines.size() < kMostDetails; --i) {
      const std::string_view line = trimmed(lines_[i - 1]);
      if (contains(line, ": *** ") && !lines.empty()) break;
      if (line.empty() || starts_with(line, "ninja: ") || contains(line, "ing directory '") ||
          contains(line, "not remade because"))
        continue;
      lines.insert(lines.begin(), as_phrase(line));
      if (starts_with(line, "FAILED: ")) break;
    }
    return lines;
  }

 private:
  /// "FILE:LINE", if the file is the user's.
  std::optional<Place> users_place(std::string_view words, const std::string& folder) const {
    const int line = take_number(words, ":");
    const std::string path = absolute_from(folder, words);
    return line > 0 && project_.is_users(path) ? std::optional(Place{path, line}) : std::nullopt;
  }

  std::optional<Place> cmakes_place(std::string_view frame) const {
    frame = trimmed(frame);
    if (ends_with(frame, ":")) frame.remove_suffix(1);
    return users_place(ends_with(frame, ")") ? frame.substr(0, frame.rfind(" (")) : frame, folder_);
  }

  /// "CMake Error at FILE:LINE (COMMAND):", indented paragraphs, and perhaps a call stack.
  Stop of_cmake(std::size_t head) const {
    Stop stop;
    const std::string_view rest = after(lines_[head], "CMake Error");
    if (starts_with(rest, " at ")) stop.place = cmakes_place(rest.substr(4));
    Words paragraphs = {std::string(starts_with(rest, ":") ? rest.substr(1) : "")};
    const std::size_t margin = lines_[head].find('C');
    bool is_in_stack = false;
    for (std::size_t i = head + 1; i < lines_.size(); ++i) {
      const std::string_view line = trimmed(lines_[i]);
      if (starts_with(line, "Call Stack")) {
        is_in_stack = true;
      } else if (lines_[i].find_first_not_of(' ') <= margin || starts_with(line, "CMake Error")) {
        break;
      } else if (is_in_stack) {
        if (!stop.place) stop.place = cmakes_place(line);
      } else if (line.empty()) {
        paragraphs.emplace_back();
      } else {
        paragraphs.back().append(" ").append(line);
      }
    }
    for (const std::string& paragraph : paragraphs) {
      const std::string phrase = as_phrase(paragraph);
      if (!phrase.empty() && stop.details.size() <= kMostDetails) stop.details.push_back(phrase);
    }
    const std::string all = join(stop.details, " ");
    stop.message =
        "CMake stops: " + (stop.details.empty() ? "it gives no reason" : stop.details[0]);
    if (!stop.details.empty()) stop.details.erase(stop.details.begin());
    if (starts_with(all, "Cannot find source file") && !stop.details.empty())
      stop.source = stop.details[0];
    stop.dependency = starts_with(all, "Could NOT find ")
                          ? std::string(before(after(all, " find "), " "))
                          : first_quoted(after(all, "package configuration file provided by"));
    return stop;
  }

  /// What make and ninja say of a file that does not exist and has no rule.
  Stop without_a_rule(std::string message, const std::string& file) const {
    Stop stop;
    stop.message = std::move(message);
    stop.place = project_.naming(endings_of(file));
    if (is_compiled(file)) stop.source = file;
    return stop;
  }

  Stop of_ninja(std::size_t at) const {
    const std::string_view words = after(lines_[at], "ninja: error: ");
    const bool is_missing = contains(words, "missing and no known rule");
    return without_a_rule("ninja stops: " + as_phrase(words),
                          is_missing ? first_quoted(words) : "");
  }

  /// "FILE:LINE: *** WHY.  Stop.", "make: *** No rule ..." or "make: *** [FILE:LINE: TARGET] Error
  /// 1".
  std::optional<Stop> of_make(std::size_t at) const {
    const std::string& line = lines_[at];
    const std::string_view words = before(after(line, ": *** "), "  Stop.");
    if (starts_with(words, "Waiting for") || starts_with(words, "Deleting ")) return std::nullopt;
    const std::string message = "make stops: " + as_phrase(words);
    if (starts_with(words, "No rule to make target"))
      return without_a_rule(message, first_quoted(words));
    Stop stop;
    const bool is_recipe = starts_with(words, "[");
    const std::string_view origin =
        is_recipe ? before(words.substr(1), ": ") : before(line, ": *** ");
    stop.place = users_place(origin, makes_folder(at));
    stop.message = message;
    if (is_recipe) {
      stop.message = text("the recipe for `{}` fails: {}", before(after(words, ": "), "] "),
                          as_phrase(after(words, "] ")));
      stop.details = last_lines(at);
    }
    return stop;
  }

  /// The folder that the make which printed a line had entered.
  std::string makes_folder(std::size_t at) const {
    int depth = 0;
    while (at-- > 0) {
      if (contains(lines_[at], ": Leaving directory '")) ++depth;
      if (contains(lines_[at], ": Entering directory '") && depth-- == 0)
        return first_quoted(lines_[at]);
    }
    return folder_;
  }

  /// Reads a traceback from its first frame, and moves `at` to the exception's line.
  Stop of_python(std::size_t& at) const {
    Stop stop;
    const std::size_t margin = lines_[at].find('F');
    for (; at < lines_.size() && lines_[at].find_first_not_of(' ') >= margin; ++at) {
      const std::string_view frame = trimmed(lines_[at]);
      if (!starts_with(frame, "File \"")) continue;
      // setuptools runs the text of setup.py, whose frames then have no file's name.
      const std::string file = first_quoted(frame);
      const std::string_view line = before(after(frame, "\", line "), ",");
      const auto place =
          users_place(text("{}:{}", file == "<string>" ? "setup.py" : file, line), folder_);
      if (place) stop.place = place;
    }
    const std::string exception = at < lines_.size() ? as_phrase(lines_[at]) : "";
    stop.message = "Python stops: " + exception;
    for (std::size_t i = at + 1; i < lines_.size() && stop.details.size() < kMostDetails; ++i) {
      if (trimmed(lines_[i]).empty()) break;
      stop.details.push_back(as_phrase(lines_[i]));
    }
    stop.dependency = first_quoted(after(exception, "No module named"));
    return stop;
  }

  const Project& project_;
  const std::string folder_;
  const Words lines_;
};

/// CMake tries each compiler with the project's options, and quotes it if it refuses one.
bool add_options_of_probes(const Project& project, const std::string& output, Notebook& notebook) {
  const std::size_t faults = notebook.faults();
  for (const std::string& line : split_lines(output)) {
    for (const Diagnostic& each :
         parse_diagnostics(std::string(trimmed(line)), project.build.root)) {
      if (each.is_error && is_about_an_option(each))
        judge_option(project, Compile(), each, notebook);
    }
  }
  return notebook.faults() > faults;
}

void add_build_error(const Project& project, const Stop& stop, Notebook& notebook) {
  const bool is_placed = stop.place && !notebook.is_excluded(stop.place->path);
  report::Finding& finding =
      notebook.add("build-error", is_placed ? *stop.place : project.anywhere(), stop.message);
  finding.details = stop.details;
  finding.advice = join(notebook.advice_that_holds(project.result.advice), " ");
  if (is_one_of(stop.dependency, kUnixModules)) {
    finding.advice = "Python has that module only on Unix, so import it only there.";
  } else if (!stop.dependency.empty()) {
    finding.message =
        text("the build needs `{}`, and does not find it for Windows", stop.dependency);
    finding.details = {stop.message};
  }
}

}  // namespace

void add_missing_source(const Project& project, const std::string& name, Notebook& notebook) {
  const std::string path = absolute_from(folder_of(project.build.build_file), name);
  Words spellings = endings_of(path);
  // A Makefile may list the sources, the objects or only their stems.
  const std::string stem = stem_of(path);
  spellings.insert(spellings.end(), {stem + ".", stem});
  notebook.add("missing-source", project.naming(spellings).value_or(project.anywhere()),
               is_object(path)
                   ? text("the build needs {}, and has no source to make it from", name)
                   : text("the build names {}, which does not exist", display_path(path)));
}

void judge_failure(const Project& project, const Failure& failure, bool is_explained,
                   Notebook& notebook) {
  const Log log(project, failure.output);
  const std::vector<Stop> stops = log.stops();
  for (const Stop& stop : stops) {
    if (stop.source.empty()) continue;
    const std::size_t faults = notebook.faults();
    // An object is also missing when its source did not compile.
    if (!is_explained || !is_object(stop.source))
      add_missing_source(project, stop.source, notebook);
    is_explained |= notebook.faults() > faults;
  }
  if (is_explained ||
      (failure.step == "configure" && add_options_of_probes(project, failure.output, notebook))) {
    notebook.add_advice(project.result.advice);
    return;
  }
  const std::size_t faults = notebook.faults();
  // Later errors mostly follow from the first.
  add_build_error(project,
                  stops.empty() ? Stop{{}, as_phrase(failure.message), log.last_lines(), "", ""}
                                : stops.front(),
                  notebook);
  if (notebook.faults() == faults)
    notebook.add_failure("build", project.anywhere(), as_sentence(failure.message));
}

}  // namespace cuport::detail::judging
