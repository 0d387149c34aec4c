#include "gnu/database.hpp"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <set>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "gnu/database_file.hpp"
#include "gnu/gcc_line.hpp"
#include "gnu/nvcc_line.hpp"
#include "gnu/shell.hpp"
#include "os/files.hpp"
#include "text.hpp"

namespace cuport::detail::gnu {
namespace {

constexpr std::string_view kLaunchers = "ccache sccache distcc icecc";
constexpr std::string_view kNvccsOutputs =
    "-c -o -odir -keep-dir -MD -MMD -MP -MF -MT -t -use-local-env -ccbin";

/// CUDA 13, the oldest that cuport has for Windows, starts at sm_75 and calls sm_101 sm_110.
bool is_gone_from_cuda_13(const std::string& architectures) {
  const Words pieces = split(architectures, "_");
  return std::any_of(pieces.begin(), pieces.end(), [](const std::string& piece) {
    const long number = std::strtol(piece.c_str(), nullptr, 10);
    return number != 0 && (number < 75 || number == 101);
  });
}

/// The database has what the build chose for Linux's toolkit, which may be an older one.
void drop_old_architectures(NvccLine& line) {
  const bool is_pair_old = is_gone_from_cuda_13(line.last("-arch") + line.last("-code"));
  const auto is_old = [is_pair_old](const NvccLine::Option& option) {
    if (is_one_of(option.name, "-arch -code")) return is_pair_old;
    return option.name == "-gencode" && is_gone_from_cuda_13(option.value.value_or(""));
  };
  line.own.erase(std::remove_if(line.own.begin(), line.own.end(), is_old), line.own.end());
}

/// Those of cl's options that say nothing of outputs.
Words without_cls_outputs(const Words& words) {
  Words kept;
  for (const std::string& word : words) {
    const std::string name = word.find_first_of("-/") == 0 ? word.substr(1) : "";
    const bool is_output =
        is_one_of(name, "c - FS showIncludes") || is_one_of(name.substr(0, 2), "Fo Fd Fp Yc Yu");
    if (!is_output) kept.push_back(word);
  }
  return kept;
}

Words for_nvcc(const Words& words) {
  NvccLine line(words);
  drop_old_architectures(line);
  line.for_host = without_cls_outputs(line.for_host);
  return line.for_windows(kNvccsOutputs).words;
}

/// Of clang's options for a CUDA source, only these mean the same to nvcc.
Words from_clang_for_nvcc(const GccLine& line) {
  Words words = {"-x", "cu"};
  const Words& given = line.for_compiler;
  for (std::size_t i = 0; i < given.size(); ++i) {
    const std::string& word = given[i];
    if (is_one_of(word, "-isystem -include") && i + 1 < given.size()) {
      append(words, {word, given[++i]});
    } else if (is_one_of(word.substr(0, 2), "-D -U -I")) {
      words.push_back(word);
    } else if (starts_with(word, "-std=") && contains(word, "++")) {
      words.push_back("-std=c" + word.substr(word.find("++")));
    } else if (starts_with(word, "--cuda-gpu-arch=sm_") ||
               starts_with(word, "--offload-arch=sm_")) {
      words.push_back(text("-gencode=arch=compute_{0},code=sm_{0}", split(word, "_").back()));
    }
  }
  return for_nvcc(words);
}

/// A build folder may have been deleted since, while its sources are still there.
void leave_missing_folder(Compile& compile) {
  for (std::string& word : compile.words) {
    for (const std::string& option : split("-I /I /FI -isystem= -Xcompiler=/I", " ")) {
      if (!starts_with(word, option) || word == option) continue;
      const std::string path = real_path(word.substr(option.size()), compile.folder);
      if (is_file(path) || is_folder(path)) word = option + path;
    }
  }
  compile.folder = folder_of(compile.source);
}

/// Nothing if the source is in another language.
std::optional<Compile> compile_of(const DatabaseEntry& entry, const std::string& base) {
  Compile compile = {"cl", real_path(entry.directory, base), "", {}};
  // A source that is a link keeps its own name, since that says its language.
  compile.source = own_path(entry.file, compile.folder);
  Words words = entry.arguments.empty() ? shell_words(entry.command) : entry.arguments;
  while (!words.empty() && is_one_of(name_of(words[0]), kLaunchers)) words.erase(words.begin());
  if (words.empty()) throw std::invalid_argument("it has no command");
  const std::string program = lower_case(words[0].substr(words[0].find_last_of("/\\") + 1));
  words = with_response_files_read({words.begin() + 1, words.end()}, compile.folder);
  const auto is_the_source = [&](const std::string& word) {
    return ends_with(word, name_of(compile.source)) &&
           own_path(word, compile.folder) == compile.source;
  };

  Language language = language_of(compile.source);
  const bool is_cl = is_one_of(program, "cl cl.exe") || starts_with(program, "clang-cl");
  if (is_cl || contains(program, "nvcc")) {
    words.erase(std::remove_if(words.begin(), words.end(), is_the_source), words.end());
    compile.tool = is_cl ? "cl" : "nvcc";
    compile.words = is_cl ? without_cls_outputs(words) : for_nvcc(words);
    if (std::count(compile.words.begin(), compile.words.end(), "-x") != 0)
      language = Language::cuda;
  } else {
    const GccLine line(words, contains(program, "++"));
    for (const GccLine::Source& source : line.sources) {
      if (is_the_source(source.name)) language = source.language;
    }
    if (language == Language::cuda) compile.tool = "nvcc";
    compile.words =
        language == Language::cuda ? from_clang_for_nvcc(line) : line.for_cl(language).words;
  }
  if (language == Language::none || language == Language::other) return std::nullopt;
  if (!is_folder(compile.folder)) leave_missing_folder(compile);
  return compile;
}

}  // namespace

std::vector<Compile> compiles_of(const std::string& database) {
  std::vector<Compile> all;
  std::set<std::tuple<std::string, std::string, Words>> seen;
  for (const DatabaseEntry& entry : parse_compile_commands(database)) {
    try {
      std::optional<Compile> compile = compile_of(entry, folder_of(real_path(database)));
      if (compile && seen.emplace(compile->folder, compile->source, compile->words).second) {
        all.push_back(std::move(*compile));
      }
    } catch (const std::logic_error& error) {
      throw std::runtime_error(text("{} has an entry for {} that cannot be used: {}",
                                    display_path(database), entry.file, error.what()));
    }
  }
  return all;
}

}  // namespace cuport::detail::gnu
