#include "check/build/python_flow.hpp"

#include <algorithm>
#include <utility>

#include "text.hpp"

namespace cuport::detail::build {
namespace {

// No real script comes near it. It bounds the time that one list takes.
constexpr int kMostSteps = 5000;

constexpr std::string_view kAddsToAList = "append extend insert update";
constexpr std::string_view kKeepsItsArgument = "list tuple copy deepcopy dict";
constexpr std::string_view kOnlyShowsIt = "print pprint len isinstance info debug warn warning";
/// It stands for a key that is not a plain string.
constexpr const char* kAnyKey = "?";
constexpr const char* kIsInspected = "the script looks for options in that list";

/// An expression that holds the options: under these keys, outermost first, if it is a dict.
struct Value {
  TokenRange tokens;
  Words keys;
};

/// `self.flags["cxx"]` has the name `flags` and the key "cxx".
struct Target {
  std::string_view name;
  Words keys;
};

class Flow {
 public:
  explicit Flow(const PythonScript& script) : script_(script), code_(script.code) {}

  Destinations follow(TokenRange start) {
    waiting_.push_back({start, {}});
    for (; (!waiting_.empty() || !aliases_.empty()) && steps_ < kMostSteps; ++steps_) {
      if (waiting_.empty()) {
        const auto [target, keys] = std::move(aliases_.back());
        aliases_.pop_back();
        store(target, keys, code_.size());
        continue;
      }
      const Value value = std::move(waiting_.back());
      waiting_.pop_back();
      step_out_of(value);
    }
    if (steps_ >= kMostSteps) result_.obstacle = "the list goes to too many places to follow";
    if (result_.readers.empty() && !result_.is_ported) result_.readers = readers_by_key_;
    return result_;
  }

 private:
  void step_out_of(Value value) {
    const TokenRange element = script_.element_around(value.tokens);
    const std::optional<Test> reach = script_.reach_within(element, value.tokens);
    if (!reach) return;
    if (!reach->is_shared() || !script_.statement_of(value.tokens.begin).reach.is_shared()) {
      result_.is_ported = true;
      return;
    }
    if (code_[value.tokens.begin - 1].in("in == !=") ||
        code_[value.tokens.end].in("in not == !=")) {
      result_.obstacle = kIsInspected;
      // A comprehension's result may hold what it reads.
      if (code_[value.tokens.begin - 3] != "for") return;
    }
    const int open = code_[value.tokens.begin].parent;
    if (open == Token::kNone) {
      leave_statement(value);
    } else if (!script_.follows_a_value(open)) {
      if (code_[open] == "{" && code_[element.begin + 1] == ":") {
        if (!add_key(script_.literal(element.begin).value_or(kAnyKey), value.keys, open)) return;
      }
      waiting_.push_back({{open, code_.next(open)}, value.keys});
    } else if (code_[open] == "(") {
      enter_call(open, element, std::move(value));
    }
  }

  /// Returns whether the value goes further.
  bool add_key(const std::string& key, Words& keys, int call) {
    if (test_named_by(key)) {
      result_.is_ported = true;
      return false;
    }
    if (reaches_a_tool(key, keys, call)) return false;
    if (key == "cxx" || key == "nvcc")
      readers_by_key_.insert(key == "cxx" ? Reader::compiler : Reader::torch_nvcc);
    result_.names += lower_case(key) + " ";
    keys.insert(keys.begin(), key);
    return true;
  }

  /// `name` may be one of the parameters by which setuptools and PyTorch take options.
  bool reaches_a_tool(std::string_view name, const Words& keys, int call) {
    std::set<Reader>& readers = result_.readers;
    if (name == "extra_compile_args") {
      // PyTorch gives a plain list to nvcc too.
      const bool is_for_all = keys.empty() || keys[0] == kAnyKey;
      if (is_for_all || keys[0] == "cxx") readers.insert(Reader::compiler);
      if (is_for_all ? may_have_cuda(call) : starts_with(keys[0], "nvcc"))
        readers.insert(Reader::torch_nvcc);
    } else if (is_one_of(name, "extra_cflags extra_cuda_cflags")) {
      readers.insert(name == "extra_cflags" ? Reader::compiler : Reader::torch_nvcc);
    } else if (is_one_of(name, "extra_link_args extra_ldflags libraries")) {
      readers.insert(name == "libraries" ? Reader::library : Reader::linker);
    } else {
      return false;
    }
    return true;
  }

