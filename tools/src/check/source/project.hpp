// The files being checked, the files around them, and which includes which.
#ifndef CUPORT_TOOLS_CHECK_SOURCE_PROJECT_HPP
#define CUPORT_TOOLS_CHECK_SOURCE_PROJECT_HPP

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "check/source/conditions.hpp"
#include "check/source/source_file.hpp"
#include "front/options.hpp"
#include "front/selection.hpp"

namespace cuport::detail {

namespace build {
struct InlineSource;
}

/// The header that an #include names, and where that name is written, which may be in a #define.
struct HeaderName {
  std::string name;
  bool is_quoted = false;
  Place place;
};

class Project {
 public:
  /// Finds and reads the files. Throws if a path is missing or holds nothing to check.
  explicit Project(const CheckOptions& options);

  /// Lexes what is new or edited, and works out the inclusions again.
  void refresh();

  const Selection& selection() const { return selection_; }
  /// The files that were named, and those they include, ordered by path.
  std::vector<SourceFile*> checked_files() const;
  /// Every C, C++ and CUDA file read, checked or not.
  const std::vector<SourceFile*>& sources() const { return sources_; }
  const std::vector<SourceFile*>& build_files() const { return build_files_; }
  /// The files in the named folders that are of no kind that is checked.
  const std::vector<std::string>& other_files() const { return selection_.others; }
  /// The folders of the named paths, and their parents up to the top of the project.
  const std::vector<std::string>& folders() const { return folders_; }
  /// The surrounding project's files that have one of these extensions, parted by spaces.
  std::vector<std::string> paths_with(std::string_view extensions) const;
  const SourceFile* find(const std::string& path) const;

  std::vector<HeaderName> headers_named(const SourceFile& file, const Directive& include) const;
  /// Whether the project has a file of its own that an #include of `name` could find.
  bool has_header(const std::string& name) const;
  /// The -I folders that the inclusions of `file` imply.
  std::vector<std::string> include_folders(const SourceFile& file) const;

  /// `file` and all that it includes, directly or not.
  std::set<const SourceFile*> included_from(const SourceFile& file) const;
  /// `file` and all that include it, directly or not.
  std::set<const SourceFile*> including(const SourceFile& file) const;
  /// The path of an assembly file, a shader or the like that includes `file`; else empty.
  std::string includer_in_other_language(const SourceFile& file) const;
  /// The files that share a translation unit with `file`.
  const std::set<const SourceFile*>& neighbours(const SourceFile& file) const;

  struct Macro {
    const SourceFile* file;
    const Directive* define;
  };
  /// The definitions of the macro `name` among the neighbours of `file`.
  std::vector<Macro> macros(const SourceFile& file, std::string_view name) const;

 private:
  void survey_surroundings(const std::string& folder);
  SourceFile& load(const std::string& path, bool is_checked);
  void load_includers();
  void add_inline_source(const SourceFile& host, const build::InlineSource& source);
  /// Lexes the sources, links their inclusions and works out which platforms compile what.
  void read_sources();
  std::string resolve(const SourceFile& from, const HeaderName& header) const;
  void link_inclusions();
  Macros given_macros() const;

  const CheckOptions& options_;
  Selection selection_;
  std::map<std::string, std::unique_ptr<SourceFile>> files_;
  std::vector<SourceFile*> sources_;
  std::vector<SourceFile*> build_files_;
  /// For the name of a header, a file in another language that has it.
  std::map<std::string, std::string> named_by_other_languages_;
  std::vector<std::string> folders_;
  /// Every file of the surrounding project, by its name without folders.
  std::map<std::string, std::set<std::string>> paths_by_name_;
  std::map<std::string_view, std::vector<Macro>> macros_;
  mutable std::map<const SourceFile*, std::set<const SourceFile*>> neighbours_;
};

}  // namespace cuport::detail

#endif
