#include "check/fix/trial.hpp"

#include <algorithm>
#include <cuport/config.hpp>
#include <deque>
#include <optional>
#include <utility>

#include "check/clang/walk.hpp"
#include "check/clang/wire.hpp"
#include "check/fix/comparison.hpp"
#include "check/fix/suspects.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

// Finding which of several groups is at fault takes parses. They are counted, a slow unit's as
// several, and past this all the suspects are withdrawn.
constexpr int kMostProbes = 120;
constexpr int kAllowedSecondsPerProbe = 20;
// After this many rounds, a unit that still fails loses all of its edits.
constexpr int kMostRounds = 8;
// On Windows there are no headers with which to read a file as Linux does.
constexpr bool kHasBothPlatforms = !CUPORT_WINDOWS;

using Remarks = std::vector<Remark>;

/// A unit that has an edited file, as one platform reads it.
struct Subject {
  Job job;
  std::set<const SourceFile*> files;
  /// Of the text as it is. Windows's are made only once there is something to compare them with.
  std::optional<Remarks> before;
  /// For Windows, the same unit on Linux.
  const Subject* on_linux = nullptr;
  bool has_passed = false;

  bool has_any(const std::set<const SourceFile*>& others) const {
    return std::any_of(others.begin(), others.end(),
                       [this](auto* file) { return files.count(file) != 0; });
  }
};

/// From the start of the statement that has the finding's first edit to the end of its last one's.
std::pair<Place, Place> edited_part(const Finding& finding) {
  const SourceFile* file = finding.place.file;
  Offset begin = finding.edits.front().begin;
  Offset end = finding.edits.back().end;
  const Tokens& tokens = file->tokens_at(begin);
  if (const int first = tokens.index_at(begin); first < tokens.size()) {
    int start = first;
    while (tokens[start].parent != Token::kNone && tokens[tokens[start].parent] != "{")
      start = tokens[start].parent;
    begin = std::min(begin, tokens[tokens.statement_start(start)].begin);
    const int last = tokens.find("; {", {tokens.index_at(end - 1), tokens.size()});
    end = std::max(end, tokens[last == Token::kNone ? tokens.size() - 1 : last].begin);
  }
  return {{file, begin}, {file, end}};
}

class Trial {
 public:
  Trial(const std::vector<Group>& groups, const std::vector<Parse>& parses,
        const CompileFlags& flags)
      : groups_(groups), flags_(flags), suspects_(groups), is_withdrawn_(groups.size()) {
    std::set<const SourceFile*> edited;
    for (const Group& group : groups) {
      for (const Finding* finding : group.findings) {
        if (finding->found_by->edits_change_linux)
          meant_to_change_.push_back(edited_part(*finding));
      }
      files_.push_back(group.files());
      edited.insert(files_.back().begin(), files_.back().end());
    }
    add_subjects(edited, parses);
  }

  /// For each group that was withdrawn, why.
  std::map<std::size_t, std::string> reasons;

  std::vector<const Group*> run() {
    for (int round = 0;; ++round) {
      const Rewriting rewriting(live_groups());
      std::vector<Subject*> open;
      for (Subject& subject : subjects_) {
        const auto is_edited = [&](const SourceFile* file) {
          return rewriting.edits.count(file) != 0;
        };
        if (!subject.has_passed &&
            std::any_of(subject.files.begin(), subject.files.end(), is_edited))
          open.push_back(&subject);
      }
      if (open.empty()) return live_groups();
      const std::vector<std::vector<Complaint>> complaints = examine(open, rewriting);
      const std::vector<bool> was_withdrawn = is_withdrawn_;
      std::set<Complaint::Key> answered;
      for (std::size_t i = 0; i < open.size(); ++i) {
        open[i]->has_passed = complaints[i].empty();
        blame(*open[i], complaints[i], was_withdrawn, answered, round >= kMostRounds);
      }
      std::set<const SourceFile*> changed;
      for (std::size_t i = 0; i < groups_.size(); ++i) {
        if (is_withdrawn_[i] != was_withdrawn[i])
          changed.insert(files_[i].begin(), files_[i].end());
      }
      for (Subject& subject : subjects_)
        subject.has_passed = subject.has_passed && !subject.has_any(changed);
    }
  }

 private:
  void add_subjects(const std::set<const SourceFile*>& edited, const std::vector<Parse>& parses) {
    const auto add = [&](Subject subject) {
      if (!subject.has_any(edited)) return;
      const Subject& on_linux = subjects_.emplace_back(std::move(subject));
      if (!kHasBothPlatforms) return;
      Job job = on_linux.job;
      job.reading.is_for_windows = true;
      subjects_.push_back({job, on_linux.files, std::nullopt, &on_linux});
    };
    std::set<const SourceFile*> parsed;
    for (const Parse& parse : parses) {
      parsed.insert(parse.job.file);
      add({parse.job, {parse.files_read.begin(), parse.files_read.end()}, parse.remarks});
    }
    // The files that are not being checked must still build with the edited headers.
    const Project& project = flags_.project();
    for (const SourceFile* file : project.sources()) {
      const bool is_root =
          file->includers.empty() || file->kind == FileKind::c || flags_.is_in_database(*file);
      if (is_root && parsed.count(file) == 0)
        add({{file, {}}, project.included_from(*file), std::nullopt});
    }
  }

