// GCC's options in a CMake file. The edit puts a command in `if(MSVC)`, beside its translation, so
// that what Linux runs stays as it is.
#include <algorithm>
#include <map>

#include "check/build/build_files.hpp"
#include "check/build/cmake_flow.hpp"
#include "check/build/options.hpp"
#include "check/facts/facts.hpp"
#include "os/files.hpp"
#include "text.hpp"

namespace cuport::detail::build {
namespace {

/// What Windows gets in place of the words from `first` to `last` of a command.
struct Rewording {
  std::size_t first = 0;
  std::size_t last = 0;
  Compilers compilers;
  Words for_cl;
  Words for_nvcc;
  std::vector<Fault> faults;

  bool is_for_both() const { return compilers.cl && compilers.nvcc; }
};

struct Found {
  CMakeWord word;
  Fault fault;
  std::string obstacle;
};

/// Commands that follow each other, and what Windows runs in their place.
struct Site {
  TokenRange tokens;
  Words windows;
};

/// CMake's Debug configuration has /RTC1, after which cl refuses to optimise (D8016). Its other
/// configurations optimise by themselves.
Words outside_debug(const Words& options, Position position) {
  Words kept;
  for (const std::string& option : options) {
    if (position == Position::first || (!ends_with(option, "/O1") && !ends_with(option, "/O2"))) {
      kept.push_back(option);
    } else if (position == Position::in_a_list) {
      kept.push_back(text("$<$<NOT:$<CONFIG:Debug>>:{}>", option));
    }
  }
  return kept;
}

class CMakeFile {
 public:
  CMakeFile(Context& context, const SourceFile& file)
      : context_(context), file_(file), code_(file.code), flow_(context.facts.project(), file) {}

  void check() {
    const std::vector<CMakeCommand>& commands = flow_.commands();
    const auto project = std::find_if(commands.begin(), commands.end(),
                                      [](auto& command) { return command.name == "project"; });
    const bool is_toolchain = contains(lower_case(name_of(file_.path)), "toolchain");
    for (auto command = commands.begin(); command != commands.end(); ++command) {
      check_command(*command, is_toolchain || (project != commands.end() && command < project));
    }
    std::vector<Edit> edits;
    for (const Site& site : sites_) add_branch(site, edits);
    Reporter reporter(context_, file_, edits);
    for (const auto& [word, fault, obstacle] : found_)
      reporter.add(word.begin, word.text, fault, obstacle);
  }

 private:
  /// `is_early`: the command runs before CMake knows the compiler.
  void check_command(const CMakeCommand& command, bool is_early) {
    const std::vector<CMakeWord> words = words_in(file_, flow_.options_of(command));
    const auto is_an_option = [](const CMakeWord& word) { return starts_with(word.text, "-"); };
    if (std::none_of(words.begin(), words.end(), is_an_option)) return;
    const std::vector<Rewording> rewordings = reword(words, flow_.compilers_of(command));
    std::string obstacle =
        is_early ? "it comes before project(), where CMake knows no compiler yet" : "";
    bool has_faults = false;
    for (const Rewording& each : rewordings) {
      if (obstacle.empty()) obstacle = obstacle_to(command, words, each);
      has_faults = has_faults || !each.faults.empty();
    }
    for (const Rewording& each : rewordings) {
      for (const Fault& fault : each.faults) found_.push_back({words[fault.word], fault, obstacle});
    }
    if (!has_faults || !obstacle.empty()) return;
    const bool follows = !sites_.empty() && sites_.back().tokens.end == command.tokens.begin;
    if (!follows) sites_.push_back({command.tokens, {}});
    sites_.back().tokens.end = command.tokens.end;
    if (is_idle(command, words, rewordings)) return;
    const std::string copy = for_windows(command, words, rewordings);
    const auto spans_lines = [](const Token& token) { return contains(token.text, "\n"); };
    const bool may_be_indented =
        std::none_of(code_.items.begin() + command.tokens.begin,
                     code_.items.begin() + command.tokens.end, spans_lines);
    sites_.back().windows.push_back(may_be_indented ? indented(copy, step_at(command.tokens))
                                                    : copy);
  }

