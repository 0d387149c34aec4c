// Linux's side of mock.h. Each function reports what reached it.
#include "mock.h"

#include <alloca.h>

#include <cstdlib>
#include <fstream>
#include <mutex>
#include <sstream>
#include <string>
#include <thread>

namespace {

void (*kept_logger)(const char*) = nullptr;

template <class... Values>
const char* describe(const Values&... values) {
  thread_local std::string text;
  std::ostringstream stream;
  ((stream << values << ' '), ...);
  return (text = stream.str()).c_str();
}

}  // namespace

const char* mockIntegers(signed char a, unsigned short b, bool c, int d, int64_t e, size_t f,
                         Colour g, unsigned h, short i) {
  return describe(+a, b, c, d, e, f, g, h, i);
}

const char* mockReals(float a, int b, double c, float d, double e, float f, double g, float h,
                      double i, float j, int k) {
  return describe(a, b, c, d, e, f, g, h, i, j, k);
}

const char* mockStructs(Three a, Pair b, WidePair c, Mixed d, Dimensions e, Large f, Dimensions g,
                        WidePair h) {
  return describe(+a.bytes[0], +a.bytes[2], b.x, b.y, c.x, c.y, d.whole, d.real, e.x, e.z, f.text,
                  g.x, g.z, h.x, h.y);
}

float mockFloat(float x) { return x / 2; }
double mockDouble(double x) { return x / 3; }
Pair mockPair(Pair given) { return {given.y, given.x}; }
WidePair mockWidePair(WidePair given) { return {given.y, given.x}; }
Mixed mockMixed(Mixed given) { return {given.whole + 1, given.real * 2}; }
char mockChar(char given) { return static_cast<char>(given + 1); }

Large mockLarge(int number) {
  Large result{};
  std::to_string(number).copy(result.text, sizeof result.text - 1);
  return result;
}

int mockAttributes(cudaPointerAttributes* attributes) {
  if (attributes == nullptr) return -1;
  const int before = attributes->type;
  *attributes = {{before + 1}, {}, static_cast<char*>(attributes->pointer) + 2};
  return before;
}

size_t mockCallBack(size_t (*callback)(int, const char*, void*, int64_t, Colour), void* data) {
  // The callback may call the library again, which must not write over this.
  volatile size_t kept[64];
  for (volatile size_t& each : kept) each = 1;
  size_t sum = callback(-1, "text", data, -(int64_t{1} << 40), kGreen);
  for (const volatile size_t& each : kept) sum += each;
  return sum;
}

void mockSetLogger(void (*logger)(const char*)) {
  kept_logger = logger;
  if (logger != nullptr) std::thread(logger, "from another thread").join();
}

void mockGetLogger(void (**logger)(const char*)) { *logger = kept_logger; }

const char* mockReadFile(const char* path) {
  std::string word = "unreadable";
  std::ifstream(path) >> word;
  return describe(word);
}

const char* mockVariable(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "unset";
}

int mockUseStack(int megabytes) {
  const int size = megabytes << 20;
  auto* const bytes = static_cast<volatile char*>(alloca(size));
  int pages = 0;
  for (int i = size - 1; i >= 0; i -= 4096) {
    bytes[i] = 1;
    pages += bytes[i];
  }
  return pages;
}

int mockHasExtendedPrecision() {
  volatile long double one = 1;
  return one + 0x1p-60L != one;
}

void mockWrite(int* place) { *place = 1; }

// The library takes the same lock as it is unloaded.
int mockLock(volatile bool* is_held_for_ever) {
  static std::mutex mutex;
  std::atexit([] { mutex.lock(); });
  mutex.lock();
  if (is_held_for_ever != nullptr) *is_held_for_ever = true;
  while (is_held_for_ever != nullptr) std::this_thread::yield();
  mutex.unlock();
  return 0;
}

void mockAbort() { std::abort(); }
void mockCrashOwnThread() { std::thread(mockWrite, reinterpret_cast<int*>(16)).join(); }
