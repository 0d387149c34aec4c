#include "check/source/vendored.hpp"

#include <algorithm>

namespace cuport::detail {
namespace {

bool tests_for_msvc(const SourceFile* file) {
  return std::any_of(file->directives.begin(), file->directives.end(),
                     [](const Directive& directive) { return directive.tokens.has("_MSC_VER"); });
}

}  // namespace

std::set<const SourceFile*> unported_vendored_headers(const Project& project) {
  const auto is_vendored = [&project](const SourceFile* file) {
    return project.selection().vendored.count(file->path) != 0;
  };
  std::set<const SourceFile*> entries;
  for (const SourceFile* file : project.checked_files()) {
    for (const SourceFile::Inclusion& inclusion : file->includes) {
      if (is_vendored(inclusion.file)) entries.insert(inclusion.file);
    }
  }
  std::set<const SourceFile*> unported;
  std::set<const SourceFile*> ported;
  for (const SourceFile* entry : entries) {
    const std::set<const SourceFile*> library = project.included_from(*entry);
    const bool is_ported = std::any_of(library.begin(), library.end(), [&](const SourceFile* file) {
      return is_vendored(file) && tests_for_msvc(file);
    });
    for (const SourceFile* file : library) {
      if (is_vendored(file)) (is_ported ? ported : unported).insert(file);
    }
  }
  for (const SourceFile* file : ported) unported.erase(file);
  return unported;
}

}  // namespace cuport::detail
