// Each DLL has its own objects for the standard categories, and an error code may come from any
// DLL.
#include <string_view>
#include <system_error>

bool std::error_category::operator==(const error_category& other) const noexcept {
  if (this == &other) return true;
  const string_view own = name();
  return own == other.name() &&
         (own == "generic" || own == "system" || own == "iostream" || own == "future");
}
