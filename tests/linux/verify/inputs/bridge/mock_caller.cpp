// Without an argument it prints what mock.h's functions saw, which must be the same on both
// systems.
#include <stdlib.h>
#include <string.h>

#include "mock.h"

#ifdef _WIN32
#include <windows.h>
#endif

namespace {

thread_local int depth = 0;

size_t nest(int number, const char* text, void* data, int64_t wide, Colour colour) {
  printf("callback %d: %d %s %s %lld %d\n", depth, number, text, static_cast<char*>(data),
         static_cast<long long>(wide), colour);
  return ++depth < 3 ? mockCallBack(nest, data) : size_t{1} << 33;
}

void log_message(const char* message) { printf("logged %s, depth %d\n", message, depth); }

void print_values() {
  puts(mockIntegers(-3, 65535, true, -4, INT64_MIN, SIZE_MAX, kGreen, 4000000000U, -5));
  puts(mockReals(0.5F, 1, 2.5, 3.5F, 4.5, 5.5F, 6.5, 7.5F, 8.5, 9.5F, 10));
  puts(mockStructs({{1, 2, 3}}, {4, 5}, {6, 7}, {8, 9}, {10, 11, 12}, {"large"}, {13, 14, 15},
                   {16, 17}));
  const Pair pair = mockPair({1, 2});
  const WidePair wide = mockWidePair({3, 4});
  const Mixed mixed = mockMixed({5, 6});
  printf("%g %g %g %g %g %g %d %g %s %c\n", mockFloat(3), mockDouble(6), pair.x, pair.y, wide.x,
         wide.y, mixed.whole, mixed.real, mockLarge(1234).text, mockChar('a'));

  char text[] = "abcd";
  struct {
    cudaPointerAttributes attributes;
    char after[16];
  } guarded = {{{7}, {}, text}, "untouched"};
  const int before = mockAttributes(&guarded.attributes);
  printf("%d %d %s %s %d\n", before, guarded.attributes.type,
         static_cast<char*>(guarded.attributes.pointer), guarded.after, mockAttributes(nullptr));
}

void print_callbacks() {
  char data[] = "data";
  printf("%zu\n", mockCallBack(nest, data));
  void (*logger)(const char*) = nullptr;
  mockSetLogger(log_message);
  mockGetLogger(&logger);
  printf("same logger: %d\n", logger == log_message);
  mockSetLogger(nullptr);
  mockGetLogger(&logger);
  printf("no logger: %d\n", logger == nullptr);
}

void print_surroundings() {
#ifdef _WIN32
  SetCurrentDirectoryA("a folder");
  puts(mockReadFile("..\\a folder\\word.txt"));
  _putenv("CUDA_NEW=new");
  _putenv("CUDA_OLD=");
#else
  puts(mockReadFile("a folder/word.txt"));
  setenv("CUDA_NEW", "new", 1);
  unsetenv("CUDA_OLD");
#endif
  puts(mockVariable("CUDA_NEW"));
  puts(mockVariable("CUDA_OLD"));
  puts(mockVariable("CUDA_KEPT"));
  printf("%d %d\n", mockUseStack(6), mockHasExtendedPrecision());
}

#ifdef _WIN32
int print_exception(const EXCEPTION_POINTERS* exception) {
  const EXCEPTION_RECORD& record = *exception->ExceptionRecord;
  printf("%lx %llu %llu\n", record.ExceptionCode, record.ExceptionInformation[0],
         record.ExceptionInformation[1]);
  return EXCEPTION_EXECUTE_HANDLER;
}

void catch_fault(void (*cause)()) {
  __try {
    cause();
  } __except (print_exception(GetExceptionInformation())) {
  }
}

void misbehave(const char* how) {
  puts("before");
  if (strcmp(how, "faults") == 0) {
    catch_fault([] { mockWrite(reinterpret_cast<int*>(24)); });
    catch_fault([] { mockUseStack(9); });
    catch_fault([] { mockAbort(); });
    printf("%g\n", mockFloat(5));
  } else if (strcmp(how, "end the thread") == 0) {
    mockSetLogger(log_message);
    ExitThread(9);
  } else if (strcmp(how, "exit during a call") == 0) {
    static volatile bool is_held = false;
    LoadLibraryA("late.dll");
    const auto hold = [](void*) -> DWORD { return mockLock(&is_held); };
    CreateThread(nullptr, 0, hold, nullptr, 0, nullptr);
    while (!is_held) Sleep(1);
  } else {
    GetProcAddress(GetModuleHandleA("mock64_1.dll"), how)();
  }
}
#endif

}  // namespace

int main([[maybe_unused]] int count, [[maybe_unused]] char** words) {
#ifdef _WIN32
  if (count > 1) {
    misbehave(words[1]);
    return 0;
  }
#endif
  print_values();
  print_callbacks();
  print_surroundings();
}
