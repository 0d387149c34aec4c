// Keeps what the parses of a project showed, so that checking it again unchanged needs none.
#ifndef CUPORT_TOOLS_CHECK_CLANG_CACHE_HPP
#define CUPORT_TOOLS_CHECK_CLANG_CACHE_HPP

#include <optional>
#include <set>
#include <string>

#include "check/clang/compile_flags.hpp"
#include "check/clang/wire.hpp"

namespace cuport::detail {

/// One entry, which is named by this program, the options, and the text of every file of the
/// project. It is valid while each outside header and its folder keep their size and their time.
class ParseCache {
 public:
  explicit ParseCache(const CompileFlags& flags);

  /// A reader of the bytes that were kept, which lasts as long as this object.
  std::optional<WireReader> find();
  /// `missing` are the headers that no folder had. A cache that cannot be written is no fault.
  void keep(const std::string& bytes, const std::set<std::string>& paths_read,
            const std::set<std::string>& missing) const;

 private:
  const CompileFlags& flags_;
  /// Empty if there is no cache.
  std::string path_;
  std::string bytes_;
};

}  // namespace cuport::detail

#endif
