// Each overload for an array, and functions that MinGW's headers lack.
#include <windows.h>

#include <io.h>
#include <mbstring.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <wchar.h>

static_assert(sizeof(int_fast16_t) == 4 && UINT_FAST16_MAX == 0xffffffff, "");

int main() {
  char text[32];
  wchar_t wide[32];
  sprintf_s(text, "%d-%s", 12, "ab");
  strncat_s(text, "cdef", 2);
  _strupr_s(text);
  puts(text);
  _snprintf_s(text, 3, "%d", 123456);
  _strnset_s(text, 'x', 2);
  puts(text);
  swprintf_s(wide, L"%d", 77);
  wcsncat_s(wide, L"89", 1);
  printf("%lld\n", wcstoll(wide, nullptr, 10));
  _makepath_s(text, "c", "folder", "name", "txt");
  puts(text);
  strerror_s(text, ENOENT);
  puts(text);
  const __time64_t start = 0;
  tm parts;
  _gmtime64_s(&parts, &start);
  asctime_s(text, &parts);
  printf("%s", text);
  unsigned char bytes[4] = "abc";
  _mbsset_s(bytes, 'z');
  printf("%s\n", bytes);

  wchar_t* name = nullptr;
  SetThreadDescription(GetCurrentThread(), L"worker");
  GetThreadDescription(GetCurrentThread(), &name);
  printf("%ls\n", name);
  SYSTEM_CPU_SET_INFORMATION sets[1024];
  ULONG size = 0;
  GetSystemCpuSetInformation(sets, sizeof sets, &size, GetCurrentProcess(), 0);
  printf("%d\n", sets[0].Size == sizeof sets[0] && sets[0].Type == CpuSetInformation);
}
