// Calls mock_driver.cpp. What "same" prints must be the same on both systems.
#include <cuda.h>

#include <atomic>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <iterator>
#include <string>
#include <thread>

namespace {

constexpr int kStreams = 12;
std::atomic<int> arrived{0};

void wait_for_the_others(void*) {
  ++arrived;
  while (arrived < kStreams) std::this_thread::yield();
}

void say_first(void* text) { std::printf("first %s\n", static_cast<char*>(text)); }
void say_second(void* text) { std::printf("second %s\n", static_cast<char*>(text)); }

template <class Function>
Function* find(Function* like, const char* name, cuuint64_t flags = 0) {
  CUdriverProcAddressQueryResult status{};
  cuGetProcAddress(name, reinterpret_cast<void**>(&like), CUDA_VERSION, flags, &status);
  std::printf("%s: %d %d\n", name, status, like != nullptr);
  return like;
}

void print_entry_points() {
  constexpr auto kPerThread = CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM;
  std::printf("%d\n", find(cuStreamQuery, "cuStreamQuery")(nullptr));
  std::printf("%d\n", find(cuStreamQuery, "cuStreamQuery", kPerThread)(nullptr));
  find(cuStreamQuery, "cuNothing");
  void* untouched = &arrived;
  const CUresult result =
      find(cuGetProcAddress, "cuGetProcAddress")(nullptr, &untouched, CUDA_VERSION, 0, nullptr);
  std::printf("%d %d\n", result, untouched == &arrived);
}

void run(CUgraphNode node) {
  cuGraphLaunch(reinterpret_cast<CUgraphExec>(node), nullptr);
  cuCtxSynchronize();
}

void print_graphs() {
  static char text[] = "node";
  CUgraphNode node = nullptr;
  CUgraphNodeParams parameters{};
  parameters.type = CU_GRAPH_NODE_TYPE_HOST;
  parameters.host = {say_first, text};
  cuGraphAddNode(&node, nullptr, nullptr, nullptr, 0, &parameters);
  run(node);
  CUDA_HOST_NODE_PARAMS read{};
  cuGraphHostNodeGetParams(node, &read);
  std::printf("%d %d %d\n", parameters.host.fn == say_first, read.fn == say_first,
              read.userData == text);
  static const CUDA_HOST_NODE_PARAMS kReadOnly{say_second, text};
  cuGraphHostNodeSetParams(node, &kReadOnly);
  run(node);

  // These bytes lie where a host node has its function.
  parameters = {};
  parameters.type = CU_GRAPH_NODE_TYPE_MEM_ALLOC;
  parameters.alloc.poolProps.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;
  parameters.alloc.bytesize = 100;
  cuGraphAddNode(&node, nullptr, nullptr, nullptr, 0, &parameters);
  std::printf("%llu\n", parameters.alloc.dptr);
}

/// Writes what reached the driver to the file "loaded".
void load(const char* path) {
  std::ifstream file(path, std::ios::binary);
  const std::string image{std::istreambuf_iterator<char>(file), {}};
  CUmodule module = nullptr;
  cuModuleLoadData(&module, image.c_str());
  const char* const loaded = reinterpret_cast<const char*>(module);
  std::printf("%s\n", loaded == image.c_str() ? "as given" : "copied");
  cuModuleLoad(&module, path);
  std::rename("loaded", (path + std::string(".loaded")).c_str());
}

}  // namespace

int main(int count, char** words) {
  const std::string what = words[1];
  if (what == "same") {
    print_entry_points();
    print_graphs();
    for (int i = 0; i < kStreams; ++i) cuLaunchHostFunc(nullptr, wait_for_the_others, nullptr);
    cuCtxSynchronize();
    std::printf("%d\n", arrived.load());
  } else if (what == "print") {
    std::printf("before\n");
    cuStreamSynchronize(nullptr);
    std::printf("after\n");
  } else if (what == "exit") {
    cuLaunchHostFunc(nullptr, wait_for_the_others, nullptr);
    while (arrived == 0) std::this_thread::yield();
    return 7;
  } else if (what == "load") {
    for (int i = 2; i < count; ++i) load(words[i]);
  } else {
    find(cuCtxSynchronize, words[1])();
  }
}
