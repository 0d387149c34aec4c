#include "check/build/build_file.hpp"

#include <algorithm>

#include "check/build/cmake_targets.hpp"
#include "check/build/script.hpp"
#include "os/files.hpp"
#include "text.hpp"

namespace cuport::detail::build {
namespace {

bool builds_with_cuport(const Script& script) {
  const auto is_cuports = [](const Mention& name) {
    const std::string path = "." + name.text;
    return name.reach.on_windows && contains_any(path, ".cuport_dropin. .cuport.torch.") &&
           is_one_of(path.substr(path.rfind('.') + 1), "BuildExtension load load_inline setup");
  };
  return std::any_of(script.imports.begin(), script.imports.end(), is_cuports) ||
         std::any_of(script.names.begin(), script.names.end(), is_cuports);
}

}  // namespace

const std::vector<Mention>& values_in(const Facts& facts, const SourceFile& file) {
  return file.kind == FileKind::cmake ? facts.targets().words_of(file) : script_of(file).strings;
}

Place place_of(const SourceFile& file, const Mention& value, std::string_view part) {
  const std::size_t at =
      std::string_view(file.text).substr(value.begin, value.end - value.begin).find(part);
  return {&file, value.begin + (at == std::string_view::npos ? 0 : at)};
}

bool has_adopted_dropin(const Facts& facts, const SourceFile& file) {
  if (file.kind == FileKind::cmake)
    return is_within_any(file.path, facts.targets().adopted_folders());
  const Script& script = script_of(file);
  if (builds_with_cuport(script)) return true;
  const auto builds = [](const Call& call) {
    return call.builds_with("load load_inline") || ends_with(call.text, "tools.setup");
  };
  if (std::any_of(script.calls.begin(), script.calls.end(), builds)) return false;
  // A module that builds nothing by itself serves the nearest setup.py.
  for (std::string folder = folder_of(file.path); folder != folder_of(folder);
       folder = folder_of(folder)) {
    if (const SourceFile* setup = facts.project().find(folder + "/setup.py"))
      return builds_with_cuport(script_of(*setup));
  }
  return false;
}

}  // namespace cuport::detail::build
