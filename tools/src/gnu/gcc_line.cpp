#include "gnu/gcc_line.hpp"

#include <algorithm>
#include <iterator>
#include <stdexcept>

#include "os/files.hpp"
#include "text.hpp"

namespace cuport::detail::gnu {
namespace {

constexpr std::string_view kSwitches = "-c -E -P -S -v -M -MM -MD -MMD -MP -MG -shared";
constexpr std::string_view kForTheLinker = "-s -rdynamic -pie -no-pie";
/// The value of each is the rest of its word, or else the next word.
constexpr std::string_view kWithAValue =
    "-o -x -l -L -D -U -I -MF -MT -MQ -MJ -include -isystem -iquote -idirafter -isysroot -Xlinker "
    "-Xclang -Xassembler -Xpreprocessor --param -target";

std::string option_with_a_value(const std::string& word) {
  static const Words options = split(kWithAValue, " ");
  const auto found = std::find_if(options.begin(), options.end(),
                                  [&](const std::string& each) { return starts_with(word, each); });
  return found != options.end() ? *found : "";
}

Language language_named(const std::string& name) {
  if (name == "none") return Language::none;
  if (name == "c") return Language::c;
  if (name == "c++") return Language::cxx;
  return is_one_of(name, "cu cuda") ? Language::cuda : Language::other;
}

void add_value(GccLine& line, const std::string& option, const std::string& value) {
  if (is_one_of(option, "-o -MF -MT -MQ")) {
    line.values.emplace(option, value);
  } else if (is_one_of(option, "-l -L -Xlinker")) {
    line.for_linker.push_back((option == "-Xlinker" ? "-Wl," : option) + value);
  } else if (is_one_of(option, "-D -U -I")) {
    line.for_compiler.push_back(option + value);
  } else if (!is_one_of(option, "-MJ -isysroot -target")) {
    append(line.for_compiler, {option, value});
  }
}

}  // namespace

Language language_of(const std::string& file) {
  const std::string extension = extension_of(file);
  if (ends_with(file, ".c")) return Language::c;
  if (is_one_of(extension, ".c .cc .cp .cpp .cxx .c++")) return Language::cxx;
  if (extension == ".cu") return Language::cuda;
  const bool is_known = is_one_of(extension, ".s .asm .h .hpp .f .for .f77 .f90 .f95 .f03 .m .mm");
  return is_known ? Language::other : Language::none;
}

GccLine::GccLine(const Words& words, bool is_for_cxx) {
  Language chosen = Language::none;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string word = words[i] == "--shared" ? "-shared" : words[i];
    if (const std::string option = option_with_a_value(word); !option.empty()) {
      if (word == option && ++i == words.size()) {
        throw std::invalid_argument(text("{} needs a value", option));
      }
      const std::string value = word == option ? words[i] : word.substr(option.size());
      if (option == "-x") {
        chosen = language_named(value);
      } else {
        add_value(*this, option, value);
      }
    } else if (is_one_of(word, kSwitches)) {
      switches.push_back(word);
    } else if (is_one_of(word, kForTheLinker) || starts_with(word, "-Wl,") ||
               starts_with(word, "-static")) {
      for_linker.push_back(word);
    } else if ((starts_with(word, "-") && word != "-") || starts_with(word, "@")) {
      for_compiler.push_back(word);
    } else {
      Language language = word == "-" ? Language::c : language_of(word);
      if (language == Language::c && is_for_cxx) language = Language::cxx;
      if (chosen != Language::none) language = chosen;
      if (language != Language::none) sources.push_back({word, language});
      for_linker.push_back(word);
    }
  }
}

bool GccLine::has(std::string_view wanted) const {
  return std::any_of(switches.begin(), switches.end(),
                     [wanted](const std::string& each) { return is_one_of(each, wanted); });
}

std::string GccLine::last(const std::string& option) const {
  const auto [begin, end] = values.equal_range(option);
  return begin == end ? "" : std::prev(end)->second;
}

dropin::Translation GccLine::for_cl(Language language) const {
  const bool is_c = language == Language::c;
  const dropin::Translation given = dropin::translate(dropin::Tool::compiler, for_compiler);
  dropin::Translation result = {kAsGccByDefault, given.lost};
  std::string standard = is_c ? "/std:c17" : "/std:c++17";
  for (const std::string& word : given.words) {
    // GCC obeys the last standard, and passes over one that is for the other language.
    if (!starts_with(word, "/std:")) {
      result.words.push_back(word);
    } else if (contains(word, "++") != is_c) {
      standard = word;
    }
  }
  append(result.words, {standard, is_c ? "-TC" : "-TP"});
  return result;
}

}  // namespace cuport::detail::gnu