  bool may_have_cuda(int call) const {
    if (call == Token::kNone || !code_[call - 1].in("CppExtension Extension Pybind11Extension")) {
      return !script_.uses("CUDAExtension").empty();
    }
    const auto is_cuda = [](const Token& token) {
      return contains(token.text, ".cu\"") || contains(token.text, ".cu'");
    };
    return std::any_of(code_.items.begin() + call, code_.items.begin() + code_.close_of(call),
                       is_cuda);
  }

  void enter_call(int open, TokenRange argument, Value value) {
    const Token& callee = code_[open - 1];
    const std::string keyword(code_[argument.begin + 1] == "=" ? code_[argument.begin].text : "");
    if (code_[open - 2] == "def") {
      store({code_[argument.begin].text, {}}, value.keys, open);
    } else if (callee.in("dict update") && !keyword.empty() &&
               !add_key(keyword, value.keys, Token::kNone)) {
      return;
    } else if (callee.in(kAddsToAList) && code_[open - 2] == ".") {
      store(target_ending_at(open - 2), value.keys, open);
    } else if (callee.in(kKeepsItsArgument)) {
      int begin = open - 1;
      while (code_[begin - 1] == ".") begin -= 2;
      waiting_.push_back({{begin, code_.next(open)}, value.keys});
    } else if (const std::string_view parameter = parameter_for(open, argument, keyword);
               !parameter.empty()) {
      store({parameter, {}}, value.keys, 0);
    } else if (!reaches_a_tool(keyword, value.keys, open) && !callee.in(kOnlyShowsIt)) {
      result_.obstacle = text("cuport cannot see what `{}` does with it", callee.text);
    }
  }

  /// The parameter that takes this argument, if the script defines the function.
  std::string_view parameter_for(int open, TokenRange argument, const std::string& keyword) const {
    for (const int name : script_.uses(code_[open - 1].text)) {
      if (code_[name - 1] != "def" || code_[name + 1] != "(") continue;
      std::vector<TokenRange> parameters = code_.arguments(name + 1);
      if (code_[name + 2] == "self") parameters.erase(parameters.begin());
      const std::vector<TokenRange> arguments = code_.arguments(open);
      for (std::size_t i = 0; i < parameters.size(); ++i) {
        const Token& parameter = code_[parameters[i].begin];
        const bool is_at = i < arguments.size() && arguments[i].begin == argument.begin;
        if (parameter.is_word() && (keyword.empty() ? is_at : parameter == keyword))
          return parameter.text;
      }
    }
    return "";
  }

  void leave_statement(const Value& value) {
    const Statement& statement = script_.statement_of(value.tokens.begin);
    if (code_[statement.tokens.begin] == "return" && statement.function != Token::kNone) {
      store({code_[statement.function].text, {}}, value.keys, 0);
    } else if (statement.assignment != Token::kNone && statement.assignment < value.tokens.begin) {
      const int begin = statement.tokens.begin;
      const bool has_type = code_[begin + 1] == ":";
      if (!has_type && code_.has(",", {begin, statement.assignment}))
        result_.obstacle = kIsInspected;
      // `a = b = [...]` has two targets.
      for (int i = statement.assignment; code_[i].in("= +=") && i < value.tokens.begin;
           i = end_of_reference(i + 1)) {
        store(target_ending_at(has_type ? begin + 1 : i), value.keys, begin);
      }
    }
  }

  /// The end of something like `self.flags["cxx"]` that starts at `begin`; else `begin`.
  int end_of_reference(int begin) const {
    if (!code_[begin].is_word()) return begin;
    const int limit = script_.statement_of(begin).tokens.end;
    int end = begin + 1;
    while (end < limit && code_[end].in(". [")) end = code_[end] == "." ? end + 2 : code_.next(end);
    return end;
  }

  /// After `a = b`, `a = b = []` or `a = {"cxx": b}`, what is added to `a` is added to `b`.
  void store_in_aliases(const Statement& statement, int use, const Words& keys) {
    const auto [begin, end] = statement.tokens;
    int start = code_[begin + 1] == ":" ? statement.assignment + 1 : begin;
    for (int stop = end_of_reference(start); stop > start && (stop == end || code_[stop] == "=");
         stop = end_of_reference(start)) {
      if (!TokenRange{start, stop}.holds(use)) aliases_.emplace_back(target_ending_at(stop), keys);
      start = stop + 1;
      if (stop == end) return;
    }
    for (int i = start; i < end && !keys.empty(); ++i, ++steps_) {
      const bool is_the_key = keys[0] == kAnyKey || keys[0] == script_.literal(i - 1).value_or(
                                                                   std::string(code_[i - 1].text));
      const int stop = code_[i].in(": =") && is_the_key ? end_of_reference(i + 1) : i + 1;
      if (stop > i + 1 && code_[stop].in(", } )"))
        aliases_.emplace_back(target_ending_at(stop), Words(keys.begin() + 1, keys.end()));
    }
  }