  std::vector<const Group*> live_groups() const {
    std::vector<const Group*> live;
    for (std::size_t i = 0; i < groups_.size(); ++i) {
      if (!is_withdrawn_[i]) live.push_back(&groups_[i]);
    }
    return live;
  }

  /// Nothing for a subject that clang could not parse.
  std::vector<std::optional<Remarks>> read(const std::vector<Subject*>& subjects,
                                           const Rewriting& rewriting) const {
    std::map<std::string, std::string> texts;
    for (const auto& [file, edits] : rewriting.edits) texts[file->path] = rewriting.text_of(*file);
    std::vector<VirtualFile> files = flags_.virtual_files();
    files.erase(
        std::remove_if(files.begin(), files.end(),
                       [&](const VirtualFile& file) { return texts.count(file.path) != 0; }),
        files.end());
    for (const auto& [path, text] : texts) files.push_back({path, text});

    std::vector<Job> jobs;
    jobs.reserve(subjects.size());
    for (const Subject* subject : subjects) jobs.push_back(subject->job);
    const auto inspect = [](const Unit& unit, const Job&) {
      Remarks remarks;
      observe_errors(unit, remarks);
      walk(unit, [&remarks](const Visit& visit) { observe(visit, remarks); });
      WireWriter wire;
      wire.put(remarks);
      return std::move(wire.bytes);
    };
    std::vector<std::optional<Remarks>> results(jobs.size());
    run_jobs("checking the edits", jobs, flags_, files, inspect,
             [&](std::size_t i, const JobResult& result) {
               if (result.refusal.empty()) WireReader(result.bytes).get(results[i].emplace());
             });
    return results;
  }

  std::vector<Complaint> compare(const Subject& subject, const Comparison& after) const {
    const Remarks none;
    const auto before = [&none](const Subject& one) -> const Remarks& {
      return one.before ? *one.before : none;
    };
    const bool is_for_linux = kHasBothPlatforms && subject.on_linux == nullptr;
    std::vector<Complaint> complaints =
        after.added_errors(before(subject), is_for_linux ? "Linux" : "Windows");
    // What an error hides would be missed too.
    if (!complaints.empty() || !kHasBothPlatforms) return complaints;
    complaints = is_for_linux ? after.changes_on_linux(before(subject))
                              : after.diverted_calls(before(*subject.on_linux), before(subject));
    complaints.erase(std::remove_if(complaints.begin(), complaints.end(),
                                    [this](const Complaint& one) { return is_meant(one); }),
                     complaints.end());
    return complaints;
  }

  bool is_meant(const Complaint& change) const {
    for (const auto& [first, last] : meant_to_change_) {
      // What a macro holds shows where the macro is used, and is related to where it is written.
      for (const Place& place : {change.place, change.related.front()}) {
        if (!(place < first) && !(last < place)) return true;
      }
    }
    return false;
  }

  std::vector<std::vector<Complaint>> examine(const std::vector<Subject*>& subjects,
                                              const Rewriting& rewriting) const {
    std::vector<std::optional<Remarks>> after = read(subjects, rewriting);
    std::vector<std::optional<Comparison>> comparisons(subjects.size());
    std::vector<Subject*> lacking;
    for (std::size_t i = 0; i < subjects.size(); ++i) {
      std::optional<Remarks>& remarks = after[i];
      if (!remarks) continue;
      const Comparison& comparison = comparisons[i].emplace(rewriting, std::move(*remarks));
      const bool needs_it =
          subjects[i]->on_linux == nullptr || !compare(*subjects[i], comparison).empty();
      if (!subjects[i]->before && needs_it) lacking.push_back(subjects[i]);
    }
    std::vector<std::optional<Remarks>> before = read(lacking, Rewriting({}));
    for (std::size_t i = 0; i < lacking.size(); ++i)
      lacking[i]->before = std::move(before[i]).value_or(Remarks());

    std::vector<std::vector<Complaint>> complaints;
    for (std::size_t i = 0; i < subjects.size(); ++i) {
      const std::optional<Comparison>& comparison = comparisons[i];
      const std::string failure = text("clang could not read {} to check the edit",
                                       Place{subjects[i]->job.file, 0}.describe());
      complaints.push_back(comparison ? compare(*subjects[i], *comparison)
                                      : std::vector<Complaint>{{{}, {}, {}, failure}});
    }
    return complaints;
  }

