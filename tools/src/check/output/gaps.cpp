#include "check/output/gaps.hpp"

#include "check/fix/saving.hpp"
#include "os/files.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

void add_gaps_of(const SourceFile& file, const Parsed& parsed, std::vector<report::Gap>& gaps) {
  const SourceFile& shown = *Place{&file, 0}.on_disk().file;
  const std::string path = display_path(shown.path);
  if (const std::string reason = why_misread(file); !reason.empty() && file.host == nullptr) {
    gaps.push_back({"encoding", path, 0, text("It may have been misread, since {}.", reason)});
  }
  if (file.is_build_file() || file.is_kernel_text || !file.refusal.empty() ||
      parsed.refusals.count(&file) != 0)
    return;
  int last_line = 0;
  for (auto error = parsed.errors.lower_bound({&file, 0});
       error != parsed.errors.end() && error->first.file == &file; ++error) {
    const Place& place = error->first;
    const int line = shown.line_of(place.offset);
    // Another parse may have followed it, and code for one platform is not being ported.
    const bool was_followed =
        file.directive_at(place.offset) == nullptr && parsed.sight.covers(place, Sight::kFollowed);
    if (line == last_line || was_followed || !file.is_shared_at(place.offset)) continue;
    gaps.push_back(
        {"not-followed", path, line,
         text("clang could not follow the code, so faults that depend on types may be missed: {}.",
              error->second)});
    last_line = line;
  }
  for (const Directive* branch : unseen_branches(file, parsed.sight)) {
    gaps.push_back(
        {"inactive-branch", path, shown.line_of(branch->begin),
         "No parse entered this branch, so only its names were checked. Select it with -D."});
  }
}

}  // namespace

std::vector<report::Gap> find_gaps(const Facts& facts, const Parsed& parsed) {
  std::vector<report::Gap> gaps;
  for (const SourceFile* file : facts.project().sources()) {
    const auto failure = parsed.refusals.find(file);
    const std::string& reason = failure != parsed.refusals.end() ? failure->second : file->refusal;
    if (!reason.empty() && (file->is_checked || failure != parsed.refusals.end()))
      gaps.push_back({"refused", display_path(file->path), 0, reason});
  }
  for (const auto& [header, place] : parsed.missing_headers) {
    const SourceFile* file = place ? place.on_disk().file : nullptr;
    gaps.push_back({"missing-header", place ? display_path(file->path) : "",
                    place ? file->line_of(place.offset) : 0,
                    text("Could not find {}. Name its folder with -I, or give -p.", header)});
  }
  for (const SourceFile* file : facts.project().checked_files()) add_gaps_of(*file, parsed, gaps);
  const std::vector<report::Gap>& unread = facts.project().selection().gaps;
  gaps.insert(gaps.end(), unread.begin(), unread.end());
  return gaps;
}

}  // namespace cuport::detail
