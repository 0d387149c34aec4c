// NOLINTBEGIN(bugprone-reserved-identifier): these are NVIDIA's names.

// This declares the functions for the per-thread stream beside the others.
#define __CUDA_API_VERSION_INTERNAL
#include <cuda_runtime_api.h>

// These are what the code that nvcc generates calls. The second macro keeps the device's library
// out.
#define __CUDA_INTERNAL_COMPILATION__
#define __COMMON_FUNCTIONS_H__
#define __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__
#include <crt/host_runtime.h>

extern "C" {
// crt/device_functions.h has these among code that only nvcc can read.
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, cudaStream_t stream);
cudaError_t __cudaGetKernel(cudaKernel_t* kernel, const void* function);
cudaError_t __cudaLaunchKernel(cudaKernel_t kernel, dim3 grid, dim3 block, void** arguments,
                               size_t shared, cudaStream_t stream);
cudaError_t __cudaLaunchKernel_ptsz(cudaKernel_t kernel, dim3 grid, dim3 block, void** arguments,
                                    size_t shared, cudaStream_t stream);

// Their header is in a wheel of its own.
cudaError_t cudaProfilerStart();
cudaError_t cudaProfilerStop();
}

// NOLINTEND(bugprone-reserved-identifier)
