// One run of clang over one source file.
#ifndef CUPORT_TOOLS_CHECK_CLANG_UNIT_HPP
#define CUPORT_TOOLS_CHECK_CLANG_UNIT_HPP

#include <map>
#include <set>
#include <string>
#include <vector>

#include "check/clang/library.hpp"
#include "check/source/source_file.hpp"

namespace cuport::detail {

class Project;

/// Every token of `text` from `start` on, comments and inactive branches included. They point into
/// `text`.
std::vector<Token> lex(const std::string& text, Offset start);

/// Text that clang reads in place of the file at `path`, which need not exist.
struct VirtualFile {
  std::string path;
  std::string text;
};

/// One of clang's errors.
struct Diagnostic {
  std::string message;
  std::string path;
  /// Empty if nothing in the project leads to it.
  Place place;
  /// The macro that it is written in, and the places of its notes.
  std::vector<Place> related;
};

class Unit {
 public:
  /// `project` tells which files' places to give; it may be null.
  Unit(const std::string& path, const std::vector<std::string>& arguments,
       const std::vector<VirtualFile>& virtual_files, unsigned flags, const Project* project);
  ~Unit();
  Unit(const Unit&) = delete;
  Unit& operator=(const Unit&) = delete;

  /// False if clang could not start, or crashed. Nothing else may then be called.
  bool is_parsed() const { return unit_ != nullptr; }
  const Project* project() const { return project_; }
  CXTranslationUnit handle() const { return unit_; }

  /// Where the token at `location` is written, which may be in a #define. Empty outside the
  /// project.
  Place written_at(CXSourceLocation location) const;
  /// The same, but for a token that comes from a macro, where the macro is used.
  Place expanded_at(CXSourceLocation location) const;

  /// The same, but a macro's argument stays where it is written.
  Place shown_at(CXSourceLocation location) const;

  /// With those `warnings` that are named, as in "-Wformat -Wundef".
  std::vector<Diagnostic> errors(std::string_view warnings = "") const;
  std::set<std::string> paths_read() const;

  /// An inactive #if branch, from its directive to its end.
  using Skipped = std::pair<Place, Offset>;
  std::vector<Skipped> skipped() const;

 private:
  using Locator = decltype(&clang_getFileLocation);

  Place place_of(CXSourceLocation location, Locator locate) const;
  Diagnostic read(CXDiagnostic diagnostic) const;
  const SourceFile* source_of(CXFile file) const;

  const Project* project_;
  CXIndex index_;
  CXTranslationUnit unit_ = nullptr;
  mutable std::map<CXFile, const SourceFile*> sources_;
};

}  // namespace cuport::detail

#endif
