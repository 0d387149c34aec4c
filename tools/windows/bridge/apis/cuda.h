// This declares every version of each function, also those for the per-thread stream.
#define __CUDA_API_VERSION_INTERNAL  // NOLINT(bugprone-reserved-identifier)
#include <cuda.h>

// Their header is in a wheel of its own.
extern "C" {
CUresult cuProfilerStart();
CUresult cuProfilerStop();
}
