#include "check/fix/unit_proof.hpp"

#include <algorithm>
#include <deque>

#include "check/facts/syntax.hpp"
#include "check/fix/assembly.hpp"
#include "check/fix/clang_trial.hpp"
#include "check/fix/preprocessed.hpp"
#include "check/source/conditions.hpp"
#include "os/files.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

// Each takes two runs of the compiler.
constexpr std::size_t kMostConfigurations = 24;

// These declare no overload, so code that compiles with one more of them means what it meant.
constexpr std::string_view kHeadersOfNames = "inttypes.h stddef.h stdint.h";

bool is_active(const Parse& parse, const Place& place) {
  return std::count(parse.files_read.begin(), parse.files_read.end(), place.file) != 0 &&
         std::none_of(parse.skipped.begin(), parse.skipped.end(), [&](const Unit::Skipped& range) {
           return range.first.file == place.file && range.first.offset < place.offset &&
                  place.offset < range.second;
         });
}

/// False in a function for which there is no code, such as a template that nothing instantiates.
bool is_compiled(const Assembly& assembly, const Place& place) {
  const SourceFile& file = *place.file;
  const Declaration* function = function_around(file, file.code.index_at(place.offset));
  if (function == nullptr || !function->has_body || file.directive_at(place.offset) != nullptr)
    return true;
  const auto [begin, end] = extent_of(file.code, *function);
  const auto line = assembly.lines.lower_bound({&file, file.line_start(file.code[begin].begin)});
  return line != assembly.lines.end() && line->file == &file &&
         line->offset <= file.code[end - 1].begin;
}

std::size_t warnings_in(const CompilerOutput& output) {
  const std::vector<std::string> lines = split(output.messages, "\n");
  return std::count_if(lines.begin(), lines.end(),
                       [](auto& line) { return contains(line, ": warning"); });
}

bool adds_a_conditional(const Group* group) {
  for (const Finding* finding : group->findings) {
    for (const Edit& edit : finding->edits) {
      if (contains(edit.replacement, "#if")) return true;
    }
  }
  return false;
}

/// The macros that the files test, and that a build may set.
std::set<std::string> switches_of(const std::set<const SourceFile*>& files) {
  std::set<std::string> names;
  for (const SourceFile* file : files) {
    for (const Directive& test : file->directives) {
      if (test.is_include_guard || (!test.opens_conditional() && !test.starts_other_branch()))
        continue;
      for (const Token& token : test.tokens.items) {
        if (token.is_word() && !token.in("defined and or not") && !is_platform_macro(token.text))
          names.emplace(token.text);
      }
    }
  }
  return names;
}

class UnitProof {
 public:
  UnitProof(const CompileFlags& flags, const Subject& subject)
      : subject_(subject),
        compiler_(flags, *subject.unit, subject.files, subject.missing_headers, subject.folder),
        standards_(compiler_.standards()) {
    for (std::size_t i = 0; i < subject.parses.size(); ++i)
      trials_.emplace_back(flags, subject.parses[i], subject.precompiled[i]);
    is_cpp17_ = subject.unit->kind != FileKind::c &&
                (flags.has_pytorch() || !contains_any(join(standards_, " "), "98 03 0x 11 1y 14"));
  }

  // The cheap tests come first, since a group that one refuses need not be compiled.
  UnitVerdict run(const Groups& equivalences, Groups others) {
    const auto on = [this](auto platform) {
      return [this, platform](const Groups& groups) { return clang_objects(platform, groups); };
    };
    equivalences_ = keep(sift(equivalences, on(&ClangTrial::on_linux)));
    for (const Parse& parse : subject_.parses) prove(equivalences_, parse);
    keep(sift(equivalences_ + others, on(&ClangTrial::on_windows)));
    others.erase(std::remove_if(others.begin(), others.end(),
                                [this](auto* group) { return verdict_.refused.count(group) != 0; }),
                 others.end());
    if (others.empty() || !preprocess_as_it_is()) return verdict_;

    // A conditional that is added or moved may have a branch that no parse entered.
    if (std::any_of(others.begin(), others.end(), adds_a_conditional)) add_switched_views();
    const Sifted spelled =
        sift(others, [this](const Groups& groups) { return other_tokens(groups); });
    for (const View& view : views_) {
      if (view.parse == nullptr) continue;
      prove(spelled.accepted, *view.parse,
            [&](const Group&, const Place& place) { return !view.misses(place); });
    }
    if (!spelled.refused.empty()) compile(equivalences_ + spelled.accepted, spelled.refused);
    return verdict_;
  }

