#include "check/clang/parsing.hpp"

#include <algorithm>
#include <chrono>
#include <iterator>
#include <tuple>

#include "check/clang/cache.hpp"
#include "check/clang/sighting.hpp"
#include "check/clang/walk.hpp"
#include "check/clang/wire.hpp"
#include "check/facts/data_flow.hpp"
#include "check/source/conditions.hpp"
#include "text.hpp"

namespace cuport::detail {

// Each names every member, so that one which is added cannot be left behind; see wire.hpp.
static auto parts(Edit& value) {
  auto& [begin, end, replacement] = value;
  return std::tie(begin, end, replacement);
}
// A binding cannot name the members of both a class and its base, so these are listed.
static auto parts(Finding& value) {
  return std::tie(value.rule, value.severity, value.message, value.advice, value.details,
                  value.found_by, value.place, value.is_cured_by_dropin,
                  value.is_guess_about_template, value.edits, value.headers, value.suggestion,
                  value.is_optional, value.group, value.only_follows, value.withheld);
}
static auto parts(Sight& value) {
  auto& [files, members] = value;
  return std::tie(files, members);
}
static auto parts(Origin& value) {
  auto& [longs, is_wide, is_size, has_outside_long] = value;
  return std::tie(longs, is_wide, is_size, has_outside_long);
}
static auto parts(LongFacts::Owner& value) {
  auto& [keyword, name, declared, kind] = value;
  return std::tie(keyword, name, declared, kind);
}
static auto parts(LongFacts::Passing& value) {
  auto& [callee, parameter, argument] = value;
  return std::tie(callee, parameter, argument);
}
static auto parts(LongFacts& value) {
  auto& [links, slots, deductions, passings, overloads, owners, demanded, outside_results, doubtful,
         arguments, variadic, harmless, paired, paired_with_wide] = value;
  return std::tie(links, slots, deductions, passings, overloads, owners, demanded, outside_results,
                  doubtful, arguments, variadic, harmless, paired, paired_with_wide);
}
static auto parts(Reading& value) {
  auto& [uses_toolkit, is_device_side, is_for_windows, extra_macros] = value;
  return std::tie(uses_toolkit, is_device_side, is_for_windows, extra_macros);
}
static auto parts(Job& value) {
  auto& [file, reading] = value;
  return std::tie(file, reading);
}
static auto parts(Parse& value) {
  auto& [job, files_read, skipped, references] = value;
  return std::tie(job, files_read, skipped, references);
}
static auto parts(Parsed& value) {
  auto& [findings, sight, long_facts, missing_headers, errors, refusals, parses, paths_read] =
      value;
  return std::tie(findings, sight, long_facts, missing_headers, errors, refusals, parses,
                  paths_read);
}

namespace {

// One reading more enters most branches, and another those that are nested in them.
constexpr int kMostRereadings = 2;
// Quicker parses would only push slow ones out of the cache.
constexpr std::chrono::milliseconds kLeastTimeToKeep{500};

template <class Event>
void run_detectors(const Facts& facts, void (*Rule::*detector)(Context&, const Event&),
                   const Event& event, Parsed& parsed) {
  for (const Rule& rule : all_rules()) {
    if (rule.*detector == nullptr) continue;
    Context context(rule, facts, parsed.findings);
    (rule.*detector)(context, event);
  }
}

Parsed inspect(const Facts& facts, const Unit& unit, const Job& job) {
  Parsed parsed;
  Parse& parse = parsed.parses.emplace_back();
  parse.job = job;
  parse.skipped = unit.skipped();
  parsed.paths_read = unit.paths_read();
  for (const std::string& path : parsed.paths_read) {
    if (const SourceFile* source = facts.project().find(path)) parse.files_read.push_back(source);
  }
  const std::vector<Diagnostic> errors = unit.errors();
  for (const Diagnostic& error : errors) {
    if (contains(error.message, "' file not found")) {
      parsed.missing_headers.emplace(split(error.message, "'").front(), error.place);
    } else if (error.place && error.place.file->is_checked) {
      parsed.errors.emplace(error.place, error.message);
      run_detectors(facts, &Rule::on_error, error, parsed);
    }
  }
  Sighting sighting(parsed.sight);
  LongFlow flow(parsed.long_facts);
  DataFlow data_flow;
  walk(unit, [&](const Visit& visit) {
    sighting.visit(visit);
    flow.visit(visit);
    data_flow.visit(visit);
    if (const auto reference = as_reference(visit.node)) parse.references.insert(*reference);
    run_detectors(facts, visit.in_instance ? &Rule::on_instance : &Rule::on_node, visit, parsed);
  });
  run_detectors(facts, &Rule::on_unit, data_flow, parsed);
  sighting.finish(unit, parse.files_read, errors);
  return parsed;
}

/// Changes the reading so that it may enter the branch. False if it knows no way to.
bool aim_at(const SourceFile& file, const Directive& branch, Reading& reading) {
  const Directive* test = &branch;
  while (test != file.directives.data() && (test->name == "else" || test->depth > branch.depth))
    --test;
  const bool asks_for_host = test->tokens.has("__CUDA_ARCH__");
  if (asks_for_host) reading.is_device_side = false;
  if (test != &branch || test->name == "ifndef" || tests_toolkit(*test)) return asks_for_host;
  const std::size_t before = reading.extra_macros.size();
  for (int i = 0; i < test->tokens.size(); ++i) {
    const Token& token = test->tokens[i];
    const bool is_negated = test->tokens.has("!", {i - 3, i});
    if (token.is_word() && !token.in("defined and or not") && !is_platform_macro(token.text) &&
        !is_negated) {
      reading.extra_macros.emplace_back(token.text);
    }
  }
  return asks_for_host || reading.extra_macros.size() > before;
}

class Parser {
 public:
  Parser(const Facts& facts, const CompileFlags& flags, SharedHeaders& shared)
      : facts_(facts),
        project_(facts.project()),
        flags_(flags),
        shared_(shared),
        virtual_files_(flags.virtual_files()) {}

