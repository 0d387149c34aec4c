// One built project: whose each file is, and which line of the project names a thing.
#ifndef CUPORT_TOOLS_JUDGE_PROJECT_HPP
#define CUPORT_TOOLS_JUDGE_PROJECT_HPP

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "judge/judge.hpp"
#include "judge/result.hpp"

namespace cuport::detail::judging {

/// The absolute form of a path that a program printed while it ran in `folder`.
std::string absolute_from(const std::string& folder, std::string_view printed);
/// Whether the name is that of an object file.
bool is_object(const std::string& path);
/// "a.cu:3", as the user would write it.
std::string shown(const Place& place);

/// The lines of files, each read once. A file that cannot be read has none.
class Texts {
 public:
  const Words& lines_of(const std::string& path);
  std::string line_at(const Place& place);
  /// The first line of these files that `matches` and is no comment.
  std::optional<Place> find(const Words& paths,
                            const std::function<bool(const std::string&)>& matches);

 private:
  std::map<std::string, Words> lines_;
};

class Project {
 public:
  Project(const Build& request, Texts& shared_texts);

  const Build& build;
  const Result result;
  Texts& texts;

  /// Whether the project's maintainer can edit the file, or the file that it is generated from.
  bool is_users(const std::string& path) const;
  /// Whether it is a third party's, which is neither the project's nor a part of the toolchain.
  bool is_librarys(const std::string& path) const;
  bool is_stand_in(const std::string& path) const;
  bool is_in_math_model(const std::string& path) const;
  bool is_microsofts(const std::string& path) const;

  /// The source, and then the user's files that it includes.
  Words users_files_of(const Compile& compile) const;
  /// The build file, or else the project's folder.
  Place anywhere() const;
  /// The line of a build file that has the first of `spellings` that any has. Lines that have one
  /// of the space-separated `hints`, in any case, are preferred.
  std::optional<Place> naming(const Words& spellings, std::string_view hints = "") const;

 private:
  bool is_toolchains(const std::string& path) const;
  const Words& build_files() const;

  const std::string current_folder_;
  mutable std::optional<Words> build_files_;
  mutable std::map<std::string, bool> is_users_;
  /// Each of a build's compiles may ask about the same option.
  mutable std::map<std::string, std::optional<Place>> named_;
};

}  // namespace cuport::detail::judging

#endif
