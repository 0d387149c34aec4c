#include "gnu/nvcc_line.hpp"

#include <algorithm>
#include <stdexcept>

#include "gnu/gcc_line.hpp"
#include "os/files.hpp"
#include "text.hpp"

namespace cuport::detail::gnu {
namespace {

struct Known {
  std::string_view name;
  std::string_view long_name;
  bool takes_a_value;
};

/// The options that cuport acts on, those whose value may look like a file or an option, and those
/// that look like -l or -o with a value. Any other stays as it was written.
// clang-format off
constexpr Known kKnown[] = {
    {"-c", "--compile", false}, {"-dc", "--device-c", false}, {"-dw", "--device-w", false},
    {"-E", "--preprocess", false}, {"-cuda", "--cuda", false}, {"-ptx", "--ptx", false},
    {"-cubin", "--cubin", false}, {"-fatbin", "--fatbin", false}, {"-ltoir", "--ltoir", false},
    {"-optix-ir", "--optix-ir", false}, {"-dlink", "--device-link", false},
    {"-link", "--link", false}, {"-lib", "--lib", false}, {"-run", "--run", false},
    {"-shared", "--shared", false}, {"-g", "--debug", false}, {"-lto", "--lto", false},
    {"-lineinfo", "--generate-line-info", false}, {"-objtemp", "--objdir-as-tempdir", false},
    {"-use-local-env", "--use-local-env", false}, {"-M", "--generate-dependencies", false},
    {"-MM", "--generate-nonsystem-dependencies", false},
    {"-MD", "--generate-dependencies-with-compile", false},
    {"-MMD", "--generate-nonsystem-dependencies-with-compile", false},
    {"-MP", "--generate-dependency-targets", false},
    {"-MF", "--dependency-output", true}, {"-MT", "--dependency-target-name", true},
    {"-o", "--output-file", true}, {"-odir", "--output-directory", true},
    {"-keep-dir", "--keep-dir", true}, {"-optf", "--options-file", true},
    {"-opt-info", "--optimization-info", true}, {"-ldir", "--libdevice-directory", true},
    {"-I", "--include-path", true}, {"-isystem", "--system-include", true},
    {"-include", "--pre-include", true}, {"-D", "--define-macro", true},
    {"-U", "--undefine-macro", true}, {"-l", "--library", true}, {"-L", "--library-path", true},
    {"-x", "--x", true}, {"-std", "--std", true}, {"-t", "--threads", true},
    {"-ccbin", "--compiler-bindir", true}, {"-cudart", "--cudart", true},
    {"-arch", "--gpu-architecture", true}, {"-code", "--gpu-code", true},
    {"-gencode", "--generate-code", true}, {"-run-args", "--run-args", true},
    {"-Xlinker", "--linker-options", true}, {"-Xptxas", "--ptxas-options", true},
    {"-Xnvlink", "--nvlink-options", true}, {"-Xarchive", "--archive-options", true},
    {"-Xcudafe", "-Xcudafe", true}, {"-Xfatbin", "-Xfatbin", true}, {"-Xcicc", "-Xcicc", true}};
// clang-format on

/// Reads the option at `at`, and moves `at` to its value if that is the next word.
NvccLine::Option read_option(const Words& words, std::size_t& at) {
  const std::string& word = words[at];
  const std::string name = word.substr(0, word.find('='));
  for (const Known& known : kKnown) {
    if (name != known.name && name != known.long_name) continue;
    NvccLine::Option option = {std::string(known.name), std::nullopt};
    if (name.size() < word.size()) {
      option.value = word.substr(name.size() + 1);
    } else if (known.takes_a_value) {
      if (++at == words.size()) throw std::invalid_argument(text("{} needs a value", word));
      option.value = words[at];
    }
    return option;
  }
  // A value may follow the name of a single letter directly.
  if (is_one_of(word.substr(0, 2), "-o -l -L -I -D -U")) return {word.substr(0, 2), word.substr(2)};
  return {word, std::nullopt};
}

bool is_linked(const std::string& file) {
  return is_one_of(extension_of(file), ".o .obj .a .lib .dll .so") || contains(file, ".so.");
}

void add_option(NvccLine& line, const NvccLine::Option& option) {
  const std::string value = option.value.value_or("");
  if (is_one_of(option.name, "-l -L")) {
    for (const std::string& each : split(value, ",")) line.for_linker.push_back(option.name + each);
  } else if (option.name == "-Xlinker") {
    line.for_linker.push_back("-Wl," + join(split(value, " \"'"), ","));
  } else {
    line.own.push_back(option);
  }
}

void add_host_option(NvccLine& line, const std::string& option) {
  if (option == "-shared") {
    line.own.push_back({option, std::nullopt});
  } else if (starts_with(option, "-Wl,") || is_one_of(option.substr(0, 2), "-l -L")) {
    line.for_linker.push_back(join(split(option, "\\"), ""));
  } else if (option != "-rdynamic" && !option.empty()) {
    line.for_host.push_back(option);
  }
}

Words spelt(const NvccLine::Option& option) {
  if (!option.value) return {option.name};
  if (is_one_of(option.name, "-I -D -U")) return {option.name + *option.value};
  if (is_one_of(option.name, "-x -o -MF -MT -include")) return {option.name, *option.value};
  return {option.name + "=" + *option.value};
}

}  // namespace

NvccLine::NvccLine(const Words& words) {
  const dropin::NvccOptions options = dropin::split_nvcc_options(words);
  for (std::size_t i = 0; i < options.own.size(); ++i) {
    const std::string& word = options.own[i];
    const Language language = language_of(word);
    if (starts_with(word, "-")) {
      add_option(*this, read_option(options.own, i));
    } else if (is_linked(word)) {
      for_linker.push_back(word);
    } else if (language != Language::none || (has("-x") && contains(word, ".") && is_file(word))) {
      sources.push_back(word);
      for_linker.push_back(word);
    } else {
      own.push_back({word, std::nullopt});
    }
  }
  for (const std::string& option : options.for_host) add_host_option(*this, option);
}

bool NvccLine::has(std::string_view names) const {
  return std::any_of(own.begin(), own.end(),
                     [names](const Option& option) { return is_one_of(option.name, names); });
}

std::string NvccLine::last(std::string_view name) const {
  const auto found = std::find_if(own.rbegin(), own.rend(),
                                  [name](const Option& option) { return option.name == name; });
  return found != own.rend() ? found->value.value_or("") : "";
}

Words NvccLine::own_words(std::string_view left_out) const {
  Words words;
  for (const Option& option : own) {
    if (!is_one_of(option.name, left_out)) append(words, spelt(option));
  }
  return words;
}

dropin::Translation NvccLine::for_windows(std::string_view left_out) const {
  // With GCC, nvcc's default is C++17. With cl it is C++14.
  Words words = has("-std") ? Words() : Words{"-std=c++17"};
  for (const std::string& word : own_words(text("{} -ccbin -cudart", left_out))) {
    // nvcc.exe cannot leave the system's headers out of a rule for make.
    words.push_back(word == "-MM" ? "-M" : word == "-MMD" ? "-MD" : word);
  }
  for (const std::string& option : kAsGccByDefault) words.push_back(dropin::through_nvcc(option));
  for (const std::string& option : for_host) words.push_back(dropin::through_nvcc(option));
  return dropin::translate(dropin::Tool::nvcc, words);
}

}  // namespace cuport::detail::gnu
