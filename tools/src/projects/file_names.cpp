#include "projects/file_names.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <system_error>

#include "encodings.hpp"
#include "front/file_kind.hpp"
#include "front/git.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "text.hpp"

namespace cuport::detail::projects {
namespace {

using report::Severity;

enum RuleIndex : std::uint8_t { kCaseClash, kReservedName, kSymbolicLink };

// These are from Microsoft's "Naming Files, Paths, and Namespaces".
constexpr std::string_view kForbidden = "<>:\"\\|?*";
constexpr std::string_view kDevices = "con prn aux nul";
constexpr std::string_view kNumberedDevices = "com lpt";
constexpr std::string_view kDeviceNumbers = "1 2 3 4 5 6 7 8 9 \xC2\xB9 \xC2\xB2 \xC2\xB3";

/// Why Windows refuses the name, as a clause; empty if it does not.
std::string fault_in(const std::string& name) {
  const std::string stem = lower_case(name.substr(0, name.find('.')));
  if (is_one_of(stem, kDevices) ||
      (is_one_of(stem.substr(0, 3), kNumberedDevices) && is_one_of(stem.substr(3), kDeviceNumbers)))
    return text("Windows reserves the name `{}` for a device, with any extension",
                name.substr(0, stem.size()));
  if (const std::size_t at = name.find_first_of(kForbidden); at != std::string::npos)
    return text("Windows allows no `{}` in a name", name[at]);
  if (std::any_of(name.begin(), name.end(), [](unsigned char letter) { return letter < ' '; }))
    return "Windows allows no control character in a name";
  if (ends_with(name, ".") || ends_with(name, " "))
    return "Windows drops a dot or a space at the end of a name";
  return "";
}

/// The small letter for a capital of the Latin, Greek or Cyrillic alphabet.
int small_letter(int letter) {
  struct Capitals {
    int first, last, step, distance;
  };
  constexpr Capitals kCapitals[] = {
      {0xC0, 0xD6, 1, 32},   {0xD8, 0xDE, 1, 32},  {0x100, 0x12E, 2, 1},  {0x139, 0x147, 2, 1},
      {0x14A, 0x176, 2, 1},  {0x179, 0x17D, 2, 1}, {0x391, 0x3A1, 1, 32}, {0x3A3, 0x3AB, 1, 32},
      {0x400, 0x40F, 1, 80}, {0x410, 0x42F, 1, 32}};
  for (const auto& [first, last, step, distance] : kCapitals) {
    if (letter >= first && letter <= last && (letter - first) % step == 0) return letter + distance;
  }
  return letter;
}

std::u32string without_case(const std::string& path) {
  std::u32string folded = characters_of(lower_case(path));
  for (char32_t& letter : folded)
    letter = static_cast<char32_t>(small_letter(static_cast<int>(letter)));
  return folded;
}

struct Entry {
  bool is_tracked = false;
  /// It is code or git tracks it, or it is a folder with such a file. Others may be stray output.
  bool matters = false;
};

class Names {
 public:
  explicit Names(const Selection& selection) : selection_(selection) {}

  std::map<std::string, Entry> entries;

  void add(const std::string& path) {
    if (!is_folder(path)) return add_entry(path, folder_of(path), false);
    const Paths ignored = front::ignored_by_git(path);
    add_folder(path, path, {ignored.begin(), ignored.end()});
    // These include the files of hidden folders, which a checkout needs as well.
    for (const std::string& file : front::tracked_by_git(path)) {
      if (is_present(file)) add_entry(file, path, true);
    }
  }

 private:
  void add_folder(const std::string& folder, const std::string& top,
                  const std::set<std::string>& ignored) {
    for (const FolderEntry& entry : readable_entries(folder)) {
      if (ignored.count(entry.path) != 0 || (entry.is_folder && is_foreign_folder(entry.path)))
        continue;
      add_entry(entry.path, top, false);
      if (entry.is_folder && !entry.is_link) add_folder(entry.path, top, ignored);
    }
  }

  void add_entry(const std::string& path, const std::string& top, bool is_tracked) {
    if (selection_.is_excluded(path)) return;
    entries[path].is_tracked |= is_tracked;
    if (!is_tracked && kind_of(path) == FileKind::other) return;
    for (std::string above = path; above != top && !entries[above].matters;
         above = folder_of(above))
      entries[above].matters = true;
  }

  const Selection& selection_;
};

void add_finding(report::Report& report, RuleIndex index, const std::string& path,
                 std::string message, bool matters) {
  const report::Rule& rule = file_name_rules()[index];
  report::Finding& finding = report.findings.emplace_back();
  finding.path = display_path(path);
  finding.rule = rule.name;
  finding.severity = matters ? rule.severity : Severity::warning;
  finding.message = std::move(message);
  finding.advice = rule.advice;
}

void examine_link(const std::string& path, const Entry& entry, const Paths& roots,
                  report::Report& report) {
  std::error_code error;
  const std::string written = os::to_text(std::filesystem::read_symlink(os::to_path(path), error));
  if (error) return;
  const std::string target = real_path(written, folder_of(path));
  if (entry.is_tracked || is_within_any(target, roots)) {
    add_finding(report, kSymbolicLink, path, text("this is a symbolic link, to {}", written), true);
  } else {
    report.notes.push_back(
        text("{} is a link to {}, outside the project. Windows needs its own copy of that.",
             display_path(path), written));
  }
}

}  // namespace

const std::vector<report::Rule>& file_name_rules() {
  static const std::vector<report::Rule> rules = {
      {"case-clash", Severity::error, "two names differ only in case, which Windows ignores",
       "Rename one of them."},
      {"reserved-name", Severity::error, "Windows does not allow this name for a file or a folder",
       "Rename it."},
      {"symbolic-link", Severity::warning, "a checkout on Windows may not have this symbolic link",
       "Unless core.symlinks is set, git on Windows writes a text file in its place. Name the "
       "target where it is used, or copy it."}};
  return rules;
}

void examine_names(const Paths& paths, const Paths& roots, const Selection& selection,
                   report::Report& report) {
  Names names(selection);
  for (const std::string& path : paths) names.add(path);
  std::map<std::u32string, std::string> first_by_folded_path;
  for (const auto& [path, entry] : names.entries) {
    if (std::string fault = fault_in(name_of(path)); !fault.empty())
      add_finding(report, kReservedName, path, std::move(fault), entry.matters);
    const auto [first, is_new] = first_by_folded_path.emplace(without_case(path), path);
    if (const std::string& other = first->second; !is_new) {
      // Two such folders become one, which harms only where their files clash in turn.
      const bool are_folders = is_folder(path) && is_folder(other);
      add_finding(report, kCaseClash, path,
                  text("on Windows this is the same {} as {}", are_folders ? "folder" : "file",
                       relative_path(other, folder_of(path))),
                  !are_folders && entry.matters && names.entries.at(other).matters);
    }
    examine_link(path, entry, roots, report);
  }
}

}  // namespace cuport::detail::projects
