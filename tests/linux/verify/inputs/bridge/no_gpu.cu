// What CUDA answers when it sees no GPU. It must be the same as from g++'s build for Linux.
#include <cublasLt.h>
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <curand.h>

#include <cstdio>

#ifdef __CUDACC__
__managed__ int managed;
__device__ int on_device;

__global__ void kernel(long value) { printf("%ld %d %d\n", value, managed, on_device); }
#endif

int main() {
  int count = -1;
  const cudaError_t error = cudaGetDeviceCount(&count);
  std::printf("%s: %s\n", cudaGetErrorName(error), cudaGetErrorString(error));
  cudaGetLastError();
#ifdef __CUDACC__
  kernel<<<1, 1>>>(1);
#else
  cudaLaunchKernel(reinterpret_cast<void*>(&count), 1, 1, nullptr, 0, nullptr);
#endif
  std::printf("launch: %d\n", cudaGetLastError());
  const cudaChannelFormatDesc format =
      cudaCreateChannelDesc(1, 2, 3, 4, cudaChannelFormatKindFloat);
  std::printf("%d %d %d %d %d\n", format.x, format.y, format.z, format.w, format.f);
  void* function = nullptr;
  std::printf("entry point: %d\n",
              cudaGetDriverEntryPointByVersion("cuInit", &function, 13000, cudaEnableDefault));

  cublasHandle_t blas = nullptr;
  std::printf("cuBLAS: %s\n", cublasGetStatusName(cublasCreate(&blas)));
  std::printf("cuBLASLt: %s\n", cublasLtGetStatusName(CUBLAS_STATUS_NOT_SUPPORTED));

  // cuRAND computes on the host too.
  curandGenerator_t generator = nullptr;
  float numbers[2] = {};
  curandCreateGeneratorHost(&generator, CURAND_RNG_PSEUDO_XORWOW);
  curandSetPseudoRandomGeneratorSeed(generator, 1ULL << 40);
  const curandStatus_t status = curandGenerateNormal(generator, numbers, 2, 100.0F, 0.5F);
  std::printf("cuRAND: %d %.9g %.9g\n", status, numbers[0], numbers[1]);
}
