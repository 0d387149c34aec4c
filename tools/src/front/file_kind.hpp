// What a file holds, as far as its name tells.
#ifndef CUPORT_TOOLS_FRONT_FILE_KIND_HPP
#define CUPORT_TOOLS_FRONT_FILE_KIND_HPP

#include <cstdint>
#include <string>

namespace cuport::detail {

/// Those from `python` on are not compiled. `requirements` lists Python packages.
enum class FileKind : std::uint8_t {
  other,
  cuda,
  cpp,
  c,
  header,
  python,
  cmake,
  make,
  meson,
  requirements
};
FileKind kind_of(const std::string& path);

}  // namespace cuport::detail

#endif
