#include "gnu/binaries.hpp"

#include <cstdlib>
#include <fstream>

#include "os/files.hpp"
#include "os/path.hpp"
#include "text.hpp"

namespace cuport::detail::gnu {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kArchive = "!<arch>\n";
constexpr std::size_t kMemberHeaderBytes = 60;
constexpr std::size_t kSizeInMemberHeader = 48;

std::string next_bytes(std::ifstream& file, std::size_t count) {
  std::string bytes(count, '\0');
  file.read(bytes.data(), static_cast<std::streamsize>(count));
  bytes.resize(static_cast<std::size_t>(file.gcount()));
  return bytes;
}

/// Goes to an archive's first member that is neither an index nor a table of names.
void skip_to_first_member(std::ifstream& file) {
  for (std::string header;
       (header = next_bytes(file, kMemberHeaderBytes)).size() == kMemberHeaderBytes;) {
    if (!is_one_of(header.substr(0, header.find(' ')), "/ // /SYM64/")) return;
    const long long size = std::strtoll(header.c_str() + kSizeInMemberHeader, nullptr, 10);
    if (size < 0) return;
    file.seekg(size + size % 2, std::ios::cur);
  }
}

}  // namespace

Binary binary_kind_of(const std::string& path) {
  if (!is_file(path)) return Binary::missing;
  std::ifstream file(os::to_path(path), std::ios::binary);
  std::string start = next_bytes(file, kArchive.size());
  const bool is_archive = start == kArchive;
  if (is_archive) {
    skip_to_first_member(file);
    start = next_bytes(file, kArchive.size());
  }
  if (starts_with(start, "\177ELF")) return Binary::of_linux;
  // The linker takes an empty archive, which is what a DLL without exports has.
  if (is_archive) return Binary::library;
  if (starts_with(start, "MZ")) return Binary::image;
  // An object for x86-64 starts in the first way, and one made with /bigobj in the second.
  const bool is_object = starts_with(start, "\x64\x86") || starts_with(start, "\0\0\xff\xff"sv);
  return is_object ? Binary::object : Binary::other;
}

std::vector<Symbol> symbols_of(const Kit& kit, const Words& files) {
  Words arguments = {"--extern-only", "--portability"};
  const std::size_t options = arguments.size();
  for (const std::string& file : files) {
    if (is_file(file)) arguments.push_back(real_path(file));
  }
  std::vector<Symbol> symbols;
  if (arguments.size() == options) return symbols;
  for (const std::string& line : split_lines(kit.capture("nm", arguments).output)) {
    const Words fields = split(line, " ");
    const bool names_a_file = ends_with(line, ":");
    if (!names_a_file && fields.size() > 1) symbols.push_back({fields[1][0], fields[0]});
  }
  return symbols;
}

}  // namespace cuport::detail::gnu
