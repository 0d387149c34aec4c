#include "port/cmake_lists.hpp"

#include <algorithm>
#include <vector>

#include "port/text_files.hpp"
#include "text.hpp"
#include "words.hpp"

namespace cuport::detail::port {
namespace {

struct Call {
  /// In lower case.
  std::string name;
  /// Without their comments.
  std::string arguments;
  /// The start of its first line, and of the line after its last one.
  std::size_t begin = 0;
  std::size_t end = 0;
  /// How many blocks, such as if(), are open after it.
  int depth = 0;
};

/// Finds the commands of a file, by the grammar in CMake's manual, cmake-language(7).
class Scanner {
 public:
  explicit Scanner(const std::string& bytes) : bytes_(bytes) {}

  std::vector<Call> calls() {
    std::vector<Call> calls;
    int depth = 0;
    for (std::size_t line = 0; at_ < bytes_.size();) {
      if (!is_name_character(bytes_[at_])) {
        if (take() == "\n") line = at_;
        continue;
      }
      Call call{"", "", line};
      while (at_ < bytes_.size() && is_name_character(bytes_[at_])) call.name += lower_case(take());
      call.arguments = take_rest_of_call();
      depth += is_one_of(call.name, "if foreach while function macro block");
      depth -= is_one_of(call.name, "endif endforeach endwhile endfunction endmacro endblock");
      call.end = line = at_;
      call.depth = depth;
      calls.push_back(std::move(call));
    }
    return calls;
  }

 private:
  /// The arguments. It takes the line's end too, and any comment before that.
  std::string take_rest_of_call() {
    std::string arguments;
    for (int open = 0; at_ < bytes_.size();) {
      const std::string_view piece = take();
      if (piece == "\n" && open == 0) break;
      open += int{piece == "("} - int{piece == ")"};
      if (open > 0 && piece[0] != '#') arguments += piece;
    }
    return arguments;
  }

  /// A comment, a quoted or bracket argument, an escape, or else one character.
  std::string_view take() {
    const std::size_t begin = at_++;
    const char first = bytes_[begin];
    const bool starts_a_word = begin == 0 || contains(" \t\r\n(", bytes_.substr(begin - 1, 1));
    if (first == '\\') ++at_;
    if (first == '[' && starts_a_word) skip_bracket(begin);
    if (first == '#' && !skip_bracket(at_)) at_ = bytes_.find('\n', at_);
    if (first == '"') {
      while (at_ < bytes_.size() && bytes_[at_] != '"') at_ += bytes_[at_] == '\\' ? 2 : 1;
      ++at_;
    }
    at_ = std::min(at_, bytes_.size());
    return bytes_.substr(begin, at_ - begin);
  }

  /// Moves past `[==[...]==]` if that starts at `begin`.
  bool skip_bracket(std::size_t begin) {
    if (bytes_.substr(begin, 1) != "[") return false;
    const std::size_t second = bytes_.find_first_not_of('=', begin + 1);
    if (second == std::string_view::npos || bytes_[second] != '[') return false;
    const std::string closing = "]" + std::string(second - begin - 1, '=') + "]";
    at_ = std::min(bytes_.find(closing, second), bytes_.size()) + closing.size();
    return true;
  }

  std::string_view bytes_;
  std::size_t at_ = 0;
};

using Calls = std::vector<Call>;

/// The call at which CMake would try nvcc with the project's own architectures or flags, if any.
Calls::const_iterator early_trial_of_nvcc(const Calls& calls) {
  bool has_own_options = false;
  return std::find_if(calls.begin(), calls.end(), [&](const Call& call) {
    has_own_options = has_own_options ||
                      contains_any(call.arguments, "CMAKE_CUDA_ARCHITECTURES CMAKE_CUDA_FLAGS");
    return has_own_options && is_one_of(call.name, "project enable_language") &&
           is_one_of("CUDA", join(names_in(call.arguments), " "));
  });
}

std::string inclusion_of(const std::string& copy, const std::string& indentation) {
  std::string path = copy + "/adopt.cmake";
  if (path.find_first_of(" \t()#\"\\$;") != std::string::npos) {
    for (const char* special : {"\\", "\"", "$", ";"})
      path = replaced(path, special, text("\\{}", special));
    path = text("\"{}\"", path);
  }
  return text("{0}if(WIN32)\n{0}  include({1})\n{0}endif()\n", indentation, path);
}

}  // namespace

std::optional<std::string> adopted_cmake_lists(const std::string& bytes, const std::string& copy) {
  const Calls calls = Scanner(bytes).calls();
  const auto adopts = [](const Call& call) {
    return call.name == "include" && contains(call.arguments, "/adopt.cmake");
  };
  if (std::any_of(calls.begin(), calls.end(), adopts)) return bytes;
  const auto project = std::find_if(calls.begin(), calls.end(),
                                    [](const Call& call) { return call.name == "project"; });
  const auto outside =
      std::find_if(project, calls.end(), [](const Call& call) { return call.depth == 0; });
  if (outside == calls.end()) return std::nullopt;

  // adopt.cmake may be included twice, and each time it mends the options for nvcc's trial.
  std::vector<std::pair<std::size_t, std::string>> insertions;
  const auto trial = early_trial_of_nvcc(calls);
  if (trial != calls.end()) {
    const std::size_t width = bytes.find_first_not_of(" \t", trial->begin) - trial->begin;
    insertions.emplace_back(trial->begin, inclusion_of(copy, bytes.substr(trial->begin, width)));
  }
  if (trial != outside) {
    const bool is_ended = bytes[outside->end - 1] == '\n';
    insertions.emplace_back(outside->end, (is_ended ? "\n" : "\n\n") + inclusion_of(copy, ""));
  }
  std::sort(insertions.rbegin(), insertions.rend());
  std::string edited = bytes;
  for (const auto& [offset, lines] : insertions)
    edited.insert(offset, with_line_ends_of(bytes, lines));
  return edited;
}

}  // namespace cuport::detail::port
