// Prints who made the C runtime that it runs on, and whether `sin` is that DLL's.
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <windows.h>

int main(void) {
  const HMODULE runtime = GetModuleHandleA("ucrtbase.dll");
  const char* const start = (const char*)runtime;
  const LONG end_of_stub = ((const IMAGE_DOS_HEADER*)runtime)->e_lfanew;
  // Wine and Microsoft's linker each sign a DLL between its two headers.
  for (LONG offset = 0; offset < end_of_stub; ++offset) {
    if (memcmp(start + offset, "Wine builtin", 12) == 0) printf("Wine's ");
    if (memcmp(start + offset, "Rich", 4) == 0) printf("Microsoft's ");
  }
  // An imported function's address is that of `jmp [rip + offset]`.
  const unsigned char* const jump = (const unsigned char*)sin;
  const FARPROC target = *(const FARPROC*)(jump + 6 + *(const int*)(jump + 2));
  printf("%d %d\n", target == GetProcAddress(runtime, "sin"), (int)sizeof(long));
  return 0;
}
