#include "projects/request.hpp"

#include <algorithm>
#include <functional>
#include <stdexcept>
#include <utility>

#include "front/patterns.hpp"
#include "os/child.hpp"
#include "os/files.hpp"
#include "text.hpp"
#include "words.hpp"

namespace cuport::detail::projects {
namespace {

constexpr int kBuildSeconds = 2 * 60 * 60;
constexpr int kTestSeconds = 10 * 60;
/// More would overflow the timers of the programs that get it.
constexpr int kMostSeconds = 999999;

/// Writes an object. The JSON library is of no use here, since a file's name need not be UTF-8.
class Object {
 public:
  void add(const char* name, const std::string& words) { add_json(name, quoted(words)); }
  void add(const char* name, const char* words) { add_json(name, quoted(words)); }
  void add(const char* name, bool flag) { add_json(name, flag ? "true" : "false"); }
  void add(const char* name, int number) { add_json(name, std::to_string(number)); }
  void add(const char* name, Words list) {
    std::transform(list.begin(), list.end(), list.begin(), quoted);
    add_json(name, text("[{}]", join(list, ", ")));
  }
  void add_json(const char* name, const std::string& json) {
    members_.push_back(text("\"{}\": {}", name, json));
  }
  std::string json() const { return text("{{{}}}", join(members_, ",\n")); }

 private:
  /// A byte that is not UTF-8 becomes the lone surrogate that Python's file functions turn back.
  static std::string quoted(const std::string& bytes) {
    constexpr int kLowSurrogates = 0xDC00;
    const std::string valid = as_valid_utf8(bytes);
    std::string json = "\"";
    for (std::size_t i = 0; i < bytes.size(); ++i) {
      const int byte = static_cast<unsigned char>(bytes[i]);
      if (valid[i] != bytes[i]) {
        json += text("\\u{:04x}", kLowSurrogates + byte);
      } else if (byte < ' ' || byte == '"' || byte == '\\') {
        json += text("\\u{:04x}", byte);
      } else {
        json += bytes[i];
      }
    }
    return json + '"';
  }

