// Prints, in microseconds, the median cost of a launch alone and of a launch that is waited for.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

__global__ void store(int* place, int value) { *place = value; }

void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
  std::exit(2);
}

template <class Step>
double median_microseconds(Step step) {
  // A batch fits in the GPU's queue, so that its time is the host's alone.
  constexpr int kBatch = 200;
  constexpr int kBatches = 201;
  std::vector<double> times;
  for (int batch = 0; batch < kBatches; ++batch) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < kBatch; ++i) step(i);
    const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
    times.push_back(time.count() / kBatch);
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
  }
  std::sort(times.begin(), times.end());
  return times[kBatches / 2];
}

}  // namespace

int main() {
  int* place = nullptr;
  check(cudaMalloc(&place, sizeof *place));
  const auto launch = [&](int value) { store<<<1, 1>>>(place, value); };
  const double alone = median_microseconds(launch);
  const double waited_for = median_microseconds([&](int value) {
    launch(value);
    check(cudaDeviceSynchronize());
  });
  std::printf("%.4f %.4f\n", alone, waited_for);
}
