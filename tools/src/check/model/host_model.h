// What nvcc's own headers declare for the host, and clang's wrappers of them only for the device.
#ifdef __clang__
#pragma clang system_header
#endif

#define CUPORT_FOR_HOST(Result, A, B) \
  Result min(A, B);                   \
  Result max(A, B);
#define CUPORT_FOR_HOST_MIXED(Result, Other) \
  CUPORT_FOR_HOST(Result, Result, Result)    \
  CUPORT_FOR_HOST(Result, Result, Other)     \
  CUPORT_FOR_HOST(Result, Other, Result)     \
  CUPORT_FOR_HOST(Other, Other, Other)

CUPORT_FOR_HOST_MIXED(unsigned, int)
CUPORT_FOR_HOST_MIXED(unsigned long, long)
CUPORT_FOR_HOST_MIXED(unsigned long long, long long)
CUPORT_FOR_HOST_MIXED(double, float)