  Words members_;
};

std::string absolute(const std::string& path) { return path.empty() ? "" : real_path(path); }

Paths absolute(Paths paths) {
  for (std::string& path : paths) path = absolute(path);
  return paths;
}

/// Adds the topmost files and folders below `folder` that match.
void add_matching(const std::string& folder, const std::function<bool(const std::string&)>& matches,
                  Paths& found) {
  for (const FolderEntry& entry : readable_entries(folder)) {
    if (name_of(entry.path) == ".git") continue;
    if (matches(entry.path)) {
      found.push_back(entry.path);
    } else if (entry.is_folder && !entry.is_link) {
      add_matching(entry.path, matches, found);
    }
  }
}

void add_files(Object& request, const Project& project, const front::Options& options,
               const Selection& selection) {
  request.add("system", word_for(project.build_file.system));
  request.add("build_file", project.build_file.path);
  request.add("root", project.root);
  request.add("chosen", project.chosen);
  const bool is_copied = project.build_file.system != System::list;
  const auto is_uncopied = [&](const std::string& path) {
    return front::matches_a_pattern(options.uncopied, path, project.root.size(), project.root);
  };
  const auto is_excluded = [&](const std::string& path) {
    return !is_within(project.folder, path) && selection.is_excluded(path);
  };
  Paths uncopied;
  Paths excluded;
  if (is_copied && !options.uncopied.empty()) add_matching(project.root, is_uncopied, uncopied);
  if (is_copied && !options.excluded.empty()) add_matching(project.root, is_excluded, excluded);
  request.add("uncopied", uncopied);
  request.add("excluded", excluded);
  Words compiles;
  for (const gnu::Compile& compile : project.compiles) {
    Object object;
    object.add("tool", compile.tool);
    object.add("folder", compile.folder);
    object.add("source", compile.source);
    object.add("words", compile.words);
    compiles.push_back(object.json());
  }
  request.add_json("compiles", text("[{}]", join(compiles, ",\n")));
}

void add_toolchain(Object& request, System system, const front::Options& options) {
  request.add("msvc", options.msvc);
  request.add("cuda", options.cuda);
  request.add("headers", absolute(options.headers));
  request.add("prefixes", absolute(options.prefixes));
  request.add("dropin", options.with_dropin);
  request.add("arch", options.architecture);
  const bool is_python = system == System::python;
  Words torch = options.torch_versions;
  if (!is_python && torch.size() > 1) torch.resize(1);
  request.add("torch", torch);
  request.add("python", is_python ? options.python_versions : Words());
  const std::string& wheel = options.torch_cuda;
  request.add("torch_cuda", !is_python ? "" : contains(wheel, "://") ? wheel : absolute(wheel));
  request.add("no_cuda", is_python && options.no_cuda);
}

void add_flags(Object& request, System system, const front::Options& options) {
  const Words by_system[] = {options.config_settings, options.for_cmake, options.for_make, {}};
  request.add("options", by_system[static_cast<int>(system)]);
  request.add("targets",
              system == System::cmake || system == System::make ? options.targets : Words());
  Words words;
  for (const std::string& folder : absolute(options.include_folders))
    words.push_back("-I" + folder);
  for (const std::string& macro : options.definitions) words.push_back("-D" + macro);
  for (const std::string& macro : options.undefinitions) words.push_back("-U" + macro);
  request.add("for_preprocessor", words);
  request.add("for_cl", options.for_cl);
  request.add("for_nvcc", options.for_nvcc);
  request.add("standard", options.standard);
}

void add_manner(Object& request, const front::Options& given, const front::Options& options) {
  request.add("clean", options.clean);
  request.add("jobs", options.jobs > 0 ? options.jobs : os::usable_cores());
  const int timeout = options.timeout > 0 ? std::min(options.timeout, kMostSeconds) : kBuildSeconds;
  request.add("timeout", timeout);
  // Tests may share a GPU or a file, so a setting that was meant for compilers does not reach them.
  request.add("test_jobs", std::max(given.jobs, 1));
  request.add("test_timeout", options.test_timeout > 0
                                  ? std::min(options.test_timeout, kMostSeconds)
                                  : std::min(kTestSeconds, timeout));
  request.add("test_arguments", options.test_arguments);
  request.add("junit", absolute(options.junit));
  request.add("output", absolute(options.output));
  const char* const stream = options.format == "text" ? "stdout" : "stderr";
  request.add("log", options.verb == front::Verb::verify ? "none" : stream);
}

void require_folders(const char* option, const Paths& folders) {
  for (const std::string& folder : folders) {
    if (!is_folder(folder))
      throw std::invalid_argument(text("{}: {} is not a folder", option, folder));
  }
}

}  // namespace

void check_options(const front::Options& given, const front::Options& options,
                   const std::vector<Project>& projects) {
  require_folders("-I", given.include_folders);
  require_folders("--prefix", options.prefixes);
  if (!options.root.empty()) require_folders("--root", {options.root});
  Paths build_files;
  for (const Project& project : projects) build_files.push_back(project.build_file.path);
  const auto require = [&](bool is_given, const char* option, std::string_view systems) {
    const auto takes_it = [systems](const Project& project) {
      return is_one_of(word_for(project.build_file.system), systems);
    };
    if (!is_given || std::any_of(projects.begin(), projects.end(), takes_it)) return;
    throw std::invalid_argument(
        text("{} does not apply to {}", option,
             projects.empty() ? "sources that have no build file" : listed(build_files)));
  };
  require(!given.for_cmake.empty(), "--cmake-option", "cmake");
  require(!given.for_make.empty(), "--make-option", "make");
  require(!given.targets.empty(), "--target", "cmake make");
  require(!given.config_settings.empty(), "--config-setting", "python");
  require(!given.python_versions.empty(), "--python", "python");
  require(given.torch_versions.size() > 1, "more than one --torch", "python");
  require(!given.torch_cuda.empty(), "--torch-cuda", "python");
  require(given.no_cuda, "--no-cuda", "python");
  require(!given.root.empty(), "--root", "python cmake make");
  require(!given.uncopied.empty(), "--no-copy", "python cmake make");
  require(!given.compile_commands.empty(), "-p", "list");
}

std::string request_for(const Project& project, const front::Options& given,
                        const front::Options& options, const Selection& selection,
                        const std::string& result, const std::string& vendored) {
  Object request;
  request.add("command", front::word_for(options.verb));
  request.add("program", os::to_text(os::this_program()));
  request.add("result", result);
  request.add("vendored", vendored);
  add_files(request, project, options, selection);
  add_toolchain(request, project.build_file.system, options);
  add_flags(request, project.build_file.system, options);
  add_manner(request, given, options);
  return request.json() + "\n";
}

}  // namespace cuport::detail::projects