  std::vector<Rewording> reword(const std::vector<CMakeWord>& words,
                                const Compilers& compilers) const {
    std::map<std::size_t, Rewording> by_word;
    for (const Reader reader : {Reader::nvcc, Reader::compiler}) {
      Words seen;
      for (const CMakeWord& word : words) {
        const Compilers own = compilers.limited_to(word.only);
        const bool is_read = !word.is_ported && (reader == Reader::nvcc ? own.nvcc : own.cl);
        seen.emplace_back(is_read && !contains(word.text, "$") ? word.text : "");
      }
      for (const Change& change : changes_for(reader, seen)) {
        const CMakeWord& word = words[change.first];
        const auto is_sure = [](const Fault& fault) { return is_surely_gccs(fault.option); };
        const bool is_doubted = compilers.is_a_guess &&
                                std::none_of(change.faults.begin(), change.faults.end(), is_sure);
        if (is_doubted || is_silenced(context_, {&file_, word.begin})) continue;
        const auto after = by_word.upper_bound(change.first);
        // cl's list has the value of an -Xcompiler only if the target has no host sources after
        // all.
        const bool is_taken =
            after != by_word.begin() && std::prev(after)->second.last >= change.first;
        if (is_taken && std::prev(after)->second.last != std::prev(after)->first) continue;
        const Words as_it_is(seen.begin() + static_cast<std::ptrdiff_t>(change.first),
                             seen.begin() + static_cast<std::ptrdiff_t>(change.last) + 1);
        Rewording fresh = {change.first, change.last, compilers.limited_to(word.only),
                           {},           as_it_is,    change.faults};
        Rewording& rewording = by_word.emplace(change.first, std::move(fresh)).first->second;
        const bool is_nvccs_own =
            starts_with(word.text, "-Xcompiler") || starts_with(word.text, "--compiler-options");
        if (reader == Reader::nvcc && is_nvccs_own) rewording.compilers.cl = false;
        (reader == Reader::nvcc ? rewording.for_nvcc : rewording.for_cl) =
            contains(code_[word.token].text, "$<CONFIG:")
                ? change.replacement
                : outside_debug(change.replacement, compilers.position);
      }
    }
    std::vector<Rewording> rewordings;
    rewordings.reserve(by_word.size());
    for (auto& entry : by_word) rewordings.push_back(std::move(entry.second));
    return rewordings;
  }

  std::string obstacle_to(const CMakeCommand& command, const std::vector<CMakeWord>& words,
                          const Rewording& rewording) const {
    const CMakeWord& first = words[rewording.first];
    if (!rewording.compilers.obstacle.empty()) return rewording.compilers.obstacle;
    if (flow_.is_sought(first.text)) return text("another command looks for `{}`", first.text);
    if (file_.slice(first.begin, words[rewording.last].end()).find_first_of("\"'\\#<>") !=
        std::string::npos) {
      return "the options are in quotes of their own";
    }
    const bool takes_expressions = ends_with(command.name, "_compile_options");
    if (rewording.is_for_both() &&
        (!takes_expressions || first.is_in_expression || code_[first.token].text != first.text)) {
      return "nvcc gets the same options; give it its own";
    }
    const Offset begin = code_[command.tokens.begin].begin;
    const bool starts_line = file_.text.find_first_not_of(" \t", file_.line_start(begin)) == begin;
    return starts_line ? "" : "the command shares its line";
  }

  /// Whether on Windows the command would add nothing.
  bool is_idle(const CMakeCommand& command, const std::vector<CMakeWord>& words,
               const std::vector<Rewording>& rewordings) const {
    const std::string itself = text("${{{}}}", flow_.variable_of(command));
    const auto is_itself = [&](const CMakeWord& word) { return word.text == itself; };
    const bool keeps_its_value = std::any_of(words.begin(), words.end(), is_itself);
    if (command.name == "set" &&
        (!keeps_its_value || code_.has("CACHE PARENT_SCOPE", command.tokens)))
      return false;
    auto left = std::count_if(words.begin(), words.end(), [&](const CMakeWord& word) {
      return !is_itself(word) && !is_one_of(word.text, "BEFORE PRIVATE PUBLIC INTERFACE");
    });
    for (const Rewording& each : rewordings) {
      const bool is_gone = (!each.compilers.cl || each.for_cl.empty()) &&
                           (!each.compilers.nvcc || each.for_nvcc.empty());
      if (is_gone) left -= static_cast<std::ptrdiff_t>(each.last - each.first + 1);
    }
    return left == 0;
  }

  static std::string for_each_language(const Words& for_cl, const Words& for_nvcc) {
    Words parts;
    if (!for_cl.empty())
      parts.push_back(text("\"$<$<COMPILE_LANGUAGE:C,CXX>:{}>\"", join(for_cl, ";")));
    if (!for_nvcc.empty())
      parts.push_back(text("\"$<$<COMPILE_LANGUAGE:CUDA>:{}>\"", join(for_nvcc, ";")));
    return join(parts, " ");
  }

  /// Several options, in the place of one.
  std::string in_place_of(const CMakeCommand& command, const CMakeWord& word,
                          const Words& options) const {
    const Token& argument = code_[word.token];
    const bool is_one_string =
        command.name == "string" || is_cmakes_flags(flow_.variable_of(command));
    if (argument.kind == Token::Kind::string)
      return join(options, is_one_string || contains(argument.text, " ") ? " " : ";");
    const std::string spaced = join(options, " ");
    return is_one_string && options.size() > 1 ? text("\"{}\"", spaced) : spaced;
  }

