// GCC's options in a setup script.
#include <algorithm>
#include <optional>
#include <set>

#include "check/build/build_files.hpp"
#include "check/build/options.hpp"
#include "check/build/python_calls.hpp"
#include "check/build/python_edits.hpp"
#include "check/build/python_flow.hpp"
#include "text.hpp"

namespace cuport::detail::build {
namespace {

struct Found {
  int token;
  Fault fault;
  std::string obstacle;
};

class SetupScript {
 public:
  SetupScript(Context& context, const SourceFile& file)
      : context_(context), script_(file), code_(file.code) {}

  void check() {
    if (builds_with_cuport(script_)) return;
    for (int i = 0; i < code_.size(); ++i) {
      if (code_[i].in("[ (") && !script_.follows_a_value(i) && is_a_list(i)) {
        check_list({i, code_.next(i)}, code_.arguments(i));
      } else if (code_[i] == "append" && code_[i - 1] == "." && code_[i + 1] == "(") {
        check_list({i, code_.next(i + 1)}, code_.arguments(i + 1));
      } else if (code_[i].kind == Token::Kind::string && in_lists_.count(i) == 0) {
        check_string(i);
      }
    }
    report();
  }

 private:
  bool is_a_list(int open) const {
    bool has_comma = false;
    for (int i = open + 1; i < code_[open].partner; i = code_.next(i)) {
      if (code_[i] == "for") return false;
      has_comma = has_comma || code_[i] == ",";
    }
    return code_[open] == "[" || has_comma;
  }

  /// The strings of an element such as `"-O0" if debug else "-O3"` that both platforms may take.
  std::vector<int> choices_in(TokenRange element) const {
    std::vector<int> strings;
    for (int i = element.begin; i < element.end; i = code_.next(i)) {
      if ((i == element.begin || code_[i - 1] == "else") &&
          (i + 1 == element.end || code_[i + 1] == "if") && script_.literal(i)) {
        strings.push_back(i);
      }
    }
    return strings;
  }

  /// The one tool whose faults are reported, and through `where` why they may not be mended.
  static std::optional<Reader> choose_reader(Destinations& where) {
    if (where.readers.empty()) {
      if (where.is_ported) return std::nullopt;
      where.obstacle = "cuport cannot see which tool gets it";
      if (contains(where.names, "nvcc") || contains(where.names, "cuda_"))
        return Reader::torch_nvcc;
      return contains(where.names, "link") ? Reader::linker : Reader::compiler;
    }
    if (where.readers.size() > 1) {
      where.obstacle = where.readers.count(Reader::torch_nvcc) != 0
                           ? "nvcc gets the same list; give it one of its own"
                           : "the compiler and the linker get the same list";
    }
    return *where.readers.begin();
  }

  /// Where no tool is known to read a list, it may be any program's arguments.
  static bool is_believed(const Destinations& where, const Change& change) {
    const bool is_named = contains(where.names, "cxx") || contains(where.names, "cflags") ||
                          contains(where.names, "compile_args");
    if (!where.readers.empty() || is_named) return true;
    return !where.names.empty() &&
           std::any_of(change.faults.begin(), change.faults.end(),
                       [](const Fault& fault) { return is_surely_gccs(fault.option); });
  }

  std::string quoted_like(int token, const std::string& value) const {
    return text("{0}{1}{0}", code_[token].text.back(), value);
  }

  void check_list(TokenRange list, std::vector<TokenRange> elements) {
    if (!elements.empty() && elements.back().size() <= 0) elements.pop_back();
    Words words;
    bool has_strings = false;
    for (const TokenRange& element : elements) {
      words.push_back(element.size() == 1 ? script_.literal(element.begin).value_or("") : "");
      for (const int string : choices_in(element))
        has_strings = in_lists_.insert(string).second || has_strings;
    }
    // A command such as ["gcc", "-fopenmp", ...] chooses its own compiler.
    if (!has_strings || is_one_of(words[0], "gcc g++ cc c++ clang clang++")) return;
    const bool is_call = code_[list.begin] == "append";
    if (is_call && elements.size() != 1) return;
    Destinations where = follow(script_, is_call ? elements[0] : list);
    const std::optional<Reader> reader = choose_reader(where);
    if (!reader) return;
    if (where.obstacle.empty() &&
        (!can_branch(script_, list) ||
         (!variants_.empty() && variants_.back().tokens.end > list.begin))) {
      where.obstacle = "the statement cannot be given a branch";
    }
    const std::size_t found_before = found_.size();
    Variant variant = {list, translate(*reader, where, elements, words)};
    const auto is_mended = [](const Found& found) { return found.obstacle.empty(); };
    if (std::any_of(found_.begin() + static_cast<std::ptrdiff_t>(found_before), found_.end(),
                    is_mended)) {
      variants_.push_back(std::move(variant));
    }
  }

