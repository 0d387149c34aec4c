// A libcuda.so.1 that needs no GPU. It has a few functions, which use threads and print as the
// real ones do.
#define __CUDA_API_VERSION_INTERNAL
#include <cuda.h>
#include <dlfcn.h>

#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <string>
#include <thread>
#include <vector>

struct CUgraphNode_st {
  CUgraphNodeParams parameters;
};

namespace {

// As the real driver does, it waits at exit for the host functions that are under way.
struct Threads : std::vector<std::thread> {
  ~Threads() { join(); }
  void join() {
    for (std::thread& each : *this) each.join();
    clear();
  }
} threads;

void print(FILE* file, const char* format, ...) {
  std::va_list arguments;
  va_start(arguments, format);
  std::vfprintf(file, format, arguments);
  va_end(arguments);
}

}  // namespace

extern "C" {

CUresult cuFromTheFuture() { return CUDA_SUCCESS; }

CUresult cuGetProcAddress_v2(const char* symbol, void** pfn, int version, cuuint64_t flags,
                             CUdriverProcAddressQueryResult* status) {
  if (symbol == nullptr) return CUDA_ERROR_INVALID_VALUE;
  std::string name = symbol;
  if (name == "cuGetProcAddress" && version >= 12000) name += "_v2";
  if (flags == CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM) name += "_ptsz";
  *pfn = dlsym(dlopen("libcuda.so.1", RTLD_NOW), name.c_str());
  *status = *pfn != nullptr ? CU_GET_PROC_ADDRESS_SUCCESS : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
  return CUDA_SUCCESS;
}

CUresult cuLaunchHostFunc(CUstream, CUhostFn function, void* data) {
  threads.emplace_back(function, data);
  return CUDA_SUCCESS;
}

CUresult cuStreamQuery(CUstream) { return CUDA_SUCCESS; }
CUresult cuStreamQuery_ptsz(CUstream) { return CUDA_ERROR_NOT_READY; }

CUresult cuCtxSynchronize() {
  threads.join();
  return CUDA_SUCCESS;
}

CUresult cuGraphAddNode_v2(CUgraphNode* node, CUgraph, const CUgraphNode*, const CUgraphEdgeData*,
                           size_t, CUgraphNodeParams* parameters) {
  if (parameters->type == CU_GRAPH_NODE_TYPE_MEM_ALLOC) {
    parameters->alloc.dptr = parameters->alloc.poolProps.allocType + parameters->alloc.bytesize;
  }
  *node = new CUgraphNode_st{*parameters};
  return CUDA_SUCCESS;
}

CUresult cuGraphHostNodeGetParams(CUgraphNode node, CUDA_HOST_NODE_PARAMS* parameters) {
  *parameters = {node->parameters.host.fn, node->parameters.host.userData};
  return CUDA_SUCCESS;
}

CUresult cuGraphHostNodeSetParams(CUgraphNode node, const CUDA_HOST_NODE_PARAMS* parameters) {
  node->parameters.host = {parameters->fn, parameters->userData};
  return CUDA_SUCCESS;
}

// A graph is its one host node.
CUresult cuGraphLaunch(CUgraphExec graph, CUstream stream) {
  const auto& host = reinterpret_cast<CUgraphNode>(graph)->parameters.host;
  return cuLaunchHostFunc(stream, host.fn, host.userData);
}

// The module is the image that reached the driver.
CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  *module = static_cast<CUmodule>(const_cast<void*>(image));
  return CUDA_SUCCESS;
}

CUresult cuModuleLoad(CUmodule*, const char* path) {
  std::ofstream("loaded") << std::ifstream(path).rdbuf();
  return CUDA_SUCCESS;
}

// It prints what a kernel would have: on the calling thread, and an assertion on its own thread.
CUresult cuStreamSynchronize(CUstream) {
  print(stdout, "kernel %#d", -1);
  print(stdout, " %*.*f", 6, 2, 2.5);
  print(stdout, " %p", reinterpret_cast<void*>(0xab));
  print(stdout, " %lu", UINT64_MAX);
  print(stdout, "%s", " 100%\n");
  std::fflush(stdout);
  std::thread([] { print(stderr, "Assertion `%S` failed.\n", u"x == 3"); }).join();
  return CUDA_SUCCESS;
}
}
