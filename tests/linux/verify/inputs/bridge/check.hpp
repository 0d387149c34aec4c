#pragma once

#include <cstdio>
#include <cstdlib>

/// Every CUDA library's success is 0.
#define CHECK(call)                                                  \
  do {                                                               \
    if (const int status = (call)) {                                 \
      std::printf("line %d: %s gave %d\n", __LINE__, #call, status); \
      std::exit(1);                                                  \
    }                                                                \
  } while (false)
