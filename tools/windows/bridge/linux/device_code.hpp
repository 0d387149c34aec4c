// Reads PTX, cubins and fat binaries, as far as finding their strings needs.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace cuport::bridge {

/// It reads no further than the first byte that differs, so `code` may be a short text.
bool starts_with(const void* code, std::uint32_t magic);

/// CUDA's functions take device code without its size.
std::size_t size_of_device_code(const void* code);

/// A copy in which narrow_longs has changed the strings, if the code calls printf and one changes.
std::optional<std::string> with_narrow_longs(std::string_view code);

}  // namespace cuport::bridge
