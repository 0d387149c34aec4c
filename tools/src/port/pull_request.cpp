#include "port/pull_request.hpp"

#include <algorithm>
#include <map>

#include "front/table.hpp"
#include "os/files.hpp"
#include "os/quoting.hpp"
#include "text.hpp"

namespace cuport::detail::port {
namespace {

constexpr std::size_t kMostFiles = 10;

/// A code span, in which Markdown gives no character a meaning.
std::string as_code(std::string words) {
  for (char& letter : words) {
    if (static_cast<unsigned char>(letter) < ' ') letter = '?';
  }
  std::string fence = "`";
  while (contains(words, fence)) fence += '`';
  const char* gap = fence.size() > 1 ? " " : "";
  return text("{0}{1}{2}{1}{0}", fence, gap, words);
}

/// A sentence of verify's, whose file names Markdown must not take for emphasis, links or HTML.
std::string as_plain(const std::string& sentence) {
  std::string escaped;
  for (const char letter : sentence) {
    if (contains("\\`*_[]<>&@#~$|", {&letter, 1})) escaped += '\\';
    escaped += static_cast<unsigned char>(letter) < ' ' ? '?' : letter;
  }
  return escaped;
}

/// The command with the options that chose what was built. Paths of this machine are left out.
std::string verify_command(front::Options given) {
  Words words = {"cuport", "verify"};
  for (const front::Option& option : front::all_options()) {
    const bool is_local =
        option.meaning == front::Meaning::path || option.meaning == front::Meaning::path_or_url;
    if (!option.is_for(front::Verb::verify) || option.setting.empty()) continue;
    Words values;
    if (const Words* list = option.in<Words>(given)) values = *list;
    if (const std::string* word = option.in<std::string>(given); word != nullptr && !word->empty())
      values = {*word};
    const std::string name = option.long_name();
    for (const std::string& value : values)
      words.push_back(name + (starts_with(name, "--") ? "=" : "") + (is_local ? "..." : value));
    if (const bool* flag = option.in<bool>(given); flag != nullptr && *flag) words.push_back(name);
  }
  return os::join_quoted(words, os::quote_for_posix);
}

Words what_changes(const Port& port, const std::string& top) {
  Words items;
  Words adopted = port.adoption.adopted;
  for (std::string& path : adopted) path = as_code(relative_path(path, top));
  if (!adopted.empty()) {
    items.push_back(text(
        "On Windows alone, {} now use{} cuport's drop-in: a header and options that let MSVC "
        "compile "
        "code that was written for GCC. Other systems get the same compiler commands as before.",
        first_few(adopted, kMostFiles), adopted.size() == 1 ? "s" : ""));
  }
  if (!port.adoption.copy.folder.empty()) {
    items.push_back(text("The drop-in is in {}, with its licence, so nobody has to install cuport.",
                         as_code(relative_path(port.adoption.copy.folder, top))));
  }
  if (!port.sources.files.empty()) {
    items.push_back(text("`cuport check --fix` edited {} for these findings: {}.",
                         counted(port.sources.files.size(), "file"), mended_rules(port.sources)));
  }
  if (!port.workflow.empty()) {
    items.push_back(text("{} builds the project on Windows, and keeps what it builds.",
                         as_code(relative_path(port.workflow, top))));
  }
  return items;
}

Words what_was_checked(const projects::Outcome& verified, const front::Options& given) {
  const report::Report& report = verified.report;
  if (report.summary.empty()) return {"The build for Windows has not been tried."};
  Words items = {
      text("{} ran the project's build for Windows on Linux, with NVIDIA's `nvcc.exe` "
           "under Wine, and clang in the place of `cl.exe`.",
           as_code(verify_command(given)))};
  for (const std::string& line : report.summary) {
    const std::string sentences(trimmed(before(before(line, "Only cl.exe"), " Try ")));
    if (sentences != "Not compiled: nothing.") items.push_back(as_plain(sentences));
  }
  return items;
}

Words what_is_open(const Port& port, const projects::Outcome& verified, const std::string& top) {
  Words items = {
      "Microsoft's `cl.exe` has not compiled this, and no test has been run, on Windows or Linux."};
  const std::vector<std::string>& notes = verified.report.notes;
  const auto has_note = [&](const char* part) {
    return std::any_of(notes.begin(), notes.end(),
                       [&](const std::string& note) { return contains(note, part); });
  };
  if (has_note("of PyTorch's load()"))
    items.emplace_back("The scripts that call PyTorch's `load()` were not run.");
  if (has_note("calls of gcc or g++ were translated"))
    items.emplace_back(
        "The Makefile's calls of gcc and g++ were run as MSVC, which Windows will not do.");
  for (const std::string& path : port.adoption.other_builds)
    items.push_back(text("{} was not tried.", as_code(relative_path(path, top))));
  SourceEdits left;
  for (const report::Finding& finding : port.sources.left.findings) ++left.mended[finding.rule];
  if (!left.mended.empty())
    items.push_back(text("`cuport check --dropin` still reports: {}.", mended_rules(left)));
  return items;
}

std::string as_list(const char* heading, const Words& items) {
  return items.empty() ? "" : text("\n{}\n\n- {}\n", heading, join(items, "\n- "));
}

}  // namespace

std::string text_for_pull_request(const Port& port, const projects::Outcome& verified,
                                  const front::Options& given, const std::string& top) {
  const bool builds =
      verified.status == kExitClean && report::exit_status(verified.report, "error") == kExitClean;
  return text("## {}\n{}{}{}", builds ? "Add a build for Windows" : "Start a port to Windows",
              as_list("What changes:", what_changes(port, top)),
              as_list("What was checked:", what_was_checked(verified, given)),
              as_list("What is open:", what_is_open(port, verified, top)));
}

}  // namespace cuport::detail::port
