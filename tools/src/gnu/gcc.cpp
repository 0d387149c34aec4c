#include <algorithm>
#include <iostream>
#include <iterator>
#include <map>
#include <stdexcept>

#include "gnu/gcc_line.hpp"
#include "gnu/linking.hpp"
#include "gnu/make_rule.hpp"
#include "gnu/shell.hpp"
#include "gnu/stand_ins.hpp"
#include "os/files.hpp"
#include "terminal.hpp"
#include "text.hpp"

namespace cuport::detail::gnu {
namespace {

/// Empty unless the words ask about the compiler itself.
std::string answer_to(const Words& words) {
  // Makefiles compare these with the least that they need. The language is that of this GCC.
  const std::map<std::string, std::string> answers = {
      {"--version", "cuport's stand-in for GCC, which builds for Windows 12.0.0"},
      {"-dumpversion", "12"},
      {"-dumpfullversion", "12.0.0"},
      {"-dumpmachine", "x86_64-pc-windows-msvc"}};
  for (const std::string& word : words == Words{"-v"} ? Words{"--version"} : words) {
    if (answers.count(word) != 0) return answers.at(word);
  }
  return "";
}

void write_result(const std::string& path, std::string_view bytes) {
  if (path.empty() || path == "-") {
    standard_output().write_bytes(bytes);
  } else {
    write_file(path, bytes);
  }
}

void check_line(const GccLine& line, bool links) {
  if (line.has("-S")) {
    throw std::invalid_argument("-S: MSVC writes no assembly that GNU's tools could read");
  }
  if (links ? line.for_linker.empty() : line.sources.empty()) {
    throw std::invalid_argument("no input files");
  }
  if (!links && !line.last("-o").empty() && line.sources.size() > 1) {
    throw std::invalid_argument("-o cannot name the outputs of several sources");
  }
  for (const GccLine::Source& source : line.sources) {
    if (source.language == Language::c || source.language == Language::cxx) continue;
    throw std::invalid_argument(text("{}: MSVC compiles only C and C++ sources", source.name));
  }
}

/// The source, or a file with the standard input, which cl does not read.
std::string file_of(const GccLine::Source& source, const std::string& object) {
  if (source.name != "-") return source.name;
  const std::string input(std::istreambuf_iterator<char>(std::cin), {});
  std::string file = temporary_folder(object, {input}) + "/stdin";
  write_file(file, input);
  return file;
}

void write_rule(const GccLine& line, const std::string& source, const Words& headers) {
  const std::string output = line.last("-o");
  const bool names_the_object = !output.empty() && !line.has("-E -M -MM");
  const std::string target = names_the_object ? output : stem_of(source) + ".o";
  std::string file = line.last("-MF");
  if (file.empty()) file = line.has("-M -MM") ? output : with_extension(target, ".d");
  write_result(file, make_rule(line, target, source, headers));
}

/// `words` say what cl is to make. This also writes what -E and the -M options ask for.
bool run_cl(const Kit& kit, const GccLine& line, Words words, const std::string& file) {
  const bool lists_headers = line.has("-M -MM -MD -MMD");
  if (lists_headers) words.emplace_back("-showIncludes");
  words.push_back(file);
  Kit::Captured done = kit.capture("cl", words);
  Words headers = take_included_files(done.output);
  append(headers, take_included_files(done.errors));
  standard_error().write_bytes(done.errors);
  if (done.status != 0) return false;
  if (lists_headers) write_rule(line, file, headers);
  if (line.has("-E") && !line.has("-M -MM")) write_result(line.last("-o"), done.output);
  return true;
}

/// Compiles one source to `object`, or does as -E or -M says.
bool compile(const Kit& kit, const GccLine& line, const GccLine::Source& source,
             const std::string& object) {
  dropin::Translation options = line.for_cl(source.language);
  note_translation(options.lost);
  const std::string file = file_of(source, object);
  if (line.has("-E -M -MM")) {
    options.words.emplace_back(line.has("-P") ? "-EP" : "-E");
    return run_cl(kit, line, options.words, file);
  }
  return make_object(object, file, [&](const std::string& written) {
    append(options.words, {"-c", "-Fo" + written});
    return run_cl(kit, line, options.words, file);
  });
}

int compile_and_link(const Kit& kit, const GccLine& line) {
  const std::string output = line.last("-o").empty() ? "a.out" : line.last("-o");
  const std::string temporary = temporary_folder(output, line.for_linker);
  Words names;
  for (const GccLine::Source& source : line.sources) names.push_back(source.name);
  std::optional<Words> for_linker = with_sources_compiled(
      line.for_linker, names, temporary, [&](std::size_t i, const std::string& object) {
        return compile(kit, line, line.sources[i], object);
      });
  if (!for_linker) return 1;
  if (std::count(line.for_compiler.begin(), line.for_compiler.end(), "-g") != 0) {
    for_linker->emplace_back("-g");
  }
  const LinkInputs inputs = link_inputs(kit, *for_linker);
  note_translation(inputs.lost);
  return link(kit, inputs, output, line.has("-shared"), temporary);
}

}  // namespace

int run_as_gcc(const Kit& kit, const Words& words, bool is_for_cxx) {
  if (const std::string answer = answer_to(words); !answer.empty()) {
    standard_output().write(answer + "\n");
    return 0;
  }
  const GccLine line(with_response_files_read(words, "."), is_for_cxx);
  const bool links = !line.has("-c -E -M -MM");
  check_line(line, links);
  if (links) return compile_and_link(kit, line);
  int status = 0;
  for (const GccLine::Source& source : line.sources) {
    const std::string output = line.last("-o");
    if (!compile(kit, line, source, output.empty() ? stem_of(source.name) + ".o" : output)) {
      status = 1;
    }
  }
  return status;
}

}  // namespace cuport::detail::gnu