  Parsed run() {
    parse_unread([this](const SourceFile& file) {
      // A program that a test includes, with its `main` left out, is built by itself too.
      const bool is_a_program = file.kind != FileKind::header && file.code.has("main");
      return file.includers.empty() || is_a_program || flags_.is_in_database(file) ? &file
                                                                                   : nullptr;
    });
    parse_unread([this](const SourceFile& file) { return outermost_includer(file); });
    reread_for_branches();
    // What is left is included only where no reading went.
    parse_unread([](const SourceFile& file) { return &file; });
    reread_for_branches();
    all_.paths_read.insert(shared_.paths_read().begin(), shared_.paths_read().end());
    return std::move(all_);
  }

 private:
  /// Parses, for each checked file that nothing has read yet, the file that `choose` gives.
  void parse_unread(const std::function<const SourceFile*(const SourceFile&)>& choose) {
    std::vector<Job> jobs;
    for (const SourceFile* file : project_.checked_files()) {
      if (file->is_build_file() || file->is_kernel_text || !file->reach.is_shared() ||
          readers_.count(file) != 0)
        continue;
      const SourceFile* chosen = choose(*file);
      if (chosen == nullptr || !chosen->refusal.empty() || !tried_.insert(chosen).second) continue;
      const std::string refusal = flags_.refusal(*chosen);
      if (refusal.empty()) jobs.push_back({chosen, {}});
      if (!refusal.empty()) all_.refusals.emplace(chosen, refusal);
    }
    parse(jobs, false);
  }

  /// Reads each file's unseen branches once, in one of the units that have the file.
  void reread_for_branches() {
    for (int round = 0; round < kMostRereadings; ++round) {
      std::map<std::string_view, Job> by_path;
      for (const SourceFile* file : project_.checked_files()) {
        const auto reader = readers_.find(file);
        if (reader == readers_.end()) continue;
        Job job = by_path.count(reader->second.file->path) != 0 ? by_path[reader->second.file->path]
                                                                : reader->second;
        bool is_worth_it = false;
        for (const Directive* branch : unseen_branches(*file, all_.sight)) {
          if (aimed_at_.insert(branch).second) is_worth_it |= aim_at(*file, *branch, job.reading);
        }
        if (is_worth_it) by_path[job.file->path] = job;
      }
      std::vector<Job> jobs;
      jobs.reserve(by_path.size());
      for (const auto& [path, job] : by_path) jobs.push_back(job);
      parse(jobs, true);
    }
  }

  void parse(const std::vector<Job>& jobs, bool is_guess) {
    const auto inspect_to_bytes = [this](const Unit& unit, const Job& job) {
      WireWriter wire;
      wire.put(inspect(facts_, unit, job));
      return std::move(wire.bytes);
    };
    // They are merged in order, so that the report does not depend on which ends first.
    std::map<std::size_t, Parsed> waiting;
    std::size_t next = 0;
    run_jobs(
        jobs, flags_, virtual_files_, inspect_to_bytes,
        [&](std::size_t i, const JobResult& result) {
          Parsed& parsed = waiting[i];
          if (result.refusal.empty()) WireReader(result.bytes).get(parsed);
          // Macros that are set at a guess may ask for what the real build does not.
          if (!result.refusal.empty() && !is_guess)
            parsed.refusals.emplace(jobs[i].file, result.refusal);
          for (; waiting.count(next) != 0; ++next)
            accept(std::move(waiting.extract(next).mapped()), is_guess);
        },
        shared_.paths_for(jobs, flags_));
  }

