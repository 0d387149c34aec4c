// The runtime API on a GPU. What it prints must be the same on both systems.
#include <cuda.h>
#include <cudaTypedefs.h>

#include <atomic>
#include <fstream>
#include <thread>
#include <vector>

#include "check.hpp"

__managed__ int total = 5;
__constant__ int step;

__global__ void add(int amount) { atomicAdd(&total, amount * step); }

__global__ void count_down(cudaGraphConditionalHandle handle) {
  cudaGraphSetConditional(handle, --total > 0);
}

static void say_first(void* text) { std::printf("first %s\n", static_cast<char*>(text)); }
static void say_second(void* text) { std::printf("second %s\n", static_cast<char*>(text)); }
static char label[] = "label";

static void variables_and_threads() {
  const int two = 2;
  CHECK(cudaMemcpyToSymbol(step, &two, sizeof two));
  std::vector<std::thread> threads;
  for (int i = 1; i <= 4; ++i) {
    threads.emplace_back([i] {
      add<<<dim3(2, 1, 3), dim3(1, 5)>>>(i);
      CHECK(cudaStreamSynchronize(nullptr));
    });
  }
  for (std::thread& each : threads) each.join();
  std::printf("total %d\n", total);
}

static void structs() {
  cudaPitchedPtr volume{};
  const cudaExtent extent = make_cudaExtent(8, 3, 2);
  CHECK(cudaMalloc3D(&volume, extent));
  CHECK(cudaMemset3D(volume, 7, extent));
  char last = 0;
  CHECK(cudaMemcpy(&last, static_cast<char*>(volume.ptr) + 5 * volume.pitch + 7, 1,
                   cudaMemcpyDeviceToHost));
  struct {
    cudaPointerAttributes attributes;
    char after[32];
  } guarded = {{}, "untouched"};
  CHECK(cudaPointerGetAttributes(&guarded.attributes, volume.ptr));
  cudaDeviceProp properties{};
  CHECK(cudaGetDeviceProperties(&properties, 0));
  std::printf("%d %d %d %s %s %d\n", last, guarded.attributes.type,
              guarded.attributes.devicePointer == volume.ptr, guarded.after, properties.name,
              properties.multiProcessorCount);
  CHECK(cudaFree(volume.ptr));
}

static void callbacks() {
  cudaStream_t stream = nullptr;
  CHECK(cudaStreamCreate(&stream));
  CHECK(cudaLaunchHostFunc(stream, say_first, label));
  const auto callback = [](cudaStream_t given, cudaError_t error, void* expected) {
    std::printf("callback %d %d\n", given == expected, error);
  };
  CHECK(cudaStreamAddCallback(stream, callback, stream, 0));
  CHECK(cudaStreamSynchronize(stream));

  static std::atomic<bool> is_destroyed{false};
  cudaUserObject_t object = nullptr;
  const auto destroy = [](void* flag) { *static_cast<std::atomic<bool>*>(flag) = true; };
  CHECK(cudaUserObjectCreate(&object, &is_destroyed, +destroy, 1, cudaUserObjectNoDestructorSync));
  CHECK(cudaUserObjectRelease(object));
  while (!is_destroyed) std::this_thread::yield();
}

static void launch(cudaGraphExec_t graph) {
  CHECK(cudaGraphLaunch(graph, nullptr));
  CHECK(cudaDeviceSynchronize());
}

static void host_nodes() {
  cudaGraph_t graph = nullptr;
  cudaGraphNode_t first = nullptr, second = nullptr;
  cudaHostNodeParams host{say_first, label};
  CHECK(cudaGraphCreate(&graph, 0));
  CHECK(cudaGraphAddHostNode(&first, graph, nullptr, 0, &host));
  cudaGraphNodeParams general{};
  general.type = cudaGraphNodeTypeHost;
  general.host = {say_second, label};
  CHECK(cudaGraphAddNode(&second, graph, &first, nullptr, 1, &general));
  cudaGraphExec_t runnable = nullptr;
  CHECK(cudaGraphInstantiate(&runnable, graph));
  launch(runnable);
  CHECK(cudaGraphHostNodeGetParams(second, &host));
  std::printf("read back %d %d\n", host.fn == say_second, host.userData == label);
  CHECK(cudaGraphExecHostNodeSetParams(runnable, first, &host));
  general.host.fn = say_first;
  CHECK(cudaGraphExecNodeSetParams(runnable, second, &general));
  launch(runnable);
  CHECK(cudaGraphDebugDotPrint(graph, "graph.dot", 0));
  std::printf("drawn %c\n", std::ifstream("graph.dot").get());
}

static void conditional_node() {
  cudaGraph_t graph = nullptr;
  cudaGraphNode_t node = nullptr;
  CHECK(cudaGraphCreate(&graph, 0));
  cudaGraphNodeParams loop{};
  loop.type = cudaGraphNodeTypeConditional;
  loop.conditional.type = cudaGraphCondTypeWhile;
  loop.conditional.size = 1;
  CHECK(cudaGraphConditionalHandleCreate(&loop.conditional.handle, graph, 1,
                                         cudaGraphCondAssignDefault));
  CHECK(cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &loop));
  void* arguments[] = {&loop.conditional.handle};
  cudaKernelNodeParams kernel{reinterpret_cast<void*>(count_down), 1, 1, 0, arguments, nullptr};
  CHECK(cudaGraphAddKernelNode(&node, loop.conditional.phGraph_out[0], nullptr, 0, &kernel));
  CHECK(cudaGraphKernelNodeGetParams(node, &kernel));
  cudaGraphExec_t runnable = nullptr;
  CHECK(cudaGraphInstantiate(&runnable, graph));
  launch(runnable);
  std::printf("counted to %d, %d\n", total, kernel.func == reinterpret_cast<void*>(count_down));
}

template <class Function>
static Function entry_point(const char* name, unsigned version) {
  void* found = nullptr;
  CHECK(cudaGetDriverEntryPointByVersion(name, &found, version, cudaEnableDefault));
  return reinterpret_cast<Function>(found);
}

static void driver() {
  CUdeviceptr memory = 0;
  CHECK(entry_point<PFN_cuMemAlloc_v3020>("cuMemAlloc", 13000)(&memory, 4));
  CHECK(entry_point<PFN_cuMemsetD32_v3020>("cuMemsetD32", 13000)(memory, 42, 1));
  int value = 0;
  CHECK(cuMemcpyDtoH(&value, memory, sizeof value));
  CHECK(entry_point<PFN_cuLaunchHostFunc_v10000>("cuLaunchHostFunc", 13000)(nullptr, say_second,
                                                                            label));
  // This version has no parameter, and the next has one.
  CHECK(entry_point<PFN_cuCtxSynchronize_v2000>("cuCtxSynchronize", 12000)());
  std::printf("%d %d\n", value, entry_point<void*>("cuNothing", 13000) == nullptr);

  cudaFunction_t function = nullptr;
  CHECK(cudaGetFuncBySymbol(&function, reinterpret_cast<void*>(add)));
  int grid = 0, block = 0;
  const auto shared_bytes = [](int threads) { return static_cast<size_t>(threads) * 200; };
  CHECK(cuOccupancyMaxPotentialBlockSize(&grid, &block, function, shared_bytes, 0, 0));
  std::printf("occupancy %d %d\n", grid, block);
}

int main() {
  variables_and_threads();
  structs();
  callbacks();
  host_nodes();
  conditional_node();
  driver();
}
