#include "port/cmake_lists.hpp"

#include <algorithm>
#include <vector>

#include "check/build/cmake_commands.hpp"
#include "check/source/reading.hpp"
#include "port/text_files.hpp"
#include "text.hpp"
#include "words.hpp"

namespace cuport::detail::port {
namespace {

struct Call {
  /// In lower case.
  std::string name;
  std::string arguments;
  /// The start of its first line, and of the line after its last one.
  std::size_t begin = 0;
  std::size_t end = 0;
  /// How many blocks, such as if(), are open after it.
  int depth = 0;
};
using Calls = std::vector<Call>;

/// The start of the line after the one that has `offset`. A bracket comment may carry that line on.
Offset line_after(const SourceFile& file, Offset offset) {
  for (const Token& comment : file.comments) {
    if (comment.begin >= offset && comment.begin < file.line_end(offset)) offset = comment.end();
  }
  return file.next_line(offset);
}

Calls calls_in(SourceFile& file) {
  Calls calls;
  int depth = 0;
  for (const build::CMakeCommand& command : build::read_commands({&file})) {
    const TokenRange range = command.arguments;
    Call call{command.name, "",
              std::max(file.line_start(file.code[range.begin - 2].begin), file.mark_size()),
              line_after(file, file.code[range.end].begin)};
    for (int i = range.begin; i < range.end; ++i) call.arguments += text(" {}", file.code[i].text);
    if (is_one_of(call.name, "if foreach while function macro block")) ++depth;
    if (is_one_of(call.name, "endif endforeach endwhile endfunction endmacro endblock")) --depth;
    call.depth = depth;
    calls.push_back(std::move(call));
  }
  return calls;
}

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

std::optional<std::string> adopted_cmake_lists(const std::string& path, const std::string& copy) {
  const std::unique_ptr<SourceFile> file = lexed(path);
  if (!file || file->is_utf16()) return std::nullopt;
  const std::string& bytes = file->bytes;
  const Calls calls = calls_in(*file);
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
