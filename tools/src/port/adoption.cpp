#include "port/adoption.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "os/files.hpp"
#include "port/cmake_lists.hpp"
#include "port/python_scripts.hpp"
#include "port/text_files.hpp"
#include "projects/build_files.hpp"
#include "text.hpp"

namespace cuport::detail::port {
namespace {

using projects::BuildFile;
using projects::System;

class Adopter {
 public:
  Adopter(const projects::Choice& choice, const Selection& selection, Changes& changes)
      : choice_(choice), selection_(selection), changes_(changes) {
    for (const projects::Project& project : choice.projects) {
      const BuildFile& file = project.build_file;
      // A build that is not among the chosen files is vendored, ignored or excluded.
      if (file.system != System::list && !file.is_script && selection.chosen.count(file.path) != 0)
        builds_.push_back(file);
    }
  }

  Adoption adopt() {
    std::vector<Script> scripts = scripts_of_pytorch();
    copy_ = place_for_copy(choice_.folder, home_for_copy(scripts));
    adopt_in(scripts);
    for (const BuildFile& build : builds_) {
      if (build.system == System::python) adopt_in_python_build(build.path, scripts);
      if (build.system == System::cmake) adopt_in_cmake(build.path);
      if (build.system == System::make) adopt_in_make(build.path);
    }
    for (const BuildFile& build : builds_) note_builds_beside(build);
    if (result_.adopted.empty() && result_.obstacles.empty()) {
      result_.obstacles.emplace_back(
          "No build was found that can adopt the drop-in: CMake, make, setup.py or a call of "
          "PyTorch's load(). Add the output of `cuport flags` to the build that you use.");
    }
    if (!needs_.empty()) result_.copy = update_copy(copy_, needs_, selection_, changes_);
    put_in_order(result_.adopted);
    put_in_order(result_.edited);
    return std::move(result_);
  }

 private:
  bool is_a_build(const std::string& path) const {
    return std::any_of(builds_.begin(), builds_.end(),
                       [&](const BuildFile& build) { return build.path == path; });
  }

  /// A setup script may leave its use of PyTorch to a module of the project's, so all are read.
  std::vector<Script> scripts_of_pytorch() const {
    std::vector<Script> scripts;
    for (const std::string& path : selection_.chosen) {
      if (extension_of(path) != ".py") continue;
      const std::string code = changes_.read(path);
      if (contains_any(code, "cpp_extension cuport") && contains_any(code, "BuildExtension load"))
        scripts.push_back({path, is_a_build(path) || name_of(path) == "setup.py"});
    }
    return scripts;
  }

  /// A source distribution can hold only what lies below its setup.py.
  std::string home_for_copy(const std::vector<Script>& scripts) const {
    if (builds_.size() != 1 || builds_[0].system != System::python) return choice_.folder;
    const std::string folder = folder_of(builds_[0].path);
    const auto is_inside = [&](const Script& script) { return is_within(script.path, folder); };
    return std::all_of(scripts.begin(), scripts.end(), is_inside) ? folder : choice_.folder;
  }

  std::string way_from(const std::string& file) const {
    return relative_path(copy_, folder_of(file));
  }

  void edit(const std::string& path, const std::string& bytes) {
    if (bytes != changes_.read(path)) result_.edited.push_back(path);
    changes_.write(path, bytes);
  }

  void refuse(const std::string& path, const std::string& reason) {
    result_.obstacles.push_back(
        text("{} did not get the drop-in, since {}. docs/vendor.md says how to add it by hand.",
             display_path(path), reason));
  }

  void adopt_in(std::vector<Script>& scripts) {
    std::map<std::string, std::string> before;
    for (const Script& script : scripts) before[script.path] = changes_.read(script.path);
    adopt_in_scripts(scripts, copy_, changes_);
    for (const Script& script : scripts) {
      if (changes_.read(script.path) != before[script.path]) result_.edited.push_back(script.path);
      if (script.is_adopted) result_.adopted.push_back(script.path);
      if (!script.refusal.empty()) refuse(script.path, script.refusal);
      needs_.insert(script.names.begin(), script.names.end());
    }
  }

  /// The top CMakeLists.txt of the project that a Python build runs; else empty.
  std::string cmake_project_of(const std::string& build_file) const {
    const std::string code = lower_case(changes_.read(build_file));
    if (!contains_any(code, "skbuild scikit_build \"cmake\" 'cmake' cmakebuild cmakeextension"))
      return "";
    std::string top;
    for (const std::string& path : selection_.chosen) {
      const bool is_higher = top.empty() || split(path, "/").size() < split(top, "/").size();
      if (name_of(path) == "CMakeLists.txt" && is_within(path, folder_of(build_file)) && is_higher)
        top = path;
    }
    return top;
  }

  void adopt_in_python_build(const std::string& build_file, const std::vector<Script>& scripts) {
    const std::string folder = folder_of(build_file);
    const std::string setup = extension_of(build_file) == ".py" ? build_file : folder + "/setup.py";
    const bool is_settled = std::any_of(scripts.begin(), scripts.end(), [&](const Script& script) {
      const bool has_command = is_one_of("BuildExtension", join(script.names, " "));
      // Another setup script speaks only for its own build, and a module for any above it.
      return script.path == setup
                 ? script.is_adopted || !script.refusal.empty()
                 : has_command && !script.is_setup && is_within(script.path, folder);
    });
    if (const std::string lists = cmake_project_of(build_file); !lists.empty()) {
      adopt_in_cmake(lists);
    } else if (!is_settled && is_file(setup)) {
      std::vector<Script> plain = {{setup, true, true}};
      adopt_in(plain);
      if (!plain[0].is_adopted && plain[0].refusal.empty())
        refuse(setup, "it takes `setup` from neither setuptools nor distutils");
    } else if (!is_settled) {
      refuse(build_file, "there is no setup.py to import it");
    }
    const std::string manifest = folder + "/MANIFEST.in";
    if (!needs_.empty() && is_within(copy_, folder) && selection_.chosen.count(manifest) != 0)
      edit(manifest, with_graft(changes_.read(manifest), way_from(manifest)));
  }

  void adopt_in_cmake(const std::string& path) {
    const std::optional<std::string> bytes = adopted_cmake_lists(path, way_from(path));
    if (!bytes) return refuse(path, "no call of project() could be read in it");
    edit(path, *bytes);
    result_.adopted.push_back(path);
    needs_.insert("cmake");
  }

  void adopt_in_make(const std::string& path) {
    edit(path, adopted_makefile(changes_.read(path), way_from(path)));
    result_.adopted.push_back(path);
    needs_.insert("make");
  }

  void note_builds_beside(const BuildFile& build) {
    const Words& adopted = result_.adopted;
    for (const BuildFile& other : projects::build_files_in(folder_of(build.path))) {
      if (other.path != build.path &&
          std::find(adopted.begin(), adopted.end(), other.path) == adopted.end())
        result_.other_builds.push_back(other.path);
    }
  }

  const projects::Choice& choice_;
  const Selection& selection_;
  Changes& changes_;
  std::vector<BuildFile> builds_;
  /// The folder of the copy.
  std::string copy_;
  vendor::Needs needs_;
  Adoption result_;
};

}  // namespace

Adoption adopt(const projects::Choice& choice, const Selection& selection, Changes& changes) {
  return Adopter(choice, selection, changes).adopt();
}

}  // namespace cuport::detail::port
