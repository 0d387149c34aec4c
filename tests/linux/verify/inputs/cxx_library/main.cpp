// A tour of the C++ library, as one translation unit so that the headers are read once.
// STANDARD is the year of the standard.
#include "concurrency.h"
#include "numbers.h"
#include "text.h"
#if STANDARD >= 17
#include "of_2017.h"
#endif
#if STANDARD >= 20
#include "of_2020.h"
#include "ranges.h"
#endif

// The streams are ready before the program's constructors, and outlive its destructors.
struct Greeter {
  Greeter() { std::cout << "before main\n"; }
  ~Greeter() { std::cout << "after main\n"; }
} const greeter;

int main() {
  atomics();
  locks();
  futures();
  exceptions();
  limits();
  math();
  distributions();
  streams();
  files();
  locales();
  patterns();
#if STANDARD >= 17
  file_system();
  real_conversions();
  memory_resources();
  parallel_algorithms();
  vocabulary();
#endif
#if STANDARD >= 20
  atomics_of_2020();
  stopping();
  bits();
  formatting();
  utilities_of_2020();
  range_algorithms();
  range_views();
#endif
}
