// A library with each kind of argument, and with each difference between Windows and Linux.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

struct Three {
  unsigned char bytes[3];
};
struct Pair {
  float x, y;
};
struct alignas(16) WidePair {
  double x, y;
};
struct Mixed {
  int whole;
  double real;
};
struct Dimensions {
  unsigned x, y, z;
};
struct Large {
  char text[65];
};
enum Colour { kRed, kGreen = 1000 };

// The bridge converts a struct of this name.
struct cudaPointerAttributes {
  union {
    int type;
    long unused;
  };
  long reserved[3];
  void* pointer;
};

struct WithLong {
  long value;
};
struct PointsToLong {
  PointsToLong* next;
  WithLong* values;
};
struct Bits {
  char first : 1;
  int second : 1;
  char rest[7];
};
#ifdef _WIN32
enum System { kSystem = 1 };
#else
enum System { kSystem = 2 };
#endif
struct Handlers {
  void (*handler)(void*);
};

extern "C" {
const char* mockIntegers(signed char, unsigned short, bool, int, int64_t, size_t, Colour, unsigned,
                         short);
const char* mockReals(float, int, double, float, double, float, double, float, double, float, int);
const char* mockStructs(Three, Pair, WidePair, Mixed, Dimensions, Large, Dimensions, WidePair);
float mockFloat(float);
double mockDouble(double);
Pair mockPair(Pair);
WidePair mockWidePair(WidePair);
Mixed mockMixed(Mixed);
Large mockLarge(int);
char mockChar(char);
int mockAttributes(cudaPointerAttributes* attributes);
size_t mockCallBack(size_t (*callback)(int, const char*, void*, int64_t, Colour), void* data);
void mockSetLogger(void (*logger)(const char*));
void mockGetLogger(void (**logger)(const char*));
const char* mockReadFile(const char* path);
const char* mockVariable(const char* name);
int mockUseStack(int megabytes);
int mockHasExtendedPrecision();
void mockWrite(int* place);
void mockAbort();
int mockLock(volatile bool* is_held_for_ever);
void mockCrashOwnThread();

void mockLong(long);
long mockLongResult();
void mockLongs(PointsToLong*);
void mockWideText(const wchar_t*);
void mockLongDouble(long double);
void mockBits(Bits*);
void mockSystem(System);
void mockFile(FILE*);
void mockVariadic(int, ...);
void mockHandlers(Handlers*);
void mockRealCallback(void (*)(double));
void mockMissing();
}
