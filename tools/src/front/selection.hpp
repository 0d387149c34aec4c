// Chooses the files to examine from the paths that were named, and accounts for the rest.
#ifndef CUPORT_TOOLS_FRONT_SELECTION_HPP
#define CUPORT_TOOLS_FRONT_SELECTION_HPP

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "front/options.hpp"
#include "report/report.hpp"

namespace cuport::detail {

class Selection {
 public:
  /// A build decides for itself which files to read, so `names` reads none, and passes over a
  /// folder that cannot be listed. It leaves generated files among the chosen.
  enum class By : std::uint8_t { contents, names };

  /// Throws if a path is missing.
  explicit Selection(const SharedOptions& options, By by = By::contents);

  std::set<std::string> chosen;
  /// Every file in the named folders, chosen or not.
  std::vector<std::string> all;
  /// The symbolic links in the named folders, which are not among those.
  std::vector<std::string> links;
  /// The files that are of no kind that is checked, and not skipped.
  std::vector<std::string> others;
  /// How many sources were left out as "generated", "vendored" or "ignored".
  std::map<std::string, std::size_t> skipped;
  /// The vendored ones among those.
  std::set<std::string> vendored;
  /// The links that were not followed.
  std::vector<report::Gap> gaps;

  bool is_named(const std::string& path) const { return named_files_.count(path) != 0; }
  bool is_excluded(const std::string& path) const;
  /// Whether a file that a source includes is to be checked, whatever its extension.
  bool holds(const std::string& path) const;

 private:
  void visit_folder(const std::string& folder, const std::string& reason_to_skip);
  void visit_file(const std::string& path, std::string reason_to_skip);
  void note_link(const std::string& path, bool is_folder);
  /// The innermost named folder that holds `path`, with a slash; else empty.
  std::string named_folder_of(const std::string& path) const;

  const SharedOptions& options_;
  By by_;
  std::set<std::string> named_files_;
  std::vector<std::string> named_folders_;
  std::set<std::string> ignored_by_git_;
  /// The files that no rule reads by their name, but that are not skipped.
  std::set<std::string> includable_;
};

/// Whether a Python file may give options to a compiler.
bool is_build_script(const std::string& path, std::string_view bytes);
/// Hidden folders, build trees and installed packages are not the project's source.
bool is_foreign_folder(const std::string& folder);

}  // namespace cuport::detail

#endif