  std::string for_windows(const CMakeCommand& command, const std::vector<CMakeWord>& words,
                          const std::vector<Rewording>& rewordings) const {
    std::vector<Edit> edits;
    for (std::size_t i = 0; i < rewordings.size(); ++i) {
      Rewording run = rewordings[i];
      for (; run.is_for_both() && i + 1 < rewordings.size(); ++i) {
        const Rewording& next = rewordings[i + 1];
        if (!next.is_for_both() || next.first != run.last + 1) break;
        run.last = next.last;
        run.for_cl.insert(run.for_cl.end(), next.for_cl.begin(), next.for_cl.end());
        run.for_nvcc.insert(run.for_nvcc.end(), next.for_nvcc.begin(), next.for_nvcc.end());
      }
      const CMakeWord& first = words[run.first];
      Edit edit = {first.begin, words[run.last].end(),
                   run.is_for_both()
                       ? for_each_language(run.for_cl, run.for_nvcc)
                       : in_place_of(command, first, run.compilers.cl ? run.for_cl : run.for_nvcc)};
      if (edit.replacement.empty()) take_separator(command, first, edit);
      edits.push_back(std::move(edit));
    }
    return edited_slice(file_, code_[command.tokens.begin].begin,
                        code_[command.tokens.end - 1].end(), edits);
  }

  /// Whether the removal leaves no word in the argument that holds `word`.
  bool is_alone(const CMakeWord& word, const Edit& removal) const {
    const Token& argument = code_[word.token];
    const std::string_view whole = argument.text;
    const bool is_closed =
        std::count(whole.begin(), whole.end(), '<') == std::count(whole.begin(), whole.end(), '>');
    return is_closed && removal.end <= argument.end() && !contains(whole, "$<IF:") &&
           words_in(file_, {word.token, word.token + 1}).size() == 1;
  }

  /// Widens the removal of a word, so that it leaves no empty argument and no gap.
  void take_separator(const CMakeCommand& command, const CMakeWord& word, Edit& edit) const {
    const Token& argument = code_[word.token];
    // A long argument has other words. Of a short one, only quotes or a condition may be left.
    constexpr std::size_t kLongestLoneWord = 200;
    const bool is_whole = argument.text.size() <= kLongestLoneWord && is_alone(word, edit);
    if (is_whole && (command.name != "set" || word.is_in_expression))
      edit = {argument.begin, argument.end(), ""};
    const Offset before = file_.text.find_last_not_of(" \t;", edit.begin - 1) + 1;
    const bool fills_line =
        before == file_.line_start(edit.begin) && edit.end == file_.line_end(edit.end);
    if (fills_line && argument.begin >= edit.begin) {
      edit = {before, file_.next_line(edit.end), ""};
    } else if (before < edit.begin && before != file_.line_start(edit.begin)) {
      edit.begin = before;
    } else if (command.name != "string") {
      edit.end = file_.text.find_first_not_of(" \t;", edit.end);
    }
  }

  /// One more level of indentation, in the style of the line where `tokens` begin.
  std::string step_at(TokenRange tokens) const {
    return file_.text[file_.line_start(code_[tokens.begin].begin)] == '\t' ? "\t" : "  ";
  }

  void add_branch(const Site& site, std::vector<Edit>& edits) const {
    const Offset begin = code_[site.tokens.begin].begin;
    const std::string indentation = file_.slice(file_.line_start(begin), begin);
    const std::string step = step_at(site.tokens);
    const std::string line = file_.newline(begin) + indentation;
    const bool is_upper =
        code_[site.tokens.begin].text != lower_case(code_[site.tokens.begin].text);
    std::string head =
        text("{}({}MSVC)", is_upper ? "IF" : "if", site.windows.empty() ? "NOT " : "");
    for (const std::string& command : site.windows) head += text("{}{}{}", line, step, command);
    if (!site.windows.empty()) head += line + (is_upper ? "ELSE()" : "else()");
    edits.push_back({begin, begin, head + line + step});
    const Offset close = code_[site.tokens.end - 1].end();
    for (Offset at = file_.next_line(begin); at < close; at = file_.next_line(at)) {
      // Indenting the inside of a quoted argument would change it.
      if (code_[code_.index_at(at)].begin >= at && file_.line_end(at) > at)
        edits.push_back({at, at, step});
    }
    const auto comment =
        std::partition_point(file_.comments.begin(), file_.comments.end(),
                             [close](const Token& each) { return each.begin < close; });
    const bool has_comment =
        comment != file_.comments.end() && comment->begin < file_.line_end(close);
    const Offset end = has_comment ? comment->end() : close;
    edits.push_back({end, end, line + (is_upper ? "ENDIF()" : "endif()")});
  }

  Context& context_;
  const SourceFile& file_;
  const Tokens& code_;
  CMakeFlow flow_;
  std::vector<Found> found_;
  std::vector<Site> sites_;
};

}  // namespace

void check_cmake_file(Context& context, const SourceFile& file) {
  CMakeFile(context, file).check();
}

}  // namespace cuport::detail::build
