// Microsoft's <wchar.h> defines these inline, and MinGW's only declares them.
#include <string.h>
#include <wchar.h>

#include "start.hpp"

extern "C" {

CUPORT_REPLACEABLE wchar_t* wmemcpy(wchar_t* to, const wchar_t* from, size_t count) {
  return static_cast<wchar_t*>(memcpy(to, from, count * sizeof(wchar_t)));
}

CUPORT_REPLACEABLE wchar_t* wmemmove(wchar_t* to, const wchar_t* from, size_t count) {
  return static_cast<wchar_t*>(memmove(to, from, count * sizeof(wchar_t)));
}

CUPORT_REPLACEABLE wchar_t* wmemset(wchar_t* to, wchar_t value, size_t count) {
  for (size_t index = 0; index < count; ++index) to[index] = value;
  return to;
}

CUPORT_REPLACEABLE int wmemcmp(const wchar_t* left, const wchar_t* right, size_t count) {
  for (; count > 0; --count, ++left, ++right) {
    if (*left != *right) return *left < *right ? -1 : 1;
  }
  return 0;
}

CUPORT_REPLACEABLE const wchar_t* wmemchr(const wchar_t* text, wchar_t sought, size_t count) {
  for (; count > 0; --count, ++text) {
    if (*text == sought) return text;
  }
  return nullptr;
}

// Microsoft's streams have no orientation.
CUPORT_REPLACEABLE int fwide(FILE* /*file*/, int mode) { return mode; }

}  // extern "C"
