#include "check/fix/proof.hpp"

#include <algorithm>

#include "check/clang/parallel.hpp"
#include "check/clang/wire.hpp"
#include "check/fix/unit_proof.hpp"
#include "os/apart.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

// A unit's proof may take this many times as long as its parse is allowed to. The limit holds for
// each compiler that it starts, too.
constexpr int kParsesPerProof = 20;

std::vector<Subject> subjects_of(const Report& report, const CompileFlags& flags,
                                 const std::string& folder) {
  std::map<std::string_view, Subject> by_path;
  for (const Parse& parse : report.parses) {
    if (parse.job.file->host == nullptr) by_path[parse.job.file->path].parses.push_back(parse);
  }
  // The files that are not being checked must still build with the edited headers.
  for (const SourceFile* file : flags.project().sources()) {
    const bool is_root =
        file->includers.empty() || file->kind == FileKind::c || flags.is_in_database(*file);
    if (is_root && file->host == nullptr && by_path.count(file->path) == 0)
      by_path[file->path].parses.push_back({{file, {}}, {}, {}, {}});
  }
  std::vector<Subject> subjects;
  for (auto& [path, subject] : by_path) {
    subject.unit = subject.parses[0].job.file;
    subject.files = flags.project().included_from(*subject.unit);
    for (const Parse& parse : subject.parses)
      subject.files.insert(parse.files_read.begin(), parse.files_read.end());
    subject.missing_headers = report.missing_headers;
    subject.folder = text("{}/{:x}", folder, std::hash<std::string_view>()(path));
    subjects.push_back(std::move(subject));
  }
  return subjects;
}

class Prover {
 public:
  Prover(const std::vector<Group>& groups, const Report& report, const CompileFlags& flags,
         const std::string& folder)
      : groups_(groups),
        report_(report),
        flags_(flags),
        subjects_(subjects_of(report, flags, folder)),
        tried_(subjects_.size()),
        verdicts_(subjects_.size()) {
    for (const Group& group : groups) {
      for (const SourceFile* file : group.files()) by_file_[file].push_back(&group);
    }
  }

  // A group that one unit refuses is gone from all, so they are tried again with the rest.
  Groups run() {
    while (try_changed_units() || refuse_the_unproven()) {
    }
    Groups proven;
    for (const Group& group : groups_) {
      const auto refusal = refused_.find(&group);
      if (refusal == refused_.end()) proven.push_back(&group);
      for (Finding* finding : group.findings) {
        if (refusal != refused_.end()) finding->withhold(refusal->second);
        if (disproved_.count(&group) != 0) finding->suggestion.clear();
      }
    }
    return proven;
  }

 private:
  Groups groups_in(const Subject& subject) const {
    std::set<const Group*> found;
    for (const SourceFile* file : subject.files) {
      const auto entry = by_file_.find(file);
      for (const Group* group : entry != by_file_.end() ? entry->second : Groups()) {
        if (refused_.count(group) == 0) found.insert(group);
      }
    }
    return {found.begin(), found.end()};
  }

  os::Task task_for(std::size_t i) const {
    const auto work = [this, i] {
      Groups equivalences;
      Groups others;
      for (const Group* group : tried_[i])
        (group->is_an_equivalence ? equivalences : others).push_back(group);
      WireWriter wire;
      wire.put(try_in_unit(flags_, subjects_[i], equivalences, others));
      return std::move(wire.bytes);
    };
    return {work, kParsesPerProof * flags_.cpu_seconds(*subjects_[i].unit)};
  }

  /// Returns whether there were any.
  bool try_changed_units() {
    std::vector<std::size_t> open;
    std::vector<Job> jobs;
    for (std::size_t i = 0; i < subjects_.size(); ++i) {
      Groups groups = groups_in(subjects_[i]);
      if (groups == std::exchange(tried_[i], groups) || groups.empty()) continue;
      open.push_back(i);
      for (const Parse& parse : subjects_[i].parses) jobs.push_back(parse.job);
    }
    const std::vector<std::string> headers = report_.shared_headers->paths_for(jobs, flags_);
    std::vector<os::Task> tasks;
    auto header = headers.begin();
    for (const std::size_t i : open) {
      const auto count = static_cast<std::ptrdiff_t>(subjects_[i].parses.size());
      subjects_[i].precompiled.assign(header, header + count);
      header += count;
      tasks.push_back(task_for(i));
    }
    Progress progress("proving the edits", tasks.size());
    os::run_apart(tasks, workers(flags_.jobs()),
                  [&](std::size_t task, os::Ending ending, const std::string& bytes) {
                    const std::size_t i = open[task];
                    verdicts_[i] = {};
                    if (ending == os::Ending::finished) WireReader(bytes).get(verdicts_[i]);
                    for (const Group* group : ending == os::Ending::finished ? Groups() : tried_[i])
                      verdicts_[i].refused[group] = text("its proof in {} failed, or took too long",
                                                         Place{subjects_[i].unit, 0}.describe());
                    progress.step();
                  });
    for (const std::size_t i : open) {
      refused_.merge(verdicts_[i].refused);
      disproved_.merge(verdicts_[i].disproved);
    }
    return !open.empty();
  }

  /// Returns whether there were any.
  bool refuse_the_unproven() {
    std::set<const Finding*> proven;
    std::map<const SourceFile*, std::string> doubts;
    for (std::size_t i = 0; i < subjects_.size(); ++i) {
      proven.insert(verdicts_[i].proven.begin(), verdicts_[i].proven.end());
      for (const SourceFile* file : subjects_[i].files) {
        if (!verdicts_[i].doubt.empty()) doubts.emplace(file, verdicts_[i].doubt);
      }
    }
    const std::size_t count = refused_.size();
    for (const Group& group : groups_) {
      for (const Finding* finding : group.findings) {
        if (proven.count(finding) == 0)
          refused_.emplace(
              &group, doubts.emplace(finding->place.file, "no compiler for Linux reads this place")
                          .first->second);
      }
    }
    return refused_.size() > count;
  }

  const std::vector<Group>& groups_;
  const Report& report_;
  const CompileFlags& flags_;
  std::vector<Subject> subjects_;
  /// For each subject, the groups that it was last given, and what it said of them.
  std::vector<Groups> tried_;
  std::vector<UnitVerdict> verdicts_;
  std::map<const SourceFile*, Groups> by_file_;
  std::map<const Group*, std::string> refused_;
  std::set<const Group*> disproved_;
};

}  // namespace

Groups prove(const std::vector<Group>& groups, const Report& report, const CompileFlags& flags,
             const std::string& folder) {
  return Prover(groups, report, flags, folder).run();
}

}  // namespace cuport::detail
