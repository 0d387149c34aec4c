#include "images.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <fstream>
#include <map>
#include <mutex>
#include <set>
#include <sstream>
#include <vector>

#include "device_code.hpp"

namespace cuport::bridge {
namespace {

// fatbinary_section.h describes this.
struct Wrapper {
  static constexpr std::uint32_t kMagic = 0x466243b1;
  static constexpr std::uint32_t kHasParts = 2;

  std::uint32_t magic, version;
  const void* fat_binary;
  /// The list, ended by null, of the fat binaries that the device linker joined.
  const void* const* parts;
};

std::mutex copies_mutex;

/// The driver may read an image at any later time. One that is loaded again shares its copy.
const void* keep(std::string bytes) {
  static auto& copies = *new std::set<std::string>;
  const std::lock_guard lock(copies_mutex);
  return copies.insert(std::move(bytes)).first->data();
}

const void* keep(const void* bytes, std::size_t size) {
  return keep(std::string(static_cast<const char*>(bytes), size));
}

const void* adapt_wrapper(const Wrapper& given) {
  Wrapper copy = given;
  copy.fat_binary = adapt_image(given.fat_binary);
  if (copy.fat_binary == given.fat_binary) return &given;
  if (given.version == Wrapper::kHasParts && given.parts != nullptr) {
    std::vector<const void*> parts;
    for (const void* const* part = given.parts; *part != nullptr; ++part) {
      parts.push_back(adapt_image(*part));
    }
    parts.push_back(nullptr);
    copy.parts = static_cast<const void* const*>(
        keep(static_cast<const void*>(parts.data()), parts.size() * sizeof(void*)));
  }
  // The runtime tells two modules apart by their wrappers, so these are not shared.
  return new Wrapper(copy);
}

}  // namespace

const void* adapt_image(const void* image) {
  if (image == nullptr) return image;
  if (starts_with(image, Wrapper::kMagic))
    return adapt_wrapper(*static_cast<const Wrapper*>(image));
  auto adapted = with_narrow_longs({static_cast<const char*>(image), size_of_device_code(image)});
  return adapted ? keep(std::move(*adapted)) : image;
}

const char* adapt_image_file(const char* path) {
  if (path == nullptr) return path;
  std::ostringstream contents;
  contents << std::ifstream(path, std::ios::binary).rdbuf();
  const auto adapted = with_narrow_longs(contents.str());
  if (!adapted) return path;

  static auto& files = *new std::map<std::string, std::string>;
  const std::lock_guard lock(copies_mutex);
  std::string& copy = files[*adapted];
  if (copy.empty()) {
    copy = "/proc/self/fd/" + std::to_string(memfd_create("device code", MFD_CLOEXEC));
    std::ofstream(copy, std::ios::binary) << *adapted;
  }
  return copy.c_str();
}

}  // namespace cuport::bridge
