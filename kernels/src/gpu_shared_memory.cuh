// Asks the driver for more shared memory than a block gets by default.
#pragma once

#include <cuport/detail/gpu_sizes.hpp>
#include <cuport/detail/runtime/gpu.hpp>

#include <cuda_runtime.h>

namespace cuport::detail {

/// Lets `kernel` be launched with `bytes` of dynamic shared memory, beside up to `static_bytes`
/// of its own, on a GPU that gives a block at most `block_limit`.
template <class Kernel>
void allow_shared_bytes(Kernel kernel, int bytes, int block_limit, int static_bytes = 0) {
  if (bytes + static_bytes <= shared_bytes_unasked) return;
  // Always the device's most, so that calls from several threads cannot lower each other's.
  CUPORT_DETAIL_CHECK(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                           block_limit - static_bytes));
}

}  // namespace cuport::detail
