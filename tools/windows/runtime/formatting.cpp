// The forms of printf and scanf that Microsoft's headers define inline, and MinGW's only declare.
#include <stdarg.h>
#include <stdio.h>
#include <wchar.h>

#include "start.hpp"

namespace {

using cuport_runtime::kPrintfOptions;
using cuport_runtime::kScanfOptions;

// The old functions leave a full buffer without its final null, and C99's return the whole length.
constexpr unsigned long long kOld =
    kPrintfOptions | _CRT_INTERNAL_PRINTF_LEGACY_VSPRINTF_NULL_TERMINATION;
constexpr unsigned long long kC99 =
    kPrintfOptions | _CRT_INTERNAL_PRINTF_STANDARD_SNPRINTF_BEHAVIOR;
constexpr size_t kUnlimited = ~size_t{0};

int at_least_minus_one(int result) { return result < 0 ? -1 : result; }

}  // namespace

#define CUPORT_FROM_LIST(call) \
  va_list list;                \
  va_start(list, format);      \
  const int result = call;     \
  va_end(list);                \
  return result

extern "C" {

CUPORT_REPLACEABLE int vfprintf(FILE* file, const char* format, va_list list) {
  return __stdio_common_vfprintf(kPrintfOptions, file, format, nullptr, list);
}
CUPORT_REPLACEABLE int vprintf(const char* format, va_list list) {
  return vfprintf(stdout, format, list);
}
CUPORT_REPLACEABLE int vsnprintf(char* text, size_t size, const char* format, va_list list) {
  return at_least_minus_one(__stdio_common_vsprintf(kC99, text, size, format, nullptr, list));
}
CUPORT_REPLACEABLE int _vsnprintf(char* text, size_t size, const char* format, va_list list) {
  return at_least_minus_one(__stdio_common_vsprintf(kOld, text, size, format, nullptr, list));
}
CUPORT_REPLACEABLE int _vsnwprintf(wchar_t* text, size_t size, const wchar_t* format,
                                   va_list list) {
  return at_least_minus_one(__stdio_common_vswprintf(kOld, text, size, format, nullptr, list));
}
CUPORT_REPLACEABLE int vsprintf(char* text, const char* format, va_list list) {
  return _vsnprintf(text, kUnlimited, format, list);
}
CUPORT_REPLACEABLE int _vscprintf(const char* format, va_list list) {
  return at_least_minus_one(__stdio_common_vsprintf(kC99, nullptr, 0, format, nullptr, list));
}

CUPORT_REPLACEABLE int fprintf(FILE* file, const char* format, ...) {
  CUPORT_FROM_LIST(vfprintf(file, format, list));
}
CUPORT_REPLACEABLE int printf(const char* format, ...) { CUPORT_FROM_LIST(vprintf(format, list)); }
CUPORT_REPLACEABLE int sprintf(char* text, const char* format, ...) {
  CUPORT_FROM_LIST(vsprintf(text, format, list));
}
CUPORT_REPLACEABLE int snprintf(char* text, size_t size, const char* format, ...) {
  CUPORT_FROM_LIST(vsnprintf(text, size, format, list));
}

CUPORT_REPLACEABLE int vfscanf(FILE* file, const char* format, va_list list) {
  return __stdio_common_vfscanf(kScanfOptions, file, format, nullptr, list);
}
CUPORT_REPLACEABLE int vscanf(const char* format, va_list list) {
  return vfscanf(stdin, format, list);
}
CUPORT_REPLACEABLE int vsscanf(const char* text, const char* format, va_list list) {
  return __stdio_common_vsscanf(kScanfOptions, text, kUnlimited, format, nullptr, list);
}

CUPORT_REPLACEABLE int fscanf(FILE* file, const char* format, ...) {
  CUPORT_FROM_LIST(vfscanf(file, format, list));
}
CUPORT_REPLACEABLE int scanf(const char* format, ...) { CUPORT_FROM_LIST(vscanf(format, list)); }
CUPORT_REPLACEABLE int sscanf(const char* text, const char* format, ...) {
  CUPORT_FROM_LIST(vsscanf(text, format, list));
}

}  // extern "C"
