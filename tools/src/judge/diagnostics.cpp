#include "judge/diagnostics.hpp"

#include <algorithm>
#include <utility>

#include "judge/phrases.hpp"
#include "judge/project.hpp"
#include "text.hpp"

namespace cuport::detail::judging {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;
// A message about templates can fill a screen.
constexpr std::size_t kLongestText = 2000;

/// nvcc spells out the result type of Microsoft's math templates, in some two hundred characters.
std::string as_message(std::string_view words) {
  std::string message(trimmed(words).substr(0, kLongestText));
  constexpr std::string_view kStart = "function(\"std::conditional<";
  constexpr std::string_view kEnd = "> ::type  ::";
  const std::size_t start = message.find(kStart);
  const std::size_t end = message.find(kEnd, start);
  if (end != kNowhere) {
    const std::size_t first = message.find('"', start) + 1;
    message.erase(first, end + kEnd.size() - first);
  }
  return message;
}

/// What stands before a message's text, such as "fatal error C1083" or "warning #68-D".
struct Label {
  std::string kind;
  std::string code;
};

std::optional<Label> read_label(std::string_view words) {
  constexpr std::size_t kLongest = 40;
  if (words.size() > kLongest) return std::nullopt;
  Words parts = split(words, " ");
  while (parts.size() > 1 && is_one_of(parts[0], "fatal catastrophic internal Command line"))
    parts.erase(parts.begin());
  if (parts.empty() || parts.size() > 2) return std::nullopt;
  const std::string kind = lower_case(parts[0]);
  if (!is_one_of(kind, "error fatal warning note")) return std::nullopt;
  const std::string code = parts.size() > 1 ? parts[1] : "";
  return Label{kind, starts_with(code, "#") ? std::string(before(code.substr(1), "-")) : code};
}

/// "FILE(LINE)" is NVIDIA's form and Microsoft's, and "FILE:LINE:COLUMN" is clang's.
void read_origin(std::string_view origin, const std::string& folder, Diagnostic& diagnostic) {
  int line = -1;
  if (ends_with(origin, ")")) {
    origin.remove_suffix(1);
    take_number(origin, ",");
    line = take_number(origin, "(");
    diagnostic.tool = starts_with(diagnostic.code, "C") ? "cl" : "nvcc";
  } else if (const int last = take_number(origin, ":"); last >= 0) {
    line = take_number(origin, ":");
    if (line < 0) line = last;
    diagnostic.tool = "clang";
  }
  if (line >= 0) diagnostic.place = Place{absolute_from(folder, origin), line};
}

/// Reads "ORIGIN: LABEL: TEXT", where the origin may itself have a colon and a space.
std::optional<std::pair<Diagnostic, std::string>> read_placed(std::string_view line,
                                                              const std::string& folder) {
  for (std::size_t at = line.find(": "); at != kNowhere;) {
    const std::size_t next = line.find(": ", at + 2);
    if (next == kNowhere) break;
    if (const std::optional<Label> label = read_label(line.substr(at + 2, next - at - 2))) {
      Diagnostic diagnostic;
      diagnostic.code = label->code;
      read_origin(line.substr(0, at), folder, diagnostic);
      if (!diagnostic.place) break;
      std::string_view words = line.substr(next + 2);
      if (const std::size_t flag = words.rfind(" [-W"); flag != kNowhere && ends_with(words, "]")) {
        const std::size_t name = words.rfind("-W") + 2;
        diagnostic.code = words.substr(name, words.size() - 1 - name);
        words = words.substr(0, flag);
      }
      // The checks that cl.exe has and clang lacks put Microsoft's code before their text.
      if (std::string_view code = before(words, ": "); take_number(code, "C") > 0 && code.empty()) {
        diagnostic.code = before(words, ": ");
        diagnostic.tool = "cl";
      }
      diagnostic.text = as_message(words);
      diagnostic.is_error = label->kind != "warning";
      return std::pair(std::move(diagnostic), label->kind);
    }
    at = next;
  }
  return std::nullopt;
}

/// Reads "nvcc fatal   : TEXT", "ptxas a.ptx, line 3; error : TEXT" and "cl: error D8021: TEXT".
std::optional<Diagnostic> read_unplaced(std::string_view line) {
  Diagnostic diagnostic;
  diagnostic.tool = line.substr(0, line.find_first_of(" :-"));
  if (!is_one_of(diagnostic.tool, "nvcc ptxas nvlink cl clang")) return std::nullopt;
  std::string_view rest = line.substr(std::min(line.find(' '), line.size()));
  if (diagnostic.tool == "ptxas" && contains(before(rest, ": "), "; ")) rest = after(rest, "; ");
  if (starts_with(rest, " : ")) rest.remove_prefix(2);
  const std::optional<Label> label = read_label(before(rest, ": "));
  if (!label || label->kind == "note") return std::nullopt;
  diagnostic.is_error = label->kind != "warning";
  diagnostic.code = label->code.empty() ? label->kind : label->code;
  diagnostic.text = as_message(after(rest, ": "));
  return diagnostic;
}

bool is_clangs_caller(std::string_view note) {
  return starts_with(note, "in instantiation") || starts_with(note, "while substituting") ||
         starts_with(note, "in implicit") || starts_with(note, "in defaulted") ||
         starts_with(note, "required");
}

/// Reads "instantiation of ... at line N of FILE". The file is left out if it is the message's.
void read_nvidias_caller(std::string_view line, const std::string& folder, Diagnostic& last) {
  constexpr std::string_view kMark = " at line ";
  const std::size_t at = line.rfind(kMark);
  if (!last.place || at == kNowhere ||
      !is_one_of(before(trimmed(line), " "), "detected instantiation implicit processing"))
    return;
  std::string_view number = before(line.substr(at), " of ");
  const std::string_view file = trimmed(after(line.substr(at), " of "));
  if (const int caller = take_number(number, kMark); caller >= 0)
    last.callers.push_back({file.empty() ? last.place->path : absolute_from(folder, file), caller});
}

}  // namespace

std::string Diagnostic::missing_header() const {
  const bool is_missing = contains(text, "' file not found") ||
                          starts_with(text, "cannot open source file") ||
                          starts_with(text, "Cannot open include file");
  return is_missing ? first_quoted(text) : "";
}

std::vector<Diagnostic> parse_diagnostics(const std::string& output, const std::string& folder) {
  std::vector<Diagnostic> found;
  const Words lines = split_lines(output);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string& line = lines[i];
    if (starts_with(line, " ")) {
      if (found.empty()) continue;
      const std::size_t caret = trimmed(line) == "^" ? line.find('^') : kNowhere;
      if (caret < lines[i - 1].size()) found.back().at_caret = lines[i - 1].substr(caret);
      read_nvidias_caller(line, folder, found.back());
    } else if (auto placed = read_placed(line, folder)) {
      auto& [diagnostic, kind] = *placed;
      if (kind != "note") {
        found.push_back(std::move(diagnostic));
      } else if (!found.empty() && diagnostic.place && is_clangs_caller(diagnostic.text)) {
        found.back().callers.push_back(*diagnostic.place);
      }
    } else if (std::optional<Diagnostic> diagnostic = read_unplaced(line)) {
      found.push_back(std::move(*diagnostic));
    }
  }
  return found;
}

}  // namespace cuport::detail::judging