  /// Notes the faults, and returns the code of the elements for Windows.
  Words translate(Reader reader, const Destinations& where, const std::vector<TokenRange>& elements,
                  const Words& words) {
    const std::vector<Change> changes = changes_for(reader, words);
    auto change = changes.begin();
    Words translated;
    Words at_the_end;
    for (std::size_t i = 0; i < elements.size(); ++i) {
      const Change* here = change != changes.end() && change->first == i ? &*change++ : nullptr;
      const int token =
          elements[here != nullptr && !here->faults.empty() ? here->faults[0].word : i].begin;
      if (here != nullptr &&
          note(*here, token, where, here->is_forwarded ? "it has no -Xcompiler beside it" : "")) {
        for (const std::string& option : here->replacement) {
          (here->goes_last ? at_the_end : translated).push_back(quoted_like(token, option));
        }
        i = here->last;
      } else {
        translated.push_back(translate_choices(reader, where, elements[i]));
      }
    }
    translated.insert(translated.end(), at_the_end.begin(), at_the_end.end());
    return translated;
  }

  std::string translate_choices(Reader reader, const Destinations& where, TokenRange element) {
    std::vector<Edit> edits;
    for (const int string : element.size() > 1 ? choices_in(element) : std::vector<int>()) {
      if (!script_.reach_within(element, {string, string + 1}).value_or(kAlways).is_shared())
        continue;
      for (const Change& change : changes_for(reader, {script_.literal(string).value_or("")})) {
        const bool fits = change.replacement.size() == 1 && !change.is_forwarded;
        if (!note(change, string, where, fits ? "" : "no one option can take its place")) continue;
        edits.push_back(
            {code_[string].begin, code_[string].end(), quoted_like(string, change.replacement[0])});
      }
    }
    return edited_slice(script_.file, code_[element.begin].begin, code_[element.end - 1].end(),
                        edits);
  }

  /// A string such as "-O3 -fopenmp", which the script may split or put in a list.
  void check_string(int token) {
    const std::string value = script_.literal(token).value_or("");
    if (!starts_with(value, "-") || code_[token + 1] == ":") return;
    const int parent = code_[token].parent;
    if (parent != Token::kNone && script_.follows_a_value(parent) && code_[parent - 1] != "insert")
      return;
    Destinations where = follow(script_, {token, token + 1});
    const std::optional<Reader> reader = choose_reader(where);
    if (!reader) return;
    for (const Change& change : changes_for(*reader, split(value, " "))) {
      note(change, token, where, "it is not an element of a list");
    }
  }

  /// Returns whether the change is to be made.
  bool note(const Change& change, int token, const Destinations& where,
            const std::string& own_obstacle) {
    if (!is_believed(where, change) || is_silenced(context_, {&script_.file, code_[token].begin}))
      return false;
    const std::string& obstacle = where.obstacle.empty() ? own_obstacle : where.obstacle;
    for (const Fault& fault : change.faults) found_.push_back({token, fault, obstacle});
    return obstacle.empty();
  }

  void report() {
    const std::optional<std::vector<Edit>> edits =
        variants_.empty() ? std::nullopt : branch_for_windows(script_, variants_);
    Reporter reporter(context_, script_.file, edits.value_or(std::vector<Edit>()));
    for (const auto& [token, fault, obstacle] : found_) {
      const bool lacks_module = obstacle.empty() && !edits;
      reporter.add(code_[token].begin, code_[token].text, fault,
                   lacks_module ? "the script has an `os` and a `sys` of its own" : obstacle);
    }
  }

  Context& context_;
  const PythonScript script_;
  const Tokens& code_;
  std::set<int> in_lists_;
  std::vector<Found> found_;
  std::vector<Variant> variants_;
};

}  // namespace

void check_setup_script(Context& context, const SourceFile& file) {
  SetupScript(context, file).check();
}

}  // namespace cuport::detail::build
