// The error categories as Microsoft's library has them.
#include <array>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

extern "C" __declspec(dllimport) unsigned long FormatMessageA(unsigned long flags,
                                                              const void* source,
                                                              unsigned long code,
                                                              unsigned long language, char* text,
                                                              unsigned long size, void* arguments);

namespace std::__fs::filesystem::detail {
// libc++'s table. It gives invalid_argument for a code that it lacks.
errc __win_err_to_errc(int code);
}  // namespace std::__fs::filesystem::detail

namespace std {
namespace {

// Its codes are those of GetLastError. libc++'s own would take them for values of errno.
struct WindowsCategory final : error_category {
  [[nodiscard]] const char* name() const noexcept override { return "system"; }

  [[nodiscard]] string message(int code) const override {
    constexpr unsigned long kFromSystemIgnoringInserts = 0x1200;
    array<char, 1024> buffer{};
    FormatMessageA(kFromSystemIgnoringInserts, nullptr, code, 0, buffer.data(), buffer.size(),
                   nullptr);
    string text = buffer.data();
    text.erase(text.find_last_not_of(" \r\n") + 1);
    return text.empty() ? "unknown error" : text;
  }

  [[nodiscard]] error_condition default_error_condition(int code) const noexcept override {
    constexpr int kInvalidParameter = 87;
    if (code == 0) return {};
    const errc portable = filesystem::detail::__win_err_to_errc(code);
    if (portable == errc::invalid_argument && code != kInvalidParameter) return {code, *this};
    return portable;
  }
};

}  // namespace

const error_category& system_category() noexcept {
  static const WindowsCategory category;
  return category;
}

// Each DLL has its own objects for the standard categories, and an error code may come from any
// DLL.
bool error_category::operator==(const error_category& other) const noexcept {
  if (this == &other) return true;
  const string_view own = name();
  return own == other.name() &&
         (own == "generic" || own == "system" || own == "iostream" || own == "future");
}

}  // namespace std
