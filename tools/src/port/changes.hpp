// The files that a port writes, held in memory until all of them are known.
#ifndef CUPORT_TOOLS_PORT_CHANGES_HPP
#define CUPORT_TOOLS_PORT_CHANGES_HPP

#include <map>
#include <optional>
#include <string>

#include "terminal.hpp"

namespace cuport::detail::port {

/// Every path is absolute.
class Changes {
 public:
  /// The file's bytes with the changes so far. Throws if there is no such file.
  std::string read(const std::string& path) const;
  /// Replaces the file, or adds it. Bytes that are on the disk already are no change.
  void write(const std::string& path, std::string bytes);
  void remove(const std::string& path);

  bool empty() const { return files_.empty(); }
  bool has(const std::string& path) const { return files_.count(path) != 0; }
  /// A patch that `git apply` takes in `folder`.
  std::string as_patch(const std::string& folder, const Stream& colours) const;
  /// Changes every file on the disk or, throwing, none.
  void save() const;

 private:
  /// A side without a value is a file that is absent.
  struct Change {
    std::optional<std::string> before;
    std::optional<std::string> after;
  };
  void set(const std::string& path, std::optional<std::string> bytes);

  std::map<std::string, Change> files_;
};

}  // namespace cuport::detail::port

#endif
