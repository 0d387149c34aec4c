// With PLUGIN, a DLL with a kernel. Without, a program that loads it three times, and exits
// with it loaded while a thread is inside CUDA.
#include <thread>

#include "check.hpp"

#include <windows.h>

#ifdef PLUGIN

static __managed__ long calls = 0;

static __global__ void count() { printf("call %ld of %s\n", ++calls, "the plugin"); }

static struct Buffer {
  void* memory = nullptr;
  ~Buffer() { cudaFree(memory); }
} buffer;

extern "C" __declspec(dllexport) void run() {
  CHECK(cudaMalloc(&buffer.memory, 100));
  count<<<1, 1>>>();
  CHECK(cudaDeviceSynchronize());
}

#else

static void run_plugin(bool then_unload) {
  const HMODULE plugin = LoadLibraryA("plugin.dll");
  GetProcAddress(plugin, "run")();
  if (then_unload) FreeLibrary(plugin);
}

int main() {
  for (int i = 0; i < 3; ++i) run_plugin(i < 2);
  std::thread([] {
    while (cudaLaunchHostFunc(nullptr, [](void*) {}, nullptr) == cudaSuccess) {
      cudaStreamSynchronize(nullptr);
    }
  }).detach();
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
}

#endif
