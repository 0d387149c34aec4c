#include "device_code.hpp"

#include <dlfcn.h>
#include <elf.h>

#include <algorithm>
#include <charconv>
#include <cstring>

#include "formats.hpp"
#include "requests.hpp"

namespace cuport::bridge {
namespace {

using Adapted = std::optional<std::string>;

constexpr auto kNowhere = std::string_view::npos;
constexpr std::uint32_t kElfMagic = 0x464c457f;
constexpr std::string_view kPrintf = "vprintf";

// NVIDIA does not document these two. The fields are those of nvcc 13's output.
struct FatBinary {
  static constexpr std::uint32_t kMagic = 0xba55ed50;

  std::uint32_t magic;
  std::uint16_t version, header_size;
  std::uint64_t size;
};

struct Entry {
  static constexpr std::uint16_t kPtx = 1, kCubin = 2;
  static constexpr std::uint64_t kLz4 = 0x2000, kZstandard = 0x8000;

  std::uint16_t kind, version;
  std::uint32_t header_size;
  std::uint64_t size;
  std::uint32_t compressed_size;
  std::uint32_t target[5];
  std::uint64_t flags, unknown, uncompressed_size;
};

std::string_view slice(std::string_view bytes, std::size_t offset, std::size_t size = kNowhere) {
  return bytes.substr(std::min(offset, bytes.size()), size);
}

/// What lies beyond the end reads as zero.
template <class Record>
Record read(std::string_view bytes, std::size_t offset = 0) {
  Record record{};
  slice(bytes, offset).copy(reinterpret_cast<char*>(&record), sizeof record);
  return record;
}

template <class Record>
void write(const Record& record, std::string& bytes) {
  std::memcpy(bytes.data(), &record, sizeof record);
}

Elf64_Shdr section(std::string_view cubin, std::size_t index) {
  const auto header = read<Elf64_Ehdr>(cubin);
  if (index >= header.e_shnum) return {};
  return read<Elf64_Shdr>(cubin, header.e_shoff + index * header.e_shentsize);
}

template <class Visit>
void for_each_symbol(std::string_view cubin, Visit visit) {
  for (std::size_t i = 0; i < read<Elf64_Ehdr>(cubin).e_shnum; ++i) {
    const Elf64_Shdr table = section(cubin, i);
    if (table.sh_type != SHT_SYMTAB) continue;
    const std::string_view symbols = slice(cubin, table.sh_offset, table.sh_size);
    const std::string_view names = slice(cubin, section(cubin, table.sh_link).sh_offset);
    for (std::size_t offset = 0; offset < symbols.size(); offset += sizeof(Elf64_Sym)) {
      const auto symbol = read<Elf64_Sym>(symbols, offset);
      const std::string_view name = slice(names, symbol.st_name);
      visit(symbol, name.substr(0, name.find('\0')));
    }
  }
}

Adapted adapt_cubin(std::string_view cubin) {
  bool prints = false;
  for_each_symbol(cubin,
                  [&](const Elf64_Sym&, std::string_view name) { prints |= name == kPrintf; });
  if (!prints) return std::nullopt;
  // Relocatable code has a type of its own for variables.
  constexpr int kCudaObject = STT_LOPROC;
  std::string copy(cubin);
  bool changed = false;
  for_each_symbol(cubin, [&](const Elf64_Sym& symbol, std::string_view) {
    const int type = ELF64_ST_TYPE(symbol.st_info);
    const Elf64_Shdr home = section(cubin, symbol.st_shndx);
    const bool has_contents = home.sh_type != SHT_NULL && home.sh_type != SHT_NOBITS;
    if ((type != STT_OBJECT && type != kCudaObject) || !has_contents) return;
    const std::string_view value =
        slice(slice(cubin, home.sh_offset, home.sh_size), symbol.st_value, symbol.st_size);
    changed |= narrow_longs(copy.data() + (value.data() - cubin.data()), value.size());
  });
  return changed ? Adapted(std::move(copy)) : std::nullopt;
}

/// "37, 108, 100" as "%ld". The result is empty if the list has anything but bytes.
std::string bytes_of(std::string_view list) {
  std::string bytes;
  for (std::size_t at = 0; (at = list.find_first_not_of(", \t\r\n", at)) != kNowhere;) {
    unsigned char byte = 0;
    const auto [end, error] = std::from_chars(list.data() + at, list.data() + list.size(), byte);
    if (error != std::errc()) return {};
    bytes += static_cast<char>(byte);
    at = end - list.data();
  }
  return bytes;
}

// A string is declared as `.global .align 1 .b8 $str[4] = {37, 108, 100};`.
Adapted adapt_ptx(std::string_view ptx) {
  if (ptx.find(kPrintf) == kNowhere) return std::nullopt;
  constexpr std::string_view kOpening = "] = {";
  std::string copy;
  std::size_t copied = 0;
  for (std::size_t begin = 0; (begin = ptx.find(kOpening, begin)) != kNowhere;) {
    const std::size_t line = ptx.rfind('\n', begin) + 1;
    const bool is_bytes = ptx.substr(line, begin - line).find(" .b8 ") != kNowhere;
    begin += kOpening.size();
    const std::size_t end = ptx.find('}', begin);
    if (!is_bytes || end == kNowhere) continue;
    std::string bytes = bytes_of(ptx.substr(begin, end - begin));
    if (!narrow_longs(bytes.data(), bytes.size())) continue;
    copy += ptx.substr(copied, begin - copied);
    for (const unsigned char byte : bytes) copy += std::to_string(byte) + ',';
    copy.pop_back();
    copied = end;
  }
  return copied != 0 ? Adapted(copy.append(ptx.substr(copied))) : std::nullopt;
}

// Debian's and Ubuntu's package managers need both libraries, so they are installed.
template <class Function>
Function* decompressor(const char* library, const char* name) {
  void* const handle = dlopen(library, RTLD_NOW);
  if (handle == nullptr) stop("compressed device code", std::string("install ") + library);
  return reinterpret_cast<Function*>(dlsym(handle, name));
}

/// Empty if the entry is damaged, which the driver will report.
std::string decompress(const Entry& entry, std::string_view stored) {
  // The sizes of LZ4's functions are ints.
  if (entry.uncompressed_size > INT32_MAX) return {};
  const std::string_view from = stored.substr(0, entry.compressed_size);
  std::string code(entry.uncompressed_size, '\0');
  std::size_t size = 0;
  if ((entry.flags & Entry::kZstandard) != 0) {
    static auto* const zstandard =
        decompressor<std::size_t(void*, std::size_t, const void*, std::size_t)>("libzstd.so.1",
                                                                                "ZSTD_decompress");
    size = zstandard(code.data(), code.size(), from.data(), from.size());
  } else {
    static auto* const lz4 =
        decompressor<int(const char*, char*, int, int)>("liblz4.so.1", "LZ4_decompress_safe");
    size =
        lz4(from.data(), code.data(), static_cast<int>(from.size()), static_cast<int>(code.size()));
  }
  return size == code.size() ? code : std::string();
}

/// An entry that changes is stored without compression.
Adapted adapt_entry(std::string_view whole) {
  constexpr std::uint64_t kCompressed = Entry::kLz4 | Entry::kZstandard;
  auto entry = read<Entry>(whole);
  if (entry.kind != Entry::kPtx && entry.kind != Entry::kCubin) return std::nullopt;
  std::string_view code = whole.substr(entry.header_size);
  std::string decompressed;
  if ((entry.flags & kCompressed) != 0) code = decompressed = decompress(entry, code);
  Adapted adapted = entry.kind == Entry::kPtx ? adapt_ptx(code) : adapt_cubin(code);
  if (!adapted) return std::nullopt;
  adapted->append(8 - adapted->size() % 8, '\0');
  entry.size = adapted->size();
  entry.flags &= ~kCompressed;
  entry.uncompressed_size = entry.compressed_size = 0;
  write(entry, adapted->insert(0, whole.substr(0, entry.header_size)));
  return adapted;
}

Adapted adapt_fat_binary(std::string_view code) {
  auto header = read<FatBinary>(code);
  if (header.header_size < sizeof header) return std::nullopt;
  code = slice(code, 0, header.header_size + header.size);
  std::string copy;
  std::size_t copied = 0;
  for (std::size_t at = header.header_size; at < code.size();) {
    const auto entry = read<Entry>(code, at);
    const std::size_t left = code.size() - at;
    if (entry.header_size < sizeof entry || entry.header_size > left ||
        entry.size > left - entry.header_size) {
      return std::nullopt;
    }
    const std::size_t end = at + entry.header_size + entry.size;
    if (const Adapted adapted = adapt_entry(code.substr(at, end - at))) {
      copy.append(code.substr(copied, at - copied)).append(*adapted);
      copied = end;
    }
    at = end;
  }
  if (copied == 0) return std::nullopt;
  copy += code.substr(copied);
  header.size = copy.size() - header.header_size;
  write(header, copy);
  return copy;
}

std::size_t size_of_cubin(const char* cubin) {
  const auto header = read<Elf64_Ehdr>({cubin, sizeof(Elf64_Ehdr)});
  // NVIDIA's tools put both tables after the sections.
  return std::max(header.e_shoff + std::size_t{header.e_shnum} * header.e_shentsize,
                  header.e_phoff + std::size_t{header.e_phnum} * header.e_phentsize);
}

}  // namespace

bool starts_with(const void* code, std::uint32_t magic) {
  return std::strncmp(static_cast<const char*>(code), reinterpret_cast<const char*>(&magic),
                      sizeof magic) == 0;
}

std::size_t size_of_device_code(const void* code) {
  const auto* const bytes = static_cast<const char*>(code);
  if (starts_with(code, kElfMagic)) return size_of_cubin(bytes);
  if (!starts_with(code, FatBinary::kMagic)) return std::strlen(bytes);
  const auto header = read<FatBinary>({bytes, sizeof(FatBinary)});
  return header.header_size + header.size;
}

std::optional<std::string> with_narrow_longs(std::string_view code) {
  const auto magic = read<std::uint32_t>(code);
  if (magic == FatBinary::kMagic) return adapt_fat_binary(code);
  return magic == kElfMagic ? adapt_cubin(code) : adapt_ptx(code);
}

}  // namespace cuport::bridge
