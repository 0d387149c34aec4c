// It builds with CUDA 12, and after `cuport check --fix` with CUDA 13 too.
#include <cub/block/block_reduce.cuh>

__global__ void summarise(float* out) {
  using Reduce = cub::BlockReduce<float, 64>;
  __shared__ Reduce::TempStorage storage;
  const float total = Reduce(storage).Reduce(out[threadIdx.x], cub::Sum());
  cub::CTA_SYNC();
  if (threadIdx.x == 0) *out = total;
}

int main() { return cudaThreadSynchronize() == cudaSuccess ? 0 : 1; }