  void accept(Parsed parsed, bool is_guess) {
    for (const Parse& parse : parsed.parses) {
      for (const SourceFile* file : parse.files_read) {
        const auto [reader, is_new] = readers_.emplace(file, parse.job);
        // A branch that is nested in a guessed one needs that guess too.
        if (is_guess && reader->second.file == parse.job.file) reader->second = parse.job;
      }
    }
    all_.merge(std::move(parsed));
  }

  /// The file at the top of the inclusions that lead to `file`: a CUDA source if there is one.
  const SourceFile* outermost_includer(const SourceFile& file) const {
    const SourceFile* best = nullptr;
    for (const SourceFile* source : project_.including(file)) {
      if (!source->includers.empty()) continue;
      if (best == nullptr ||
          std::tie(source->kind, source->path) < std::tie(best->kind, best->path))
        best = source;
    }
    return best;
  }

  const Facts& facts_;
  const Project& project_;
  const CompileFlags& flags_;
  SharedHeaders& shared_;
  const std::vector<VirtualFile> virtual_files_;
  Parsed all_;
  /// For each file that was read, a job that read it.
  std::map<const SourceFile*, Job> readers_;
  std::set<const SourceFile*> tried_;
  std::set<const Directive*> aimed_at_;
};

}  // namespace

std::optional<Reference> as_reference(const Node& node) {
  if (node.kind() != CXCursor_DeclRefExpr && node.kind() != CXCursor_MemberRefExpr) return {};
  const Node function = node.referenced();
  const Place target = function.is_function() ? function.shown_place() : Place();
  // clang declares a builtin where it is first used.
  if (!target || !node.shown_place() || starts_with(function.name(), "__")) return {};
  return Reference(node.shown_place(), target);
}

void Parsed::merge(Parsed other) {
  std::move(other.findings.begin(), other.findings.end(), std::back_inserter(findings));
  std::move(other.parses.begin(), other.parses.end(), std::back_inserter(parses));
  sight.merge(other.sight);
  long_facts.merge(other.long_facts);
  missing_headers.merge(other.missing_headers);
  errors.merge(other.errors);
  refusals.merge(other.refusals);
  paths_read.merge(other.paths_read);
}

bool Parsed::has_read_from(std::string_view folder) const {
  const auto path = paths_read.lower_bound(std::string(folder));
  return path != paths_read.end() && starts_with(*path, folder);
}

Parsed parse_project(const Facts& facts, const CompileFlags& flags, SharedHeaders& shared,
                     bool uses_cache) {
  ParseCache cache(flags);
  Parsed parsed;
  if (std::optional<WireReader> kept = uses_cache ? cache.find() : std::nullopt) {
    kept->get(parsed);
    return parsed;
  }
  const auto start = std::chrono::steady_clock::now();
  parsed = Parser(facts, flags, shared).run();
  // A parse that was refused may succeed when the machine is less busy.
  if (parsed.refusals.empty() && std::chrono::steady_clock::now() - start >= kLeastTimeToKeep) {
    WireWriter wire;
    wire.put(parsed);
    std::set<std::string> missing;
    for (const auto& [header, place] : parsed.missing_headers) missing.insert(header);
    cache.keep(wire.bytes, parsed.paths_read, missing);
  }
  return parsed;
}

std::vector<const Directive*> unseen_branches(const SourceFile& file, const Sight& sight) {
  std::vector<const Directive*> branches;
  const std::vector<Directive>& all = file.directives;
  for (std::size_t i = 0; i + 1 < all.size() && file.reach.is_shared(); ++i) {
    const Directive& directive = all[i];
    if ((!directive.opens_conditional() && !directive.starts_other_branch()) ||
        directive.is_include_guard)
      continue;
    // What lies in a skipped branch is counted with that branch.
    const bool follows_a_skipped_sibling = directive.starts_other_branch();
    if (!sight.has({&file, directive.begin}, Sight::kActive) && !follows_a_skipped_sibling)
      continue;
    for (std::size_t next = i + 1; next < all.size(); ++next) {
      const Token& token = file.code[all[next - 1].next_code];
      const bool has_code =
          all[next].next_code > all[next - 1].next_code && token.reach.is_shared();
      const bool has_include = all[next].name == "include" && all[next].reach.is_shared();
      const Offset first = has_code ? token.begin : all[next].begin;
      if (sight.has({&file, first}, Sight::kActive) &&
          (has_code || all[next].depth > directive.depth))
        break;
      if (has_code || has_include) branches.push_back(&directive);
      if (has_code || has_include || all[next].depth <= directive.depth) break;
    }
  }
  return branches;
}

}  // namespace cuport::detail
