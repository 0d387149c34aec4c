// Prints what the language's runtime does, in an order that the standard fixes.
#include <atomic>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cwchar>
#include <new>
#include <stdexcept>
#include <thread>
#include <typeinfo>
#include <vector>

static std::atomic<int> allocations;
void* operator new(std::size_t size) {
  ++allocations;
  if (void* block = std::malloc(size)) return block;
  throw std::bad_alloc();
}
void operator delete(void* block) noexcept { std::free(block); }

struct Loud {
  const char* name;
  explicit Loud(const char* given) : name(given) { std::printf("+%s\n", name); }
  ~Loud() { std::printf("-%s\n", name); }
};
static Loud global("global");
static void use_thread_local(const char* name) { thread_local Loud local(name); }

static std::atomic<int> attempts;
static int slow_static() {
  static const int value = [] {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    if (++attempts == 1) throw std::runtime_error("the first attempt fails");
    return 42;
  }();
  return value;
}

struct Base {
  virtual ~Base() = default;
};
struct Derived : Base {};
struct alignas(256) Aligned {
  char byte;
};

static int large_frame(int index) {
  volatile char bytes[300000];
  bytes[0] = 1, bytes[index] = 2;
  return bytes[0] + bytes[index];
}

int main(int count, char**) {
  std::atexit([] { std::puts("atexit"); });
  use_thread_local("main's");
  std::thread(use_thread_local, "thread's").join();

  std::atomic<int> sum{0};
  std::vector<std::thread> threads;
  for (int i = 0; i < 6; ++i) {
    threads.emplace_back([&] {
      try {
        sum += slow_static();
      } catch (const std::runtime_error&) {
      }
    });
  }
  for (std::thread& each : threads) each.join();
  std::printf("%d attempts, sum %d\n", attempts.load(), sum.load());

  const int before = allocations;
  char* volatile array = new char[5];
  int* volatile quiet = new (std::nothrow) int;
  std::printf("%d through the program's operator new\n", allocations - before);
  delete[] array;
  delete quiet;
  Aligned* volatile aligned = new Aligned[3];
  std::printf("%d misaligned\n", static_cast<int>(reinterpret_cast<std::uintptr_t>(aligned) % 256));
  delete[] aligned;

  Base base;
  Derived derived;
  Base* volatile pointers[] = {&base, &derived};
  std::printf("%d %d\n", typeid(*pointers[0]) == typeid(Derived),
              typeid(*pointers[1]) == typeid(Derived));
  try {
    static_cast<void>(dynamic_cast<Derived&>(*pointers[0]));
  } catch (const std::bad_cast&) {
    std::puts("bad_cast");
  }
  std::printf("%d\n", large_frame(count * 299999));

  char text[4];
  const int length = std::snprintf(text, sizeof text, "%d", 123456);
  int number = 0;
  double real = 0;
  const int read = std::sscanf("7 0.5", "%d %lf", &number, &real);
  std::printf("%d %s %d %d %g %.0f %.0f %.1f %e %zu\n", length, text, read, number, real, 0.5, 2.5,
              0.25, 1e5, sizeof(double));
  std::printf("%d\n", std::wmemcmp(L"ab", L"ac", 2) < 0);
}
