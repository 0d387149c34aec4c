#include "port/source_edits.hpp"

#include "check/analysis.hpp"
#include "check/clang/library.hpp"
#include "check/fix/mending.hpp"
#include "check/output/diff.hpp"
#include "check/output/verdict.hpp"
#include "front/baseline.hpp"
#include "os/files.hpp"

namespace cuport::detail::port {

SourceEdits edit_sources(front::Options options) {
  options.verb = front::Verb::check;
  options.fix = true;
  options.diff = false;
  front::Baseline baseline(options, front::Finder::check);
  libclang();
  Project project(options);
  Report report = analyse(project, options);
  SourceEdits edits;
  edits.mended = mend(project, options, report);
  for (const SourceFile* file : project.checked_files()) {
    if (file->bytes != file->bytes_on_disk) edits.files[file->path] = file->bytes;
  }
  edits.left = as_plain_report(report);
  baseline.leave_out_known(edits.left, [](const std::string&) { return true; });
  return edits;
}

void follow_later_edits(SourceEdits& edits, const Changes& changes) {
  std::map<std::string, std::vector<int>> moved;
  for (report::Finding& finding : edits.left.findings) {
    const std::string path = real_path(finding.path);
    if (!changes.has(path)) continue;
    const auto [entry, is_new] = moved.try_emplace(path);
    if (is_new) {
      const auto edited = edits.files.find(path);
      entry->second = lines_after_edits(
          edited == edits.files.end() ? read_file(path) : edited->second, changes.read(path));
    }
    const auto index = static_cast<std::size_t>(finding.line - 1);
    if (index < entry->second.size()) finding.line = entry->second[index];
  }
}

}  // namespace cuport::detail::port
