// Reads compile_commands.json, in a source of its own since the library is slow to compile.
#ifndef CUPORT_TOOLS_GNU_DATABASE_FILE_HPP
#define CUPORT_TOOLS_GNU_DATABASE_FILE_HPP

#include <string>
#include <vector>

namespace cuport::detail::gnu {

/// One entry of compile_commands.json, which has either `command` or `arguments`.
struct DatabaseEntry {
  std::string directory;
  std::string file;
  std::string command;
  std::vector<std::string> arguments;
};
std::vector<DatabaseEntry> parse_compile_commands(const std::string& path);

}  // namespace cuport::detail::gnu

#endif
