// NVIDIA's libraries on a GPU. What it prints must be the same on both systems.
#include <cublasLt.h>
#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>
#include <cusolverDn.h>
#include <cusparse.h>

#include <algorithm>
#include <initializer_list>

#include "check.hpp"

template <class T>
static T* shared(std::initializer_list<T> values) {
  T* memory = nullptr;
  CHECK(cudaMallocManaged(&memory, values.size() * sizeof(T)));
  std::copy(values.begin(), values.end(), memory);
  return memory;
}

static void* workspace(size_t bytes) {
  void* memory = nullptr;
  CHECK(cudaMalloc(&memory, bytes + 1));
  return memory;
}

static void print(const char* name, const float* values) {
  CHECK(cudaDeviceSynchronize());
  std::printf("%s %.9g %.9g %.9g %.9g\n", name, values[0], values[1], values[2], values[3]);
}

static const float kAlpha = 0.3F, kBeta = 0;

static void blas() {
  const float* const a = shared({1.F, 2.F, 3.F, 4.F});
  float* const product = shared({0.F, 0.F, 0.F, 0.F});
  cublasHandle_t handle = nullptr;
  CHECK(cublasCreate(&handle));
  CHECK(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_T, 2, 2, 2, &kAlpha, a, 2, a, 2, &kBeta, product,
                    2));
  print("cuBLAS", product);
  CHECK(cublasDestroy(handle));

  cublasLtHandle_t light = nullptr;
  cublasLtMatmulDesc_t operation = nullptr;
  cublasLtMatrixLayout_t layout = nullptr;
  CHECK(cublasLtCreate(&light));
  CHECK(cublasLtMatmulDescCreate(&operation, CUBLAS_COMPUTE_32F, CUDA_R_32F));
  CHECK(cublasLtMatrixLayoutCreate(&layout, CUDA_R_32F, 2, 2, 2));
  CHECK(cublasLtMatmul(light, operation, &kAlpha, a, layout, a, layout, &kBeta, product, layout,
                       product, layout, nullptr, nullptr, 0, nullptr));
  print("cuBLASLt", product);
}

static void fft() {
  cufftComplex* const signal = shared<cufftComplex>({{1, 2}, {3, 5}, {7, 11}});
  cufftHandle plan = 0;
  CHECK(cufftPlan1d(&plan, 3, CUFFT_C2C, 1));
  CHECK(cufftExecC2C(plan, signal, signal, CUFFT_FORWARD));
  print("cuFFT", &signal[1].x);
}

static void random_numbers() {
  float* const numbers = shared({0.F, 0.F, 0.F, 0.F});
  curandGenerator_t generator = nullptr;
  CHECK(curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_PHILOX4_32_10));
  CHECK(curandSetPseudoRandomGeneratorSeed(generator, 1ULL << 40));
  CHECK(curandGenerateNormal(generator, numbers, 4, 10.F, 0.5F));
  print("cuRAND", numbers);
}

static void solver() {
  float* const matrix = shared({4.F, 1.F, 1.F, 3.F});
  cusolverDnHandle_t handle = nullptr;
  int size = 0;
  CHECK(cusolverDnCreate(&handle));
  CHECK(cusolverDnSpotrf_bufferSize(handle, CUBLAS_FILL_MODE_LOWER, 2, matrix, 2, &size));
  CHECK(cusolverDnSpotrf(handle, CUBLAS_FILL_MODE_LOWER, 2, matrix, 2,
                         static_cast<float*>(workspace(size * sizeof(float))), size, shared({0})));
  print("cuSOLVER", matrix);
}

static void sparse() {
  float* const result = shared({0.F, 0.F, 0.F, 0.F});
  cusparseHandle_t handle = nullptr;
  cusparseSpMatDescr_t matrix = nullptr;
  cusparseDnVecDescr_t x = nullptr, y = nullptr;
  CHECK(cusparseCreate(&handle));
  CHECK(cusparseCreateCsr(&matrix, 4, 2, 3, shared({0, 1, 1, 2, 3}), shared({1, 0, 1}),
                          shared({2.F, 3.F, 5.F}), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                          CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
  CHECK(cusparseCreateDnVec(&x, 2, shared({7.F, 11.F}), CUDA_R_32F));
  CHECK(cusparseCreateDnVec(&y, 4, result, CUDA_R_32F));
  size_t bytes = 0;
  CHECK(cusparseSpMV_bufferSize(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &kAlpha, matrix, x,
                                &kBeta, y, CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT, &bytes));
  CHECK(cusparseSpMV(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &kAlpha, matrix, x, &kBeta, y,
                     CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT, workspace(bytes)));
  print("cuSPARSE", result);
}

int main() {
  blas();
  fft();
  random_numbers();
  solver();
  sparse();
}
