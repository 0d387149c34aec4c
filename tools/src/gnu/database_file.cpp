#include "gnu/database_file.hpp"

#include <nlohmann/json.hpp>
#include <stdexcept>

#include "os/files.hpp"
#include "text.hpp"

namespace cuport::detail::gnu {

using Json = nlohmann::json;

std::vector<DatabaseEntry> parse_compile_commands(const std::string& path) {
  try {
    const Json database = Json::parse(read_file(path));
    std::vector<DatabaseEntry> entries;
    for (const Json& entry : database.get_ref<const Json::array_t&>()) {
      entries.push_back({entry.value("directory", "."), entry.at("file").get<std::string>(),
                         entry.value("command", ""),
                         entry.value("arguments", std::vector<std::string>())});
    }
    return entries;
  } catch (const Json::exception& error) {
    throw std::runtime_error(text("{} is not a compilation database: {}", path, error.what()));
  }
}

}  // namespace cuport::detail::gnu