  Target target_ending_at(int end) const {
    Target target;
    while (code_[end - 1].in("] )")) {
      const int open = code_[end - 1].partner;
      target.keys.insert(target.keys.begin(), script_.literal(open + 1).value_or(kAnyKey));
      end = code_[open - 1].in("get setdefault") ? open - 2 : open;
    }
    target.name = code_[end - 1].text;
    if (code_[end - 2] == "." &&
        is_one_of(target.name, "extra_compile_args extra_link_args libraries") &&
        code_[end - 3] != "self") {
      target.keys.insert(target.keys.begin(), std::string(target.name));
      target.name = "";
    }
    return target;
  }

  /// The value is put in `target` at the token `from`, and so is wherever that is used.
  void store(const Target& target, Words keys, int from) {
    for (auto key = target.keys.rbegin(); key != target.keys.rend(); ++key) {
      if (!add_key(*key, keys, Token::kNone)) return;
    }
    if (target.name == "environ") result_.obstacle = "it goes into the environment";
    if (!seen_.emplace(target.name, keys).second) return;
    result_.names += lower_case(target.name) + " ";
    const std::vector<int>& uses = script_.uses(target.name);
    steps_ += static_cast<int>(uses.size());
    if (steps_ >= kMostSteps) return;
    const auto replaces_it = [&](int use) {
      return use > from && is_replaced_for_windows(use, keys);
    };
    if (std::any_of(uses.begin(), uses.end(), replaces_it)) {
      result_.is_ported = true;
      return;
    }
    if (script_.is_in_a_formatted_string(target.name))
      result_.obstacle = "a formatted string uses the list";
    for (const int use : uses) read(use, keys);
  }

  bool is_replaced_for_windows(int use, const Words& keys) const {
    const Statement& statement = script_.statement_of(use);
    if (!statement.reach.is_for_windows_alone()) return false;
    int end = use + 1;
    while (code_[end] == "[") end = code_.next(end);
    const Words replaced = target_ending_at(end).keys;
    if (replaced.size() > keys.size() ||
        !std::equal(replaced.begin(), replaced.end(), keys.begin()))
      return false;
    if (code_[end] == "." && code_[end + 1].in("remove clear")) return true;
    // `flags = flags + [...]` keeps what it had.
    const TokenRange right = {end + 1, statement.tokens.end};
    return end == statement.assignment && code_[end] == "=" &&
           (!code_.has(code_[use].text, right) || code_.has("for", right));
  }

  void read(int use, Words keys) {
    int begin = use;
    while (code_[begin - 1] == "." && code_[begin - 2].is_word()) begin -= 2;
    const int parent = code_[use].parent;
    if (code_[use - 1].in("def global") || (parent != Token::kNone && code_[parent - 2] == "def"))
      return;
    int end = code_[use + 1] == "(" ? code_.next(use + 1) : use + 1;
    while (code_[end] == "[" || (code_[end] == "." && code_[end + 1].in("get setdefault copy"))) {
      const int open = code_[end] == "[" ? end : end + 2;
      const std::optional<std::string> key = script_.literal(open + 1);
      if (code_[open - 1] != "copy" && keys.empty()) {
        if (code_[open + 1] != ":" || code_[open + 2] != "]") result_.obstacle = kIsInspected;
      } else if (code_[open - 1] != "copy") {
        if (key && keys[0] != *key && keys[0] != kAnyKey) return;
        keys.erase(keys.begin());
      }
      end = code_.next(open);
    }
    if (code_[end] == "=" && parent == Token::kNone)
      store_in_aliases(script_.statement_of(use), use, keys);
    if (code_[end].in("= +=") || (code_[end] == "." && code_[end + 1].in(kAddsToAList))) return;
    if (code_[end] == "." && code_[end + 1] != "split") {
      result_.obstacle = kIsInspected;
      return;
    }
    waiting_.push_back({{begin, end}, std::move(keys)});
  }

  const PythonScript& script_;
  const Tokens& code_;
  Destinations result_;
  /// What the keys "cxx" and "nvcc" say, for a dict that is used in another file.
  std::set<Reader> readers_by_key_;
  std::vector<Value> waiting_;
  std::vector<std::pair<Target, Words>> aliases_;
  std::set<std::pair<std::string_view, Words>> seen_;
  int steps_ = 0;
};

}  // namespace

Destinations follow(const PythonScript& script, TokenRange value) {
  return Flow(script).follow(value);
}

}  // namespace cuport::detail::build