 private:
  /// A reading of the unit with the equivalences alone.
  struct View {
    Reading reading;
    /// Null if clang did not read the unit so.
    const Parse* parse;
    Preprocessed tokens;

    /// The compiler may have found another file than the copy.
    bool misses(const Place& place) const {
      return tokens.files().count(place.file) == 0 &&
             place.file->directive_at(place.offset) == nullptr;
    }
  };
  /// What a configuration gives before the edits.
  struct Build {
    Configuration configuration;
    Assembly assembly;
    std::size_t warnings;
  };

  Groups keep(Sifted sifted) {
    for (const auto& [group, complaint] : sifted.refused) {
      verdict_.refused[group] = complaint.reason;
      verdict_.disproved.insert(group);
    }
    return std::move(sifted.accepted);
  }

  void prove(const Groups& groups, const Parse& parse,
             const std::function<bool(const Group&, const Place&)>& is_seen = {}) {
    for (const Group* group : groups) {
      for (const Finding* finding : group->findings) {
        if (is_active(parse, finding->place) && (!is_seen || is_seen(*group, finding->place)))
          verdict_.proven.insert(finding);
      }
    }
  }

  std::optional<Complaint> clang_objects(
      std::optional<Complaint> (ClangTrial::*platform)(const Groups&), const Groups& groups) {
    for (ClangTrial& trial : trials_) {
      if (auto complaint = (trial.*platform)(groups)) return complaint;
    }
    return {};
  }

  std::string fails_as_it_is(const CompilerOutput& output) const {
    return text("{} does not compile {} as it is ({})", compiler_.name(),
                name_of(subject_.unit->path), output.first_error());
  }

  bool preprocess_as_it_is() {
    for (const Parse& parse : subject_.parses) {
      const CompilerOutput output =
          compiler_.preprocess(Rewriting(equivalences_), {parse.job.reading, ""});
      if (output.text.empty()) verdict_.doubt = fails_as_it_is(output);
      if (!output.text.empty())
        views_.push_back({parse.job.reading, &parse, {output.text, compiler_, is_cpp17_}});
    }
    return !views_.empty();
  }

  std::optional<Complaint> other_tokens(const Groups& groups) {
    const auto adds_only_names = [](const Group* group) {
      return std::all_of(
          group->headers.begin(), group->headers.end(), [](const Group::Header& header) {
            return is_one_of(header.name, kHeadersOfNames) || contains(header.name, "\n");
          });
    };
    bool has_more = false;
    for (const View& view : views_) {
      const CompilerOutput output =
          compiler_.preprocess(Rewriting(equivalences_ + groups), {view.reading, ""});
      const Preprocessed after(output.text, compiler_, is_cpp17_);
      const Place difference = view.tokens.first_difference(after);
      if (output.text.empty() || difference || !after.has_libraries_of(view.tokens))
        return Complaint{"", {difference}};
      has_more = has_more || !view.tokens.has_libraries_of(after);
    }
    if (!has_more) return {};
    if (!std::all_of(groups.begin(), groups.end(), adds_only_names)) return Complaint();
    return clang_objects(&ClangTrial::on_linux, equivalences_ + groups);
  }

  /// Adds the first reading with each macro that changes its tokens.
  void add_switched_views() {
    if (std::exchange(has_switched_views_, true)) return;
    for (const std::string& name : switches_of(subject_.files)) {
      Reading reading = views_.front().reading;
      reading.extra_macros.push_back(name);
      const CompilerOutput output = compiler_.preprocess(Rewriting(equivalences_), {reading, ""});
      Preprocessed tokens(output.text, compiler_, is_cpp17_);
      const auto is_same = [&](const View& view) { return !tokens.first_difference(view.tokens); };
      if (output.text.empty() || std::any_of(views_.begin(), views_.end(), is_same)) continue;
      views_.push_back({reading, nullptr, std::move(tokens)});
      if (views_.size() > kMostConfigurations) return;
    }
  }

