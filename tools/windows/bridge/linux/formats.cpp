#include "formats.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <string>

namespace cuport::bridge {
namespace {

constexpr auto kNowhere = std::string_view::npos;

std::mutex originals_mutex;
auto& originals = *new std::map<std::string, std::string, std::less<>>;

bool is_one_of(char letter, std::string_view letters) { return letters.find(letter) != kNowhere; }

bool is_text(std::string_view bytes) {
  return std::all_of(bytes.begin(), bytes.end(), [](char byte) {
    return static_cast<unsigned char>(byte) >= ' ' || is_one_of(byte, "\a\b\t\n\v\f\r\x1b");
  });
}

}  // namespace

bool Conversion::is_integer() const { return is_one_of(type, "diouxX"); }

bool Conversion::is_real() const { return is_one_of(type, "aAeEfFgG"); }

std::optional<Conversion> next_conversion(std::string_view format, std::size_t from) {
  for (std::size_t begin = 0; (begin = format.find('%', from)) != kNowhere;) {
    const std::size_t size = format.find_first_not_of("#0- +123456789.*", begin + 1);
    const std::size_t type = format.find_first_not_of("hlLjzt", size);
    if (type == kNowhere) break;
    from = type + 1;
    if (format[type] == '%') continue;
    return Conversion{begin, from, format.substr(begin + 1, size - begin - 1),
                      format.substr(size, type - size), format[type]};
  }
  return std::nullopt;
}

bool narrow_longs(char* bytes, std::size_t size) {
  const std::string_view all(bytes, size);
  const std::string_view text = all.substr(0, all.find('\0'));
  if (!is_text(text) || all.find_first_not_of('\0', text.size()) != kNowhere) return false;
  const std::string original(text);
  for (auto each = next_conversion(original, 0); each;
       each = next_conversion(original, each->end)) {
    if (each->size != "l" || !(each->is_integer() || each->type == 'c')) continue;
    // A flag that this type ignores takes the place of the `l`.
    bytes[each->begin + 1] = is_one_of(each->type, "dic") ? '#' : '+';
    each->options.copy(bytes + each->begin + 2, each->options.size());
  }
  if (text == original) return false;
  const std::lock_guard lock(originals_mutex);
  originals.emplace(text, original);
  return true;
}

const char* as_written(const char* text) {
  if (text == nullptr) return text;
  const std::lock_guard lock(originals_mutex);
  const auto found = originals.find(text);
  return found != originals.end() ? found->second.c_str() : text;
}

}  // namespace cuport::bridge
