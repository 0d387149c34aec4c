#include "projects/root.hpp"

#include "check/build/script.hpp"
#include "check/source/reading.hpp"
#include "front/git.hpp"
#include "front/selection.hpp"
#include "os/files.hpp"
#include "os/process.hpp"
#include "text.hpp"

namespace cuport::detail::projects {
namespace {

/// The home folder and the temporary one hold far more than one project.
bool may_be_copied(const std::string& folder) {
  for (const std::string& shared :
       {os::variable("HOME"), os::variable("TMPDIR"), std::string("/tmp")}) {
    if (!shared.empty() && is_within(real_path(shared), folder)) return false;
  }
  return true;
}

bool is_in_a_name(char letter) { return is_name_character(letter) || letter == '.'; }

/// Adds the paths in a word of a build file that begin with `..`, as in `-I$(HERE)/../include`.
void add_upward_paths(std::string_view word, Paths& paths) {
  for (std::size_t begin = word.find(".."); begin != std::string_view::npos;) {
    std::size_t end = begin;
    while (end < word.size() && (is_in_a_name(word[end]) || contains("/+-", word.substr(end, 1))))
      ++end;
    const std::string_view path = word.substr(begin, end - begin);
    const bool follows_an_option = begin == 2 && word[0] == '-';
    const bool starts_here = begin == 0 || follows_an_option || !is_in_a_name(word[begin - 1]);
    if (starts_here && (path == ".." || starts_with(path, "../"))) paths.emplace_back(path);
    begin = word.find("..", end);
  }
}

/// What a build file, or the #include lines of a source, name above the file's own folder.
Paths upward_paths_in(const std::string& path, const Project& project) {
  Paths paths;
  if (is_source(path) || kind_of(path) == FileKind::header) {
    for (const std::string& name : included_names(path)) {
      if (starts_with(name, "../")) paths.push_back(name);
    }
  }
  const bool describes_the_build =
      path == project.build_file.path || is_makefile(path) || name_of(path) == "CMakeLists.txt";
  const auto file = describes_the_build ? lexed(path) : nullptr;
  if (!file) return paths;
  const Tokens& code = file->code;
  for (int i = 0; i < code.size(); ++i) {
    // `cd ..` only comes back from a folder below.
    if (code[i - 1] != "cd" || contains(code[i].text, "/")) add_upward_paths(code[i].text, paths);
  }
  const build::Script& script = build::script_of(*file);
  for (const build::Mention& string : script.strings) add_upward_paths(string.text, paths);
  if (script.climbs) paths.emplace_back("..");
  return paths;
}

}  // namespace

std::string root_of(const Project& project) {
  for (std::string folder = project.folder; may_be_copied(folder) && folder != folder_of(folder);
       folder = folder_of(folder)) {
    if (front::is_top_of_repository(folder)) return folder;
  }
  std::string root = project.folder;
  for (const std::string& path : files_below(project.folder, is_foreign_folder)) {
    for (const std::string& upward : upward_paths_in(path, project)) {
      const std::string named = normal_path(upward, folder_of(path));
      const std::string higher = common_folder(root, named);
      if (is_present(named) && may_be_copied(higher)) root = higher;
    }
  }
  return root;
}

}  // namespace cuport::detail::projects
