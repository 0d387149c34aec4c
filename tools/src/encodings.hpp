// Conversions between Unicode's encodings, by utfcpp. It also implements text.hpp's as_valid_utf8.
#ifndef CUPORT_TOOLS_ENCODINGS_HPP
#define CUPORT_TOOLS_ENCODINGS_HPP

#include <string>
#include <string_view>

namespace cuport::detail {

/// The UTF-8 for UTF-16 that begins with a byte order mark. Half of a surrogate pair becomes `?`.
std::string from_utf16(std::string_view bytes);
/// The characters of UTF-8. A byte that is part of none becomes a surrogate, as it does in Python,
/// so that different bytes stay different.
std::u32string characters_of(std::string_view bytes);

}  // namespace cuport::detail

#endif
