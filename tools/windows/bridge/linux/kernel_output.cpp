#include "kernel_output.hpp"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <map>
#include <string>
#include <vector>

#include "formats.hpp"
#include "requests.hpp"

namespace cuport::bridge {
namespace {

struct Printed {
  std::string format;
  std::vector<Word> arguments;
};

/// The same call for Windows, unless it has a conversion that no kernel can have.
std::optional<Printed> for_windows(std::string_view format, std::va_list arguments) {
  Printed printed;
  std::size_t done = 0;
  while (const auto each = next_conversion(format, done)) {
    for (auto stars = std::count(each->options.begin(), each->options.end(), '*'); stars > 0;
         --stars) {
      printed.arguments.push_back(va_arg(arguments, unsigned));
    }
    if (each->is_real() && each->size != "L") {
      printed.arguments.push_back(__builtin_bit_cast(Word, va_arg(arguments, double)));
    } else if (each->type == 's' && each->size.empty()) {
      printed.arguments.push_back(reinterpret_cast<Word>(as_written(va_arg(arguments, char*))));
    } else if (each->is_integer() ||
               std::string_view("cCpsS").find(each->type) != std::string_view::npos) {
      printed.arguments.push_back(va_arg(arguments, Word));
    } else {
      return std::nullopt;
    }
    printed.format += format.substr(done, each->end - 1 - done);
    // A `long` that gets here is Linux's.
    if (each->is_integer() && each->size == "l") printed.format += 'l';
    printed.format += each->type;
    done = each->end;
  }
  printed.format += format.substr(done);
  return printed;
}

bool is_standard(FILE* file) { return file == stdout || file == stderr; }

int print(FILE* file, const char* format, std::va_list arguments) {
  std::va_list copy;
  va_copy(copy, arguments);
  const auto printed = is_standard(file) ? for_windows(format, copy) : std::nullopt;
  va_end(copy);
  if (printed) {
    const auto written = call_windows(windows_half().print, fileno(file), printed->format.c_str(),
                                      printed->arguments.data());
    if (written) return static_cast<int>(*written);
  }
  return std::vfprintf(file, format, arguments);
}

int flush(FILE* file) {
  if (is_standard(file)) call_windows(windows_half().flush, fileno(file));
  return std::fflush(file);
}

/// Has `library` alone call `replacement` where it calls `name`.
void replace_import(const link_map& library, std::string_view name, void* replacement) {
  // glibc has already added the library's base to the addresses here.
  std::map<Elf64_Sxword, Elf64_Xword> dynamic;
  for (const Elf64_Dyn* each = library.l_ld; each->d_tag != DT_NULL; ++each) {
    dynamic[each->d_tag] = each->d_un.d_val;
  }
  const auto* const symbols = __builtin_bit_cast(const Elf64_Sym*, dynamic[DT_SYMTAB]);
  const auto* const names = __builtin_bit_cast(const char*, dynamic[DT_STRTAB]);
  const auto* const imports = __builtin_bit_cast(const Elf64_Rela*, dynamic[DT_JMPREL]);
  for (std::size_t i = 0; i < dynamic[DT_PLTRELSZ] / sizeof(Elf64_Rela); ++i) {
    if (names + symbols[ELF64_R_SYM(imports[i].r_info)].st_name != name) continue;
    const std::uintptr_t slot = library.l_addr + imports[i].r_offset;
    auto* const page = __builtin_bit_cast(void*, slot - slot % getpagesize());
    if (mprotect(page, 1, PROT_READ | PROT_WRITE) != 0) {
      stop("a kernel's printf", "Linux does not let the driver's imports be changed");
    }
    *__builtin_bit_cast(void**, slot) = replacement;
  }
}

}  // namespace

void redirect_output_of(void* library) {
  link_map* map = nullptr;
  dlinfo(library, RTLD_DI_LINKMAP, static_cast<void*>(&map));
  replace_import(*map, "vfprintf", reinterpret_cast<void*>(print));
  replace_import(*map, "fflush", reinterpret_cast<void*>(flush));
}

}  // namespace cuport::bridge
