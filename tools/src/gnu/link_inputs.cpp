#include "gnu/link_inputs.hpp"

#include <algorithm>

#include "dropin/translation.hpp"
#include "gnu/binaries.hpp"
#include "os/files.hpp"
#include "text.hpp"

namespace cuport::detail::gnu {
namespace {

/// ld's options whose value is the next word, without their dashes.
constexpr std::string_view kWithAValue =
    "rpath rpath-link R soname h z version-script dynamic-list exclude-libs out-implib Map T u e "
    "entry wrap defsym";

/// Each of ld's options as one word, such as "-Wl,-rpath,lib", whichever way it was written. Files
/// and the options -l and -L lose their "-Wl,".
Words regrouped(const Words& words) {
  Words grouped;
  std::string awaiting;
  for (const std::string& word : words) {
    if (!starts_with(word, "-Wl,")) {
      grouped.push_back(word);
      continue;
    }
    for (const std::string& piece : split(word.substr(word.find(',')), ",")) {
      const bool is_for_ld_alone = piece[0] == '-' && !is_one_of(piece.substr(0, 2), "-l -L");
      const std::string name = piece.substr(std::min(piece.find_first_not_of('-'), piece.size()));
      if (!awaiting.empty()) {
        grouped.push_back(awaiting + piece);
        awaiting.clear();
      } else if (is_one_of(piece, "-l -L")) {
        awaiting = piece;
      } else if (is_for_ld_alone && is_one_of(name, kWithAValue)) {
        awaiting = text("-Wl,{},", piece);
      } else {
        grouped.push_back(is_for_ld_alone ? "-Wl," + piece : piece);
      }
    }
  }
  return grouped;
}

/// What Windows calls one of the system's or NVIDIA's libraries; empty if it needs none.
std::string name_on_windows(std::string name) {
  // Windows has NVIDIA's larger libraries only as DLLs, and these have no use for culibos.
  const bool is_nvidias = starts_with(name, "cu") || starts_with(name, "npp");
  if (is_nvidias && !starts_with(name, "cudart") && ends_with(name, "_static")) {
    name.erase(name.rfind('_'));
  }
  if (name == "culibos" || dropin::is_built_in(name)) return "";
  return name == "nvidia-ml" ? "nvml.lib" : name + ".lib";
}

/// "x" for a path such as /usr/lib/libx.so.1; empty if it is not named as a library of Linux's.
std::string library_named_by(const std::string& path) {
  const std::string name = name_of(path);
  const std::size_t end = ends_with(name, ".a") ? name.size() - 2 : (name + ".").find(".so.");
  return starts_with(name, "lib") && end != std::string::npos ? name.substr(3, end - 3) : "";
}

std::string find_library(const std::string& name, const Words& folders, bool is_static) {
  const bool is_exact = starts_with(name, ":");
  Words names = {text("lib{}.a", name), name + ".lib", text("lib{}.lib", name)};
  if (!is_static) names.insert(names.begin(), text("lib{}.so", name));
  if (is_exact) names = {name.substr(1)};
  for (const std::string& folder : folders) {
    for (const std::string& each : names) {
      std::string path = text("{}/{}", folder, each);
      if (binary_kind_of(path) == Binary::library) return path;
    }
  }
  if (!is_exact) return name_on_windows(name);
  const std::string library = library_named_by(names[0]);
  return library.empty() ? names[0] : name_on_windows(library);
}

/// A library of Linux's that is named by its path is looked for as with -l.
std::string find_file(const std::string& path, const Words& folders) {
  const Binary kind = binary_kind_of(path);
  const std::string library = library_named_by(path);
  if (!library.empty() &&
      (kind == Binary::of_linux || (kind == Binary::missing && path[0] == '/'))) {
    return find_library(library, folders, false);
  }
  return kind == Binary::image ? with_extension(path, ".lib") : path;
}

}  // namespace

LinkInputs link_inputs(const Kit& kit, const Words& for_linker) {
  const Words words = regrouped(for_linker);
  Words of_prefixes;
  for (const std::string& prefix : kit.prefixes) of_prefixes.push_back(prefix + "/lib");
  Words folders;
  for (const std::string& word : words) {
    if (starts_with(word, "-L")) folders.push_back(word.substr(2));
  }
  append(folders, of_prefixes);

  LinkInputs inputs;
  Words options;
  bool is_whole = false;
  bool is_static = std::count(words.begin(), words.end(), "-static") != 0;
  for (const std::string& word : words) {
    if (starts_with(word, "-l") || !starts_with(word, "-")) {
      const std::string file = starts_with(word, "-l")
                                   ? find_library(word.substr(2), folders, is_static)
                                   : find_file(word, of_prefixes);
      if (!file.empty()) inputs.files.push_back(file);
      if (is_whole && is_one_of(extension_of(file), ".a .lib")) inputs.whole.push_back(file);
    } else if (ends_with(word, "-whole-archive")) {
      is_whole = !ends_with(word, "-no-whole-archive");
    } else if (is_one_of(word, "-Wl,-Bstatic -Wl,-Bdynamic")) {
      is_static = word == "-Wl,-Bstatic";
    } else if (!starts_with(word, "-L") && !starts_with(word, "-static")) {
      options.push_back(word);
    }
  }
  dropin::Translation translation = dropin::translate(dropin::Tool::linker, options);
  inputs.options = std::move(translation.words);
  inputs.lost = std::move(translation.lost);
  return inputs;
}

}  // namespace cuport::detail::gnu
