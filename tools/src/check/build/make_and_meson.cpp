#include "check/build/make_and_meson.hpp"

#include <algorithm>
#include <set>

#include "check/build/make_variables.hpp"
#include "check/build/options.hpp"
#include "check/build/platforms.hpp"
#include "check/facts/facts.hpp"
#include "os/files.hpp"
#include "text.hpp"

namespace cuport::detail::build {
namespace {

/// The conditionals that are open.
class Conditionals {
 public:
  void open(Test test) {
    blocks_.push_back({reach_, {}});
    branch(test);
  }
  void branch(Test test) {
    if (!blocks_.empty()) reach_ = blocks_.back().outer && blocks_.back().branches.enter(test);
  }
  void close() {
    if (blocks_.empty()) return;
    reach_ = blocks_.back().outer;
    blocks_.pop_back();
  }
  void mark(Tokens& code, TokenRange line) const {
    for (int i = line.begin; i < line.end; ++i)
      code.items[i].reach = {reach_.on_windows != Truth::no, reach_.on_linux != Truth::no};
  }

 private:
  struct Block {
    Test outer;
    Branches branches;
  };
  std::vector<Block> blocks_;
  Test reach_ = kAlways;
};

Test test_of(const Tokens& code, TokenRange condition, std::string_view negations) {
  // Of the platforms, only Windows has OS in its environment.
  const bool asks_for_os =
      code[condition.end - 1] == "OS" && code[condition.end - 2].in("ifdef ifndef");
  const std::optional<Test> named = test_named_by(asks_for_os ? "windows" : code.spell(condition));
  if (!named) return {};
  return code.has(negations, condition) ? !*named : *named;
}

void mark_make_branches(Tokens& code) {
  constexpr std::string_view kTests = "ifeq ifneq ifdef ifndef";
  Conditionals conditionals;
  for (const TokenRange& line : lines_of(code)) {
    const Token& first = code[line.begin];
    if (first.in(kTests)) conditionals.open(test_of(code, line, "ifneq ifndef"));
    if (first == "else")
      conditionals.branch(line.size() > 1 ? test_of(code, line, "ifneq ifndef") : kAlways);
    if (first == "endif") conditionals.close();
    conditionals.mark(code, line);
  }
}

/// `words[k]` is written in `tokens[k]`. Nothing is edited, since Windows needs more than options:
/// other names for objects, programs and libraries.
void report_faults(Context& context, const SourceFile& file, Reader reader, const Words& words,
                   const std::vector<int>& tokens, const char* advice) {
  for (const Change& change : changes_for(reader, words)) {
    for (const Fault& fault : change.faults) {
      const Token& token = file.code[tokens[fault.word]];
      const std::size_t within = token.text.find(fault.option);
      Finding& finding = context.report(
          {&file, token.begin + (within == std::string_view::npos ? 0 : within)}, fault.message);
      finding.advice = advice;
      if (fault.is_fatal) finding.severity = Severity::error;
    }
  }
}

}  // namespace

void lex_by_lines(SourceFile& file) {
  const std::string& source = file.text;
  int first = 0;
  for (Offset at = file.mark_size(); at < source.size();) {
    const bool is_continued = source[at] == '\\' && file.line_end(at) == at + 1;
    if (is_continued || source[at] == '\n' || source[at] == '\r') {
      if (!is_continued) first = file.code.size();
      at = file.next_line(at);
    } else if (source[at] == ' ' || source[at] == '\t') {
      ++at;
    } else {
      Token token;
      token.kind = source[at] == '#' ? Token::Kind::comment : Token::Kind::word;
      Offset end =
          std::min(source.find_first_of(token.is_word() ? " \t\r\n" : "\r\n", at), source.size());
      if (source[end - 1] == '\\' && end - 1 > at && token.is_word()) --end;
      token.begin = at;
      token.text = std::string_view(source).substr(at, end - at);
      token.parent = first;
      (token.is_word() ? file.code.items : file.comments).push_back(token);
      at = end;
    }
  }
  mark_make_branches(file.code);
}

void mark_meson_branches(SourceFile& file) {
  Tokens& code = file.code;
  Conditionals conditionals;
  for (int begin = 0, end = 0; begin < code.size(); begin = end) {
    do {
      end = code.next(end);
    } while (end < code.size() &&
             file.line_of(code[end].begin) == file.line_of(code[end - 1].begin));
    const TokenRange line = {begin, end};
    if (code[begin] == "if") conditionals.open(test_of(code, line, "!= not"));
    if (code[begin] == "elif") conditionals.branch(test_of(code, line, "!= not"));
    if (code[begin] == "else") conditionals.branch(kAlways);
    if (code[begin] == "endif") conditionals.close();
    conditionals.mark(code, line);
  }
}

bool has_rival_build(const Facts& facts, const SourceFile& makefile) {
  const std::string folder = folder_of(makefile.path) + "/";
  const std::vector<std::string> solutions = facts.project().paths_with(".sln .vcxproj");
  return is_file(folder + "CMakeLists.txt") ||
         std::any_of(solutions.begin(), solutions.end(),
                     [&](auto& path) { return starts_with(path, folder); });
}

static void check_lines(Context& context, const SourceFile& file) {
  constexpr const char* kAdvice =
      "Keep it to the `else` of `ifeq ($(OS),Windows_NT)`, and give cl its own options there.";
  const Tokens& code = file.code;
  const std::vector<TokenRange> lines = lines_of(code);
  const MakeVariables variables(code);
  std::set<std::string> replaced;
  for (const TokenRange& line : lines) {
    if (!code[line.begin].reach.on_linux && !contains(code.spell(line), "+="))
      replaced.insert(variable_of(code, line));
  }
  for (const TokenRange& line : lines) {
    const std::string variable = variable_of(code, line);
    const std::string whole = lower_case(code.spell(line));
    if ((!variable.empty() && replaced.count(variable) != 0) || contains(whole, "echo ") ||
        contains(whole, "$(shell"))
      continue;
    Words options;
    Words libraries;
    std::vector<int> tokens;
    for (int i = line.begin; i < line.end; ++i) {
      std::string word(code[i].text);
      if (i <= line.begin + 1 && !variable.empty()) word.erase(0, word.find('=') + 1);
      // nvcc takes -l on Windows too, but not for Linux's own libraries.
      libraries.push_back(starts_with(word, "-l") ? word.substr(2) : "");
      options.push_back(starts_with(word, "-l") ? "" : word);
      tokens.push_back(i);
    }
    const MakeReaders readers = variables.readers_of(line);
    // Where no compiler is known to read a variable, its name must tell.
    const bool is_named_for_nvcc = contains(whole, "nvcc") || contains(whole, "-xcompiler") ||
                                   contains(lower_case(variable), "cuda");
    const bool is_named_as_options = is_named_for_nvcc || contains_any(variable, "FLAGS OPT LIB");
    if (!readers.compiler && !readers.nvcc && !(readers.other && is_named_as_options)) continue;
    const bool is_for_nvcc = is_named_for_nvcc || (readers.nvcc && !readers.compiler);
    if (variable.empty() && code[line.begin].in("gcc g++ @gcc @g++")) {
      context
          .report(file, code[line.begin], "this recipe runs GCC by name, so it cannot be given cl")
          .advice =
          "Run $(CC) or $(CXX), and set them and their options under `ifeq ($(OS),Windows_NT)`.";
    }
    report_faults(context, file, is_for_nvcc ? Reader::nvcc : Reader::compiler, options, tokens,
                  kAdvice);
    report_faults(context, file, Reader::library, libraries, tokens, kAdvice);
  }
}

void check_makefile(Context& context, const SourceFile& file) {
  if (!has_rival_build(context.facts, file)) return check_lines(context, file);
  // Windows may never use it, so one warning stands for all.
  std::vector<Finding> faults;
  Context aside(*find_rule("gcc-flag"), context.facts, faults);
  check_lines(aside, file);
  const auto first = std::find_if(faults.begin(), faults.end(), [&](const Finding& fault) {
    return file.is_shared_at(fault.place.offset);
  });
  if (first == faults.end()) return;
  context.report(first->place, text("this Makefile is for GCC alone: {}", first->message)).advice =
      "On Windows build with the folder's CMake or Visual Studio project, or give the Makefile a "
      "branch for `ifeq ($(OS),Windows_NT)`.";
}

void check_meson_file(Context& context, const SourceFile& file) {
  constexpr const char* kAdvice =
      "Pass it through the compiler's get_supported_arguments(), or use Meson's own option or "
      "dependency.";
  const Tokens& code = file.code;
  for (int i = 0; i < code.size(); ++i) {
    if (code[i] == "(" && (contains(code[i - 1].text, "supported") ||
                           starts_with(code[i - 1].text, "has_") || code[i - 1] == "run_command")) {
      i = code.close_of(i);
    }
    if (code[i].kind != Token::Kind::string) continue;
    const std::string word(code[i].text.substr(1, code[i].text.size() - 2));
    const bool is_required_library =
        code[i - 2] == "find_library" && !code.has("required", {i, code.close_of(i - 1)});
    if (starts_with(word, "-l") || is_required_library) {
      report_faults(context, file, Reader::library, {word.substr(is_required_library ? 0 : 2)}, {i},
                    "Use find_library(NAME, required: false).");
    } else if (is_surely_gccs(word) || starts_with(word, "-Xcompiler=")) {
      report_faults(context, file, starts_with(word, "-X") ? Reader::nvcc : Reader::compiler,
                    {word}, {i}, kAdvice);
    }
  }
}

}  // namespace cuport::detail::build
