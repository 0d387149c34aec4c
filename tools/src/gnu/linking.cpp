#include "gnu/linking.hpp"

#include <algorithm>
#include <set>

#include "gnu/binaries.hpp"
#include "os/files.hpp"
#include "text.hpp"

namespace cuport::detail::gnu {
namespace {

/// Whether the compiler made it: a constant, run-time type information, or the like.
bool is_compilers_own(const std::string& symbol) {
  static const Words starts =
      split("?\?_C ?\?_G ?\?_E ?\?_R __real@ __xmm@ __ymm@ __imp_ . __cuda __nv_ _CT?", " ");
  const auto is_start = [&](const std::string& start) { return starts_with(symbol, start); };
  if (std::any_of(starts.begin(), starts.end(), is_start)) return true;
  // Those that describe a thrown type have its qualifiers and a count after these letters.
  const std::size_t count = symbol.find_first_of("0123456789");
  return count != std::string::npos && is_one_of(symbol.substr(0, count), "_CTA _TI _TIC");
}

bool says_what_to_export(const std::string& object) {
  return is_file(object) && contains_any(lower_case(read_file(object)), "/export: -export:");
}

/// The lines of a .def file for all that the library defines, as on Linux. There are none if its
/// code says what to export.
Words exports_of(const Kit& kit, const LinkInputs& inputs) {
  Words objects = inputs.whole;
  for (const std::string& file : inputs.files) {
    if (binary_kind_of(file) == Binary::object) objects.push_back(file);
  }
  if (std::any_of(objects.begin(), objects.end(), says_what_to_export)) return {};
  std::set<std::string> lines;
  for (const auto& [kind, name] : symbols_of(kit, objects)) {
    if (!contains("TDBR", std::string(1, kind)) || is_compilers_own(name)) continue;
    lines.insert(text("\"{}\"{}", name, kind == 'T' ? "" : " DATA"));
  }
  return {lines.begin(), lines.end()};
}

std::string dll_for(const std::string& output) {
  const std::string name = name_of(output);
  const std::size_t version = (name + ".").find(".so.", 1);
  if (version != std::string::npos) {
    return output.substr(0, output.size() - name.size() + version) + ".dll";
  }
  return is_one_of(extension_of(name), ".dll .dylib") ? with_extension(output, ".dll")
                                                      : output + ".dll";
}

int link_program(const Kit& kit, Words words, const std::string& output) {
  words.push_back("/out:" + program_for(output));
  const int status = kit.run("link", words);
  // The kit writes the script, unless `verify` let a link pass that left no real program.
  if (status == 0 && !is_present(output)) write_file(output, "");
  return status;
}

int link_library(const Kit& kit, Words words, const std::string& output) {
  const std::string dll = dll_for(output);
  const std::string import_library = with_extension(dll, ".lib");
  append(words, {"/dll", "/out:" + dll, "/implib:" + import_library});
  const int status = kit.run("link", words);
  if (status == 0 && dll != output) write_file(output, read_file(import_library));
  return status;
}

}  // namespace

std::string program_for(const std::string& output) {
  return ends_with(output, ".exe") ? output : output + ".exe";
}

int link(const Kit& kit, const LinkInputs& inputs, const std::string& output, bool is_shared,
         const std::string& temporary) {
  const std::string asked = starts_with(output, "/dev/") ? temporary + "/discarded" : output;
  remove_file(asked);
  Words words = inputs.files;
  append(words, inputs.options);
  for (const std::string& archive : inputs.whole) words.push_back("/wholearchive:" + archive);
  if (!is_shared) return link_program(kit, words, asked);

  if (const Words exports = exports_of(kit, inputs); !exports.empty()) {
    const std::string definition = temporary + "/exports.def";
    write_file(definition, text("EXPORTS\n{}\n", join(exports, "\n")));
    words.push_back("/def:" + definition);
  }
  return link_library(kit, words, asked);
}

}  // namespace cuport::detail::gnu
