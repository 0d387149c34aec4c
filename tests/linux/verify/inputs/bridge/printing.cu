// A kernel's printf and assert. What "printf" prints must be the same on both systems.
#include <cassert>
#include <cstring>

#include "check.hpp"

__device__ const char kInVariable[] = "variable %lu %d\n";

template <class... Values>
__noinline__ __device__ void log_line(const char* format, Values... values) {
  printf(format, values...);
}

__global__ void print(long negative, unsigned long large) {
  printf("%ld %d %lu %lx %s\n", negative, 1, large, large, "text");
  printf("[%8ld] [%-8li] [%08lX] [%#lo] [%+.3ld] [%*lu]\n", negative, negative, 255UL, 8UL, 5L, 4,
         6UL);
  printf("%lld %ld %lf %ld %s\n", 1LL << 40, negative, 0.25, negative, "%ld is no format here\n");
  printf(kInVariable, large, 2);
  log_line("helper %ld %ld %c\n", negative, negative, 'c');
}

__global__ void fail(int value) {
  printf("%p\n", reinterpret_cast<void*>(0xabc));
  assert(value == 3 && "odd");
}

__global__ void overrun(int* memory) {
  memory[1000] = 1;  // This is the fault.
}

int main(int, char** words) {
  std::printf("before\n");
  if (std::strcmp(words[1], "printf") == 0) {
    print<<<1, 1>>>(-7, 4000000000UL);
  } else if (std::strcmp(words[1], "assert") == 0) {
    fail<<<1, 1>>>(4);
  } else {
    int* memory = nullptr;
    CHECK(cudaMalloc(&memory, sizeof(int)));
    overrun<<<1, 1>>>(memory);
  }
  std::printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
