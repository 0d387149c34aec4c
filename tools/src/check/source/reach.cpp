#include "check/source/reach.hpp"

#include <cstdlib>

namespace cuport::detail {
namespace {

// Each round settles the macros that are defined under those of the round before.
constexpr int kMostRounds = 8;

struct Branch {
  Reach possible;
  Reach certain;
};

void add_definition(Macros::Definition& known, const Directive& define, bool is_certain) {
  const Tokens& body = define.tokens;
  const int number = body[0] == "(" && body.size() == 3 ? 1 : 0;
  std::optional<long long> value;
  if (body.size() == 2 * number + 1 && body[number].kind == Token::Kind::number) {
    value = std::strtoll(std::string(body[number].text).c_str(), nullptr, 0);
  }
  known.value = !known.is_possible || known.value == value ? value : std::nullopt;
  known.is_possible = true;
  known.is_certain = known.is_certain || is_certain;
}

/// Follows the conditionals from the top of a file to its end.
class Tracker {
 public:
  Tracker(SourceFile& file, const Macros& known, Macros& found)
      : file_(file), known_(known), found_(found) {}

  void run(bool marks_tokens) {
    int next = 0;
    const auto mark = [&](Tokens& tokens, int& index, int end) {
      for (; marks_tokens && index < end; ++index) tokens.items[index].reach = here_.possible;
    };
    for (Directive& directive : file_.directives) {
      mark(file_.code, next, directive.next_code);
      if (directive.opens_conditional()) open_.push_back({here_, here_});
      const bool branches =
          !open_.empty() && (directive.opens_conditional() || directive.starts_other_branch());
      if (branches) here_ = open_.back().remaining;
      if (directive.name == "endif" && !open_.empty()) {
        here_ = open_.back().outside;
        open_.pop_back();
      }
      directive.reach = here_.possible;
      int first = 0;
      mark(directive.tokens, first, directive.tokens.size());
      if (directive.name == "define") note_definition(directive);
      if (branches) enter_branch(directive);
    }
    mark(file_.code, next, file_.code.size());
  }

 private:
  struct Conditional {
    Branch outside;
    /// What is left for the branches that follow.
    Branch remaining;
  };

  void note_definition(const Directive& define) {
    Macros::Definitions& definitions = found_.defined[define.macro.text];
    if (here_.possible.on_windows && file_.reach.on_windows)
      add_definition(definitions.on_windows, define, here_.certain.on_windows);
    if (here_.possible.on_linux && file_.reach.on_linux)
      add_definition(definitions.on_linux, define, here_.certain.on_linux);
  }

  void enter_branch(const Directive& directive) {
    // Code that asks whether a header exists copes with its absence.
    const bool asks_for_header =
        directive.tokens[0] == "__has_include" ||
        (directive.tokens.has("__has_include") && directive.tokens.has("<"));
    Branch& remaining = open_.back().remaining;
    here_ = remaining;
    if (tests_toolkit(directive)) {
      const ToolkitValues values = evaluate_for_cuda_13(directive, known_);
      const auto narrow = [&values](Reach& reach, bool is_taken) {
        reach.tests_toolkit |= !is_taken;
        reach.is_for_old_toolkit |= !is_taken && !values.is_ever_unknown;
      };
      narrow(here_.possible, values.is_ever_true);
      narrow(remaining.possible, values.is_ever_false);
    }
    const auto split_on = [&](Platform platform, bool Reach::* on, bool if_unknown) {
      const std::optional<bool> value = evaluate(directive, platform, known_);
      here_.possible.*on = remaining.possible.*on && value.value_or(if_unknown);
      here_.certain.*on = remaining.certain.*on && value == true;
      remaining.possible.*on = remaining.possible.*on && value != true;
      remaining.certain.*on = remaining.certain.*on && value == false;
    };
    split_on(Platform::windows, &Reach::on_windows, !asks_for_header);
    split_on(Platform::gnu_linux, &Reach::on_linux, true);
  }

  SourceFile& file_;
  const Macros& known_;
  Macros& found_;
  std::vector<Conditional> open_;
  Branch here_;
};

/// A header that is included only under `#ifndef _WIN32` is as guarded as code written there.
void spread_to_headers(const std::vector<SourceFile*>& files) {
  for (SourceFile* file : files) file->reach = {};
  for (std::vector<SourceFile*> pending = files; !pending.empty();) {
    SourceFile& file = *pending.back();
    pending.pop_back();
    if (file.includers.empty()) continue;
    Reach reach = {false, false, false};
    for (const auto& [includer, directive] : file.includers) {
      reach.on_windows |= includer->reach.on_windows && directive->reach.on_windows;
      reach.on_linux |= includer->reach.on_linux && directive->reach.on_linux;
    }
    if (reach.on_windows == file.reach.on_windows && reach.on_linux == file.reach.on_linux)
      continue;
    file.reach = reach;
    for (const SourceFile::Inclusion& inclusion : file.includes) pending.push_back(inclusion.file);
  }
}

}  // namespace

void trace_reach(const std::vector<SourceFile*>& files, Macros macros) {
  for (SourceFile* file : files) file->reach = {};
  bool is_settled = false;
  for (int round = 0;; ++round) {
    const bool is_last = is_settled || round == kMostRounds;
    Macros found;
    for (SourceFile* file : files) Tracker(*file, macros, found).run(is_last);
    spread_to_headers(files);
    if (is_last) return;
    is_settled = round > 0 && found.defined == macros.defined;
    macros.defined = std::move(found.defined);
  }
}

}  // namespace cuport::detail