  /// Withdraws at least one group for the complaints, unless this round has already done so.
  void blame(Subject& subject, const std::vector<Complaint>& complaints,
             const std::vector<bool>& was_withdrawn, std::set<Complaint::Key>& answered,
             bool gives_up) {
    if (complaints.empty()) return;
    std::set<std::size_t> tried;
    for (std::size_t i = 0; i < groups_.size(); ++i) {
      if (!was_withdrawn[i] && subject.has_any(files_[i])) tried.insert(i);
    }
    const auto is_gone = [this](std::size_t i) { return is_withdrawn_[i]; };
    std::vector<std::pair<const Complaint*, std::set<std::size_t>>> unclear;
    for (const Complaint& complaint : complaints) {
      std::set<std::size_t> suspects;
      for (const std::size_t i : suspects_.of(complaint)) {
        if (tried.count(i) != 0) suspects.insert(i);
      }
      if (gives_up || complaint.key == Complaint::Key()) return withdraw(tried, complaint);
      if (suspects.size() == 1) withdraw(suspects, complaint);
      if (suspects.size() != 1) unclear.emplace_back(&complaint, std::move(suspects));
    }
    for (const auto& [complaint, suspects] : unclear) {
      // A group that is already gone may have been its cause, which the next round will show.
      const std::set<std::size_t>& candidates = suspects.empty() ? tried : suspects;
      if (std::any_of(candidates.begin(), candidates.end(), is_gone)) continue;
      if (answered.insert(complaint->key).second ||
          std::none_of(tried.begin(), tried.end(), is_gone))
        search(subject, *complaint, tried, candidates);
    }
  }

  /// Finds by halves the first of the candidates, or of their headers, with which the complaint
  /// appears.
  void search(Subject& subject, const Complaint& complaint, const std::set<std::size_t>& tried,
              const std::set<std::size_t>& candidates) {
    const std::vector<Group> headers = headers_of(candidates);
    std::vector<const Group*> order;
    for (const std::size_t i : tried) {
      if (candidates.count(i) == 0 && !is_withdrawn_[i]) order.push_back(&groups_[i]);
    }
    std::size_t without = order.size();
    for (const Group& header : headers) order.push_back(&header);
    for (const std::size_t i : candidates) order.push_back(&groups_[i]);
    std::size_t with = order.size();
    const int cost = std::max(1, flags_.cpu_seconds(*subject.job.file) / kAllowedSecondsPerProbe);
    const auto appears = [&](std::size_t count) {
      probes_ += cost;
      const std::vector<Complaint> found =
          examine({&subject},
                  Rewriting({order.begin(), order.begin() + static_cast<std::ptrdiff_t>(count)}))
              .front();
      return std::any_of(found.begin(), found.end(),
                         [&](const Complaint& one) { return one.key == complaint.key; });
    };
    if (without > 0 && probes_ + cost <= kMostProbes && appears(without))
      with = std::exchange(without, 0);
    while (with - without > 1 && probes_ + cost <= kMostProbes) {
      const std::size_t middle = without + (with - without) / 2;
      (appears(middle) ? with : without) = middle;
    }
    for (std::size_t k = without; k < with; ++k) {
      const Group& culprit = *order[k];
      withdraw(culprit.findings.empty()
                   ? needing(culprit.headers.front())
                   : std::set{static_cast<std::size_t>(&culprit - groups_.data())},
               complaint);
    }
  }

  /// For each #include that the groups add, a group that adds nothing else.
  std::vector<Group> headers_of(const std::set<std::size_t>& indices) const {
    std::vector<Group> headers;
    std::set<std::pair<const SourceFile*, std::string_view>> listed;
    for (const std::size_t i : indices) {
      for (const Group::Header& header : groups_[i].headers) {
        if (listed.emplace(header.use.file, header.name).second) headers.push_back({{}, {header}});
      }
    }
    return headers;
  }

  std::set<std::size_t> needing(const Group::Header& wanted) const {
    std::set<std::size_t> indices;
    for (std::size_t i = 0; i < groups_.size(); ++i) {
      for (const Group::Header& header : groups_[i].headers) {
        if (header.use.file == wanted.use.file && header.name == wanted.name) indices.insert(i);
      }
    }
    return indices;
  }

  void withdraw(const std::set<std::size_t>& indices, const Complaint& complaint) {
    for (const std::size_t i : indices) {
      if (!is_withdrawn_[i]) reasons.emplace(i, complaint.reason);
      is_withdrawn_[i] = true;
    }
  }

  const std::vector<Group>& groups_;
  const CompileFlags& flags_;
  const Suspects suspects_;
  std::vector<std::set<const SourceFile*>> files_;
  std::vector<bool> is_withdrawn_;
  std::vector<std::pair<Place, Place>> meant_to_change_;
  std::deque<Subject> subjects_;
  int probes_ = 0;
};

}  // namespace

std::vector<const Group*> try_groups(const std::vector<Group>& groups,
                                     const std::vector<Parse>& parses, const CompileFlags& flags) {
  Trial trial(groups, parses, flags);
  std::vector<const Group*> accepted = trial.run();
  for (const auto& [index, reason] : trial.reasons) {
    for (Finding* finding : groups[index].findings) finding->withhold(reason);
  }
  return accepted;
}

}  // namespace cuport::detail
