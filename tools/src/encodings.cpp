#include "encodings.hpp"

#include <utf8.h>

#include <iterator>

#include "text.hpp"

namespace cuport::detail {

std::string as_valid_utf8(std::string bytes) {
  for (auto at = bytes.begin(); (at = utf8::find_invalid(at, bytes.end())) != bytes.end();)
    *at = '?';
  return bytes;
}

std::string from_utf16(std::string_view bytes) {
  const std::size_t low = starts_with(bytes, "\xFF") ? 0 : 1;
  std::u16string units;
  for (std::size_t i = 2; i + 1 < bytes.size(); i += 2) {
    units += static_cast<char16_t>(static_cast<unsigned char>(bytes[i + low]) |
                                   static_cast<unsigned char>(bytes[i + 1 - low]) << 8U);
  }
  std::string result;
  for (auto at = units.begin(); at != units.end();) {
    const bool starts_a_pair =
        *at >> 10 == 0xD800 >> 10 && at + 1 != units.end() && at[1] >> 10 == 0xDC00 >> 10;
    const auto end = at + (starts_a_pair ? 2 : 1);
    if (!starts_a_pair && *at >> 11 == 0xD800 >> 11) *at = u'?';
    utf8::utf16to8(at, end, std::back_inserter(result));
    at = end;
  }
  return result;
}

std::u32string characters_of(std::string_view bytes) {
  constexpr char32_t kFirstLowSurrogate = 0xDC00;
  std::u32string characters;
  for (auto at = bytes.begin();; ++at) {
    const auto invalid = utf8::find_invalid(at, bytes.end());
    utf8::utf8to32(at, invalid, std::back_inserter(characters));
    if (invalid == bytes.end()) return characters;
    at = invalid;
    characters += static_cast<char32_t>(kFirstLowSurrogate + static_cast<unsigned char>(*at));
  }
}

}  // namespace cuport::detail
