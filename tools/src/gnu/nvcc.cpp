#include <algorithm>
#include <set>
#include <stdexcept>

#include "gnu/binaries.hpp"
#include "gnu/linking.hpp"
#include "gnu/nvcc_line.hpp"
#include "gnu/shell.hpp"
#include "gnu/stand_ins.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "text.hpp"

namespace cuport::detail::gnu {
namespace {

constexpr std::string_view kCompiles = "-c -dc -dw";
constexpr std::string_view kMakesNoObject = "-M -MM -E -ptx -cubin -fatbin -cuda -optix-ir -ltoir";
constexpr std::string_view kForTheLastStep = "-shared -lib -run -run-args -link -dlink";
/// An object with relocatable device code calls a function whose name starts like this.
constexpr std::string_view kDefinedByADeviceLink = "__cudaRegisterLinkedBinary";

std::string output_or(const NvccLine& line, const std::string& name) {
  if (line.has("-o")) return line.last("-o");
  return line.has("-odir") ? text("{}/{}", line.last("-odir"), name) : name;
}

/// For a line that makes something other than objects, or only asks about nvcc.
int hand_on(const Kit& kit, const NvccLine& line) {
  Words words = line.for_windows(kForTheLastStep).words;
  append(words, line.sources);
  if (line.has("-M -MM") && line.sources.size() == 1 && !line.has("-MT")) {
    append(words, {"-MT", stem_of(line.sources[0]) + ".o"});
  }
  return kit.run("nvcc.exe", words);
}

bool compile(const Kit& kit, const NvccLine& line, const std::string& source,
             const std::string& object) {
  return make_object(object, source, [&](const std::string& written) {
    Words words = line.for_windows(text("{} -o -odir", kForTheLastStep)).words;
    append(words, {source, "-o", written});
    if (!line.has(kCompiles)) words.emplace_back("-c");
    if (line.has("-MD -MMD") && !line.has("-MF")) {
      append(words, {"-MF", with_extension(written, ".d")});
    }
    return kit.run("nvcc.exe", words) == 0;
  });
}

bool lacks_a_device_link(const Kit& kit, const Words& files) {
  std::set<std::string> wanted;
  std::set<std::string> defined;
  for (const auto& [kind, name] : symbols_of(kit, files)) {
    if (starts_with(name, kDefinedByADeviceLink)) (kind == 'U' ? wanted : defined).insert(name);
  }
  return !std::includes(defined.begin(), defined.end(), wanted.begin(), wanted.end());
}

int link_device_code(const Kit& kit, const NvccLine& line, const Words& files,
                     const std::string& output, const std::string& temporary) {
  Words words =
      line.for_windows(text("{} -o -odir -x -MD -MMD -MF -MP -MT", kForTheLastStep)).words;
  words.emplace_back("-dlink");
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (!is_file(files[i])) continue;
    // nvcc.exe knows objects and libraries by Windows's extensions.
    const char* extension = binary_kind_of(files[i]) == Binary::library ? ".lib" : ".obj";
    const std::string alias = text("{}/input-{}{}", temporary, i, extension);
    remove_file(alias);
    std::filesystem::create_symlink(os::to_path(real_path(files[i])), os::to_path(alias));
    words.push_back(alias);
  }
  append(words, {"-o", output});
  return kit.run("nvcc.exe", words);
}

int make_archive(const Kit& kit, const Words& files, const std::string& archive) {
  remove_file(archive);
  Words words = {"qcsL", archive};
  for (const std::string& file : files) {
    // The bare name of a system's library is for a later link.
    if (!ends_with(file, ".lib") || is_file(file)) words.push_back(file);
  }
  return kit.run("ar", words);
}

int link_objects(const Kit& kit, const NvccLine& line, LinkInputs inputs,
                 const std::string& temporary) {
  if (line.has("-dlink")) {
    return link_device_code(kit, line, inputs.files, output_or(line, "a_dlink.o"), temporary);
  }
  if (line.has("-lib")) return make_archive(kit, inputs.files, output_or(line, "a.a"));
  if (lacks_a_device_link(kit, inputs.files)) {
    const std::string linked = temporary + "/device_link.obj";
    if (link_device_code(kit, line, inputs.files, linked, temporary) != 0) return 1;
    inputs.files.push_back(linked);
  }
  append(inputs.files, {"cudadevrt.lib", "cudart.lib"});
  if (line.has("-g")) inputs.options.emplace_back("/DEBUG");
  const std::string output = output_or(line, "a.out");
  const int status = link(kit, inputs, output, line.has("-shared"), temporary);
  if (status != 0 || !line.has("-run")) return status;
  Words command = {program_for(output)};
  append(command, split(line.last("-run-args"), ","));
  return kit.run("cuport-run", command);
}

int compile_and_link(const Kit& kit, const NvccLine& line) {
  const std::string temporary = temporary_folder(output_or(line, ""), line.for_linker);
  const std::optional<Words> for_linker = with_sources_compiled(
      line.for_linker, line.sources, temporary, [&](std::size_t i, const std::string& object) {
        return compile(kit, line, line.sources[i], object);
      });
  if (!for_linker) return 1;
  const LinkInputs inputs = link_inputs(kit, *for_linker);
  note_translation(inputs.lost);
  return link_objects(kit, line, inputs, temporary);
}

}  // namespace

int run_as_nvcc(const Kit& kit, const Words& words) {
  const NvccLine line(with_response_files_read(words, "."));
  if (line.for_linker.empty()) return hand_on(kit, line);
  note_translation(line.sources.empty() ? Words() : line.for_windows("").lost);
  if (line.has(kMakesNoObject)) return hand_on(kit, line);
  if (!line.has(kCompiles)) return compile_and_link(kit, line);
  if (line.sources.empty()) throw std::invalid_argument("no input files");
  if (line.has("-o") && line.sources.size() > 1) {
    throw std::invalid_argument("-o cannot name the outputs of several sources");
  }
  int status = 0;
  for (const std::string& source : line.sources) {
    if (!compile(kit, line, source, output_or(line, stem_of(source) + ".o"))) status = 1;
  }
  return status;
}

}  // namespace cuport::detail::gnu
