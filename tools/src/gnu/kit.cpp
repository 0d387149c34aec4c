#include "gnu/kit.hpp"

#include <algorithm>
#include <stdexcept>

#include "os/child.hpp"
#include "os/files.hpp"
#include "os/scratch.hpp"
#include "terminal.hpp"
#include "text.hpp"

namespace cuport::detail::gnu {
namespace {

std::string work_folder() {
  std::string folder = os::variable("CUPORT_BUILD_WORK");
  if (!folder.empty()) return folder;
  throw std::runtime_error(
      "this compiler works only within `cuport verify`, `build` or `test`, and needs their "
      "variable CUPORT_BUILD_WORK");
}

int status_of(const Words& command) {
  const os::Exit exit = os::Supervisor().run(command);
  return exit.signal != 0 ? 1 : exit.status;
}

std::string temporary_object(const std::string& folder, std::size_t index,
                             const std::string& source) {
  return text("{}/{}-{}.obj", folder, index, stem_of(source));
}

}  // namespace

int Kit::run(const char* tool, const Words& arguments) const {
  Words command = {text("{}/bin/{}", folder, tool)};
  append(command, arguments);
  return status_of(command);
}

Kit::Captured Kit::capture(const char* tool, const Words& arguments) const {
  const os::Scratch scratch;
  const std::string output = scratch.write("output", "");
  const std::string errors = scratch.write("errors", "");
  Words command = {"/bin/sh", "-c", R"(exec >"$1" 2>"$2" && shift 2 && exec "$@")", "sh"};
  append(command, {output, errors, text("{}/bin/{}", folder, tool)});
  append(command, arguments);
  const int status = status_of(command);
  return {status, read_file(output), read_file(errors)};
}

std::string temporary_folder(const std::string& output, const Words& inputs) {
  const std::string command = text("{}\n{}\n{}", real_path("."), output, join(inputs, "\n"));
  std::string folder = text("{}/objects/{:016x}", work_folder(), std::hash<std::string>()(command));
  make_folder(folder);
  return folder;
}

std::optional<Words> with_sources_compiled(
    Words for_linker, const Words& sources, const std::string& folder,
    const std::function<bool(std::size_t, const std::string&)>& compile) {
  bool has_failed = false;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const std::string object = temporary_object(folder, i, sources[i]);
    if (!compile(i, object)) has_failed = true;
    std::replace(for_linker.begin(), for_linker.end(), sources[i], object);
  }
  if (has_failed) return std::nullopt;
  return for_linker;
}

bool make_object(const std::string& object, const std::string& source,
                 const std::function<bool(const std::string&)>& compile) {
  if (!extension_of(object).empty()) return compile(object);
  const std::string written = temporary_object(temporary_folder(object, {source}), 0, source);
  if (!compile(written)) return false;
  write_file(object, read_file(written));
  return true;
}

void note_translation(const Words& lost) {
  append_to_file(work_folder() + "/translated", join(lost, "\n") + (lost.empty() ? "" : "\n"));
  if (lost.empty()) return;
  standard_error().write(
      text("cuport: warning: MSVC has no equivalent for {}; it is left out\n", join(lost, " ")));
}

void remove_file(const std::string& path) {
  if (is_folder(path)) throw std::runtime_error(text("cannot write {}: it is a folder", path));
  std::filesystem::remove(os::to_path(path));
}

}  // namespace cuport::detail::gnu
