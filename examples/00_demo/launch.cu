// Launches the kernel of written_on_linux.cu, and compares its results with the host's.
#include <cmath>
#include <cstdio>

#include "written_on_linux.cu"  // NOLINT(bugprone-suspicious-include)

int main() {
  std::printf("In this program `long` has %zu bits.\n", 8 * sizeof(long));
  constexpr int count = 4;
  const float variances[count] = {0.25F, 1, 4, 100};
  float results[count] = {};

  float* on_gpu = nullptr;
  if (const cudaError_t status = cudaMalloc(&on_gpu, 2 * sizeof variances)) {
    std::printf("The kernel needs a GPU, and CUDA says: %s.\n", cudaGetErrorString(status));
    return 77;
  }
  cudaMemcpy(on_gpu, variances, sizeof variances, cudaMemcpyHostToDevice);
  inverse_deviation<<<1, count>>>(on_gpu, on_gpu + count);
  cudaMemcpy(results, on_gpu + count, sizeof results, cudaMemcpyDeviceToHost);
  cudaFree(on_gpu);
  if (const cudaError_t status = cudaGetLastError()) {
    std::printf("CUDA failed: %s.\n", cudaGetErrorString(status));
    return 1;
  }

  int wrong = 0;
  for (int i = 0; i < count; ++i) {
    const double expected = 1 / std::sqrt(variances[i] + 1e-5);
    std::printf("variance %6.2f: %.6f on the GPU, %.6f on the host\n", variances[i], results[i],
                expected);
    wrong += std::abs(results[i] - expected) < 1e-6 * expected ? 0 : 1;
  }
  return wrong == 0 ? 0 : 1;
}