  std::optional<Complaint> other_code(const Build& build, const Groups& groups) {
    const Configuration& configuration = build.configuration;
    std::vector<std::string> options;
    if (!configuration.standard.empty()) options.push_back("-std=" + configuration.standard);
    for (const std::string& macro : configuration.reading.extra_macros)
      options.push_back("-D" + macro);
    const std::string who =
        text("{}{}", compiler_.name(), options.empty() ? "" : " " + join(options, " "));
    const CompilerOutput output = compiler_.compile(Rewriting(groups), configuration);
    if (output.text.empty())
      return Complaint{text("{} refuses the edit ({})", who, output.first_error())};
    if (warnings_in(output) > build.warnings) return Complaint{who + " warns of the edit"};
    if (Assembly(output.text, compiler_).code == build.assembly.code) return {};
    return Complaint{who + " generates other code with the edit"};
  }

  /// `differences` has the groups that change the tokens, each with the first line where it does.
  void compile(const Groups& base, const std::map<const Group*, Complaint>& differences) {
    Groups groups;
    for (const auto& [group, difference] : differences) groups.push_back(group);
    groups = keep(sift(groups, [&](const Groups& some) {
      return clang_objects(&ClangTrial::on_linux, base + some);
    }));
    const auto refuse_all = [&](const std::string& reason) {
      for (const Group* group : std::exchange(groups, {})) verdict_.refused[group] = reason;
    };
    // A configuration that does not compile as it is cannot be seen, and is passed over.
    std::optional<std::string> working_standard;
    std::string failure;
    const auto try_in = [&](const Configuration& configuration, const Parse* parse) {
      if (groups.empty()) return;
      const CompilerOutput output = compiler_.compile(Rewriting(base), configuration);
      if (output.text.empty()) failure = fails_as_it_is(output);
      if (output.text.empty()) return;
      working_standard = working_standard.value_or(configuration.standard);
      const Build build = {configuration, {output.text, compiler_}, warnings_in(output)};
      groups =
          keep(sift(groups, [&](const Groups& some) { return other_code(build, base + some); }));
      if (parse == nullptr) return;
      prove(groups, *parse, [&](const Group& group, const Place& place) {
        const std::vector<Place>& lines = differences.at(&group).places;
        return is_compiled(build.assembly, place) &&
               (lines.empty() || !lines[0] || is_compiled(build.assembly, lines[0]));
      });
    };
    const Parse* first = views_.front().parse;
    for (const std::string& standard : standards_) try_in({first->job.reading, standard}, first);
    if (!working_standard) try_in({first->job.reading, ""}, first);
    if (!working_standard) return refuse_all(failure);
    if (!groups.empty()) add_switched_views();
    if (views_.size() > kMostConfigurations)
      refuse_all(text("{} has more than {} configurations", name_of(subject_.unit->path),
                      kMostConfigurations));
    for (const View& view : views_) {
      if (view.parse != first) try_in({view.reading, *working_standard}, view.parse);
    }
    verdict_.doubt = text("{} generates no code for its function, so there is nothing to compare",
                          compiler_.name());
  }

  const Subject& subject_;
  LinuxCompiler compiler_;
  const std::vector<std::string> standards_;
  bool is_cpp17_ = false;
  std::deque<ClangTrial> trials_;
  Groups equivalences_;
  std::deque<View> views_;
  bool has_switched_views_ = false;
  UnitVerdict verdict_;
};

}  // namespace

UnitVerdict try_in_unit(const CompileFlags& flags, const Subject& subject,
                        const Groups& equivalences, const Groups& others) {
  return UnitProof(flags, subject).run(equivalences, others);
}

}  // namespace cuport::detail
