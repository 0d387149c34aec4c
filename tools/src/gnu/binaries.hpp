// What a file for the linker is, and holds. A name such as a.o does not say whose it is.
#ifndef CUPORT_TOOLS_GNU_BINARIES_HPP
#define CUPORT_TOOLS_GNU_BINARIES_HPP

#include <cstdint>
#include <string>
#include <vector>

#include "gnu/kit.hpp"

namespace cuport::detail::gnu {

/// `image` is a DLL or a program. All but `of_linux` are Windows's.
enum class Binary : std::uint8_t { missing, of_linux, image, library, object, other };

Binary binary_kind_of(const std::string& path);

struct Symbol {
  /// nm's letter: T for code, U for one that is undefined, and so on.
  char kind;
  std::string name;
};
/// The external symbols of those of the files that exist.
std::vector<Symbol> symbols_of(const Kit& kit, const Words& files);

}  // namespace cuport::detail::gnu

#endif
