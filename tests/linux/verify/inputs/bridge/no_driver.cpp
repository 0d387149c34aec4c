#include <cuda.h>

#include <cstdio>

static void print(CUresult result) {
  const char* name = nullptr;
  const char* description = nullptr;
  cuGetErrorName(result, &name);
  cuGetErrorString(result, &description);
  std::printf("%s: %s\n", name, description);
}

int main() {
  int count = 0;
  print(cuInit(0));
  print(cuDeviceGetCount(&count));
}
