#include "front/baseline.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "os/files.hpp"
#include "text.hpp"

namespace cuport::detail::front {
namespace {

constexpr std::string_view kHeading = "# cuport baseline 1";
constexpr std::size_t kLongestSourceLine = 200;
/// It follows the name of a rule that `check` has too, in an entry that a build wrote.
constexpr std::string_view kMarkOfABuild = " (verify)";

Finder finder_of(const std::string& rule_field) {
  const bool is_a_builds =
      ends_with(rule_field, kMarkOfABuild) ||
      (has_rule(Finder::build, rule_field) && !has_rule(Finder::check, rule_field));
  return is_a_builds ? Finder::build : Finder::check;
}

/// Makes the entries for a baseline in one folder. It is quick for findings in order of file.
class Entries {
 public:
  explicit Entries(std::string folder) : folder_(std::move(folder)) {}

  std::string entry_for(const report::Finding& finding, Finder finder) {
    // A finding about a whole file has only its message to tell it from the next.
    const std::string& words = finding.line > 0 ? finding.source_line : finding.message;
    std::string code = join(split(words, " \t\f\v\r\n"), " ").substr(0, kLongestSourceLine);
    code.erase(code.find_last_not_of(' ') + 1);
    const bool needs_mark = finder == Finder::build && has_rule(Finder::check, finding.rule);
    return text("{}\t{}{}\t{}", field_for(finding.path), finding.rule,
                needs_mark ? kMarkOfABuild : "", code.empty() ? "-" : as_valid_utf8(code));
  }

 private:
  const std::string& field_for(const std::string& path) {
    if (path != path_ || field_.empty())
      field_ = as_valid_utf8(join(split(relative_path(own_path(path), folder_), "\t\r\n"), " "));
    path_ = path;
    return field_;
  }

  std::string folder_;
  std::string path_;
  std::string field_;
};

}  // namespace

Baseline::Baseline(const SharedOptions& options, Finder finder)
    : is_to_be_written_(options.write_baseline), finder_(finder) {
  const std::string& path = options.baseline;
  if (path.empty()) return;
  path_ = real_path(path);
  if (!is_file(path_)) {
    if (is_to_be_written_ && !is_folder(path_)) return;
    throw std::runtime_error(
        text("the baseline {} is not a file; --write-baseline makes one", path));
  }
  const std::vector<std::string> lines = split_lines(read_file(path_));
  if (!lines.empty() && lines[0] != kHeading) {
    throw std::runtime_error(
        text("{} is not a baseline: its first line is not `{}`", path, kHeading));
  }
  for (std::size_t i = 1; i < lines.size(); ++i) {
    if (lines[i].empty()) continue;
    if (split(lines[i], "\t").size() != 3) {
      throw std::runtime_error(
          text("{}:{}: this is not a path, a rule and a line, parted by tabs", path, i + 1));
    }
    entries_.insert(lines[i]);
  }
}

std::size_t Baseline::leave_out_known(report::Report& report, const IsExamined& is_examined) {
  if (is_to_be_written_) {
    write(report.findings, is_examined);
    report.summary.push_back(
        text("Wrote {} to {}.", counted(report.findings.size(), "finding"), display_path(path_)));
  }
  const std::size_t known = entries_.empty() ? 0 : remove_known(report.findings);
  report.fields.push_back(report::field("in_baseline", known));
  return known;
}

std::size_t Baseline::remove_known(std::vector<report::Finding>& findings) const {
  Entries entries(folder_of(path_));
  std::multiset<std::string> own = entries_;
  std::multiset<std::string> others = entries_;
  const Finder other = finder_ == Finder::check ? Finder::build : Finder::check;
  const std::size_t count = findings.size();
  std::vector<report::Finding> fresh;
  for (report::Finding& finding : findings) {
    // Where both commands have a rule, an entry of either will do.
    const bool is_own = !own.extract(entries.entry_for(finding, finder_)).empty();
    const bool is_others = !others.extract(entries.entry_for(finding, other)).empty();
    if (!is_own && !is_others) fresh.push_back(std::move(finding));
  }
  findings = std::move(fresh);
  return count - findings.size();
}

void Baseline::write(const std::vector<report::Finding>& findings, const IsExamined& is_examined) {
  for (auto entry = entries_.begin(); entry != entries_.end();) {
    const std::vector<std::string> fields = split(*entry, "\t");
    const std::string file = own_path(folder_of(path_) + "/" + fields[0]);
    const bool stays = is_present(file) && (finder_of(fields[1]) != finder_ || !is_examined(file));
    entry = stays ? std::next(entry) : entries_.erase(entry);
  }
  Entries entries(folder_of(path_));
  std::multiset<std::string> kept = entries_;
  for (const report::Finding& finding : findings) {
    std::string entry = entries.entry_for(finding, finder_);
    if (kept.extract(entry).empty()) entries_.insert(std::move(entry));
  }
  std::string bytes = text("{}\n", kHeading);
  for (const std::string& entry : entries_) bytes += entry + "\n";
  if (const std::string reason = is_file(path_) ? why_read_only(path_) : ""; !reason.empty()) {
    throw std::runtime_error(text("cannot write {}, since {}", display_path(path_), reason));
  }
  replace_files({{path_, bytes}});
}

}  // namespace cuport::detail::front
