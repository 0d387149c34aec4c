// The libraries' headers with which files begin, precompiled so that clang reads each of them once.
// They hold nothing of the project, so they stay right when it is edited.
#ifndef CUPORT_TOOLS_CHECK_CLANG_SHARED_HEADERS_HPP
#define CUPORT_TOOLS_CHECK_CLANG_SHARED_HEADERS_HPP

#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "check/clang/runner.hpp"
#include "os/scratch.hpp"

namespace cuport::detail {

class SharedHeaders {
 public:
  /// clang's arguments, and the text to precompile.
  using Opening = std::pair<std::vector<std::string>, std::string>;

  /// For each job, the path of its precompiled header; empty if it has none. Those that are missing
  /// are made, and last as long as this object.
  std::vector<std::string> paths_for(const std::vector<Job>& jobs, const CompileFlags& flags);
  /// The files that they hold, which a unit that takes one does not name.
  const std::set<std::string>& paths_read() const { return paths_read_; }

 private:
  void precompile(const std::map<Opening, int>& seconds, const CompileFlags& flags);

  std::optional<os::Scratch> scratch_;
  /// The path is empty if the text has errors.
  std::map<Opening, std::string> made_;
  std::set<std::string> paths_read_;
};

}  // namespace cuport::detail

#endif
