// printf's formats.
//
// The driver's own device code reads a kernel's format to find its arguments, and takes eight bytes
// for `%ld` where a Windows kernel stored four. So such formats are respelled before they are
// loaded.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace cuport::bridge {

/// In `%-8.*ld`, `options` is "-8.*", `size` is "l" and `type` is 'd'.
struct Conversion {
  std::size_t begin, end;
  std::string_view options, size;
  char type;

  [[nodiscard]] bool is_integer() const;
  [[nodiscard]] bool is_real() const;
};

/// The first one at or after `from`. `%%` is none.
std::optional<Conversion> next_conversion(std::string_view format, std::size_t from);

/// If the bytes are a text, perhaps followed by zeros, makes its conversions of `long` take four
/// bytes. The text keeps its length. Returns whether it changed.
bool narrow_longs(char* bytes, std::size_t size);

/// What narrow_longs made this text from, or else the text itself.
const char* as_written(const char* text);

}  // namespace cuport::bridge
