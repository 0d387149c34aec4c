// Each file in this folder includes the headers of one library. They are read for Windows and for
// Linux with no system headers, so this file has the little that they need from those.
#pragma once

#include <stddef.h>
#include <stdint.h>

// NOLINTBEGIN(bugprone-reserved-identifier): these are NVIDIA's names.

// The types are incomplete, so a function that takes one by value is refused.
struct FILE;
struct __half;
struct __nv_bfloat16;

// NOLINTEND(bugprone-reserved-identifier)

// cuComplex.h calls these.
float fabsf(float);
float sqrtf(float);
double fabs(double);
double sqrt(double);
