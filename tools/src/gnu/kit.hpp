// The Windows tools of a build, as the stand-ins for Linux's compilers run them.
#ifndef CUPORT_TOOLS_GNU_KIT_HPP
#define CUPORT_TOOLS_GNU_KIT_HPP

#include <functional>
#include <optional>
#include <string>

#include "words.hpp"

namespace cuport::detail::gnu {

struct Kit {
  /// Its bin/ has cl, link, nvcc.exe, ar and nm, which read and write Windows's files.
  std::string folder;
  /// Folders with the Windows builds of dependencies.
  Words prefixes;

  /// Returns the tool's exit status.
  int run(const char* tool, const Words& arguments) const;

  struct Captured {
    int status = 0;
    std::string output;
    std::string errors;
  };
  Captured capture(const char* tool, const Words& arguments) const;
};

/// A folder for the temporary files of the command that makes `output` from `inputs`. It is the
/// same on each run, since a compile is cached by its command line, and it stays, since the report
/// reads the objects.
std::string temporary_folder(const std::string& output, const Words& inputs);
/// For a command that also links: calls `compile` with each source's index and its object in
/// `folder`. Returns `for_linker` with the objects in the sources' places, or nothing if one
/// failed.
std::optional<Words> with_sources_compiled(
    Words for_linker, const Words& sources, const std::string& folder,
    const std::function<bool(std::size_t, const std::string&)>& compile);
/// Calls `compile` with the name to write, and returns whether it succeeded. That is `object`,
/// unless it has no extension, as /dev/null has none: cl would add one.
bool make_object(const std::string& object, const std::string& source,
                 const std::function<bool(const std::string&)>& compile);

/// Records for the report that options were translated, and warns of those that were `lost`.
void note_translation(const Words& lost);

/// Clears the way for an output. Throws if a folder has its name.
void remove_file(const std::string& path);

}  // namespace cuport::detail::gnu

#endif
