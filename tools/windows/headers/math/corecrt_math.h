// Stand-in: C's math functions, and the C++ classification that Microsoft keeps in its C runtime.
#pragma once

#include <corecrt.h>

typedef float float_t;
typedef double double_t;

// The Windows SDK that comes with Visual Studio 17.10 and later has the first spelling.
#if _MSC_VER >= 1940 && !defined(_UCRT_LEGACY_INFINITY)
#define INFINITY ((float)(1e+300))
#else
#define INFINITY ((float)(1e+300 * 1e+300))
#endif
// For cl.exe the product is a negative NaN, and so Microsoft's NAN is positive. For clang it is
// not.
#ifdef __CUDA_ARCH__
#define NAN (-(float)((float)(1e+300 * 1e+300) * 0.0F))
#else
#define NAN (__builtin_nanf(""))
#endif
#define HUGE_VAL ((double)INFINITY)
#define HUGE_VALF ((float)INFINITY)
#define HUGE_VALL ((long double)INFINITY)

// None of these has glibc's value.
#define FP_INFINITE 1
#define FP_NAN 2
#define FP_NORMAL (-1)
#define FP_SUBNORMAL (-2)
#define FP_ZERO 0
#define FP_ILOGB0 (-2147483647 - 1)
#define FP_ILOGBNAN 2147483647

// What _dpcomp returns; 0 is for unordered.
#define _FP_LT 1
#define _FP_EQ 2
#define _FP_GT 4

// System V's kinds of error. glibc has dropped them, so code for Linux uses these names for itself.
#define DOMAIN 1
#define SING 2
#define OVERFLOW 3
#define UNDERFLOW 4
#define TLOSS 5
#define PLOSS 6

#define MATH_ERRNO 1
#define MATH_ERREXCEPT 2
#define math_errhandling (MATH_ERRNO | MATH_ERREXCEPT)

// CUDA declares these functions again, so each must be imported, inline or neither, as it expects.

// What C99 added is imported for every real type.
#define _MODEL_C99(Real, suffix)                                                                   \
  _ACRTIMP Real acosh##suffix(Real), asinh##suffix(Real), atanh##suffix(Real), cbrt##suffix(Real), \
      erf##suffix(Real), erfc##suffix(Real), exp2##suffix(Real), expm1##suffix(Real),              \
      lgamma##suffix(Real), log1p##suffix(Real), log2##suffix(Real), logb##suffix(Real),           \
      nearbyint##suffix(Real), rint##suffix(Real), round##suffix(Real), tgamma##suffix(Real),      \
      trunc##suffix(Real), copysign##suffix(Real, Real), fdim##suffix(Real, Real),                 \
      fmax##suffix(Real, Real), fmin##suffix(Real, Real), nextafter##suffix(Real, Real),           \
      remainder##suffix(Real, Real), fma##suffix(Real, Real, Real), nan##suffix(const char*),      \
      nexttoward##suffix(Real, long double), remquo##suffix(Real, Real, int*),                     \
      scalbn##suffix(Real, int), scalbln##suffix(Real, long);                                      \
  _ACRTIMP int ilogb##suffix(Real), _##suffix##dsign(Real), _##suffix##dpcomp(Real, Real);         \
  _ACRTIMP long lrint##suffix(Real), lround##suffix(Real);                                         \
  _ACRTIMP long long llrint##suffix(Real), llround##suffix(Real);                                  \
  _ACRTIMP short _##suffix##dtest(Real*), _##suffix##dclass(Real);

// C89's functions have inline forms for long double, which is double.
#define _MODEL_INLINE(Real, name, callee, parameters, arguments) \
  __inline Real name parameters { return (Real)callee arguments; }
#define _MODEL_C89_UNARY(storage, name) \
  storage double name(double);          \
  _ACRTIMP float name##f(float);        \
  _MODEL_INLINE(long double, name##l, name, (long double x), ((double)x))
#define _MODEL_C89_BINARY(name)         \
  double name(double, double);          \
  _ACRTIMP float name##f(float, float); \
  _MODEL_INLINE(long double, name##l, name, (long double x, long double y), ((double)x, (double)y))
// These have inline forms for float too.
#define _MODEL_THROUGH_DOUBLE(Real, suffix)                                   \
  _MODEL_INLINE(Real, fabs##suffix, fabs, (Real x), ((double)x))              \
  _MODEL_INLINE(Real, frexp##suffix, frexp, (Real x, int* n), ((double)x, n)) \
  _MODEL_INLINE(Real, ldexp##suffix, ldexp, (Real x, int n), ((double)x, n))

// clang-format off
_CRT_BEGIN_C_HEADER
_MODEL_C99(float, f) _MODEL_C99(double, ) _MODEL_C99(long double, l)
_MODEL_C89_UNARY(, acos) _MODEL_C89_UNARY(, asin) _MODEL_C89_UNARY(, atan) _MODEL_C89_UNARY(, cos)
_MODEL_C89_UNARY(, cosh) _MODEL_C89_UNARY(, exp) _MODEL_C89_UNARY(, log) _MODEL_C89_UNARY(, log10)
_MODEL_C89_UNARY(, sin) _MODEL_C89_UNARY(, sinh) _MODEL_C89_UNARY(, sqrt) _MODEL_C89_UNARY(, tan)
_MODEL_C89_UNARY(, tanh) _MODEL_C89_UNARY(_ACRTIMP, ceil) _MODEL_C89_UNARY(_ACRTIMP, floor)
_MODEL_C89_BINARY(atan2) _MODEL_C89_BINARY(fmod) _MODEL_C89_BINARY(pow)

int abs(int);
long labs(long);
long long llabs(long long);
double fabs(double);
_ACRTIMP double frexp(double, int*), ldexp(double, int), modf(double, double*),
    hypot(double, double), _hypot(double, double), _j0(double), _j1(double), _jn(int, double),
    _y0(double), _y1(double), _yn(int, double), j0(double), j1(double), jn(int, double), y0(double),
    y1(double), yn(int, double);
_ACRTIMP float modff(float, float*), _hypotf(float, float), _copysignf(float, float),
    _chgsignf(float), _logbf(float), _nextafterf(float, float);
_ACRTIMP int _finitef(float), _isnanf(float), _fpclassf(float);
_ACRTIMP double _copysign(double, double), _chgsign(double);

_MODEL_THROUGH_DOUBLE(float, f) _MODEL_THROUGH_DOUBLE(long double, l)
_MODEL_INLINE(float, hypotf, _hypotf, (float x, float y), (x, y))
_MODEL_INLINE(long double, hypotl, _hypot, (long double x, long double y), ((double)x, (double)y))
_MODEL_INLINE(long double, modfl, modf, (long double x, long double* n), ((double)x, (double*)n))
_CRT_END_C_HEADER
// clang-format on

#ifdef __cplusplus
    extern "C++" {
// Everything below ends in a call to the runtime's DLL, so none of it runs on a GPU.
#define _MODEL_CLASSIFY(Real, prefix)                                      \
  inline int fpclassify(Real x) throw() { return _##prefix##dtest(&x); }   \
  inline bool signbit(Real x) throw() { return _##prefix##dsign(x) != 0; } \
  inline int _fpcomp(Real x, Real y) throw() { return _##prefix##dpcomp(x, y); }
  _MODEL_CLASSIFY(float, f)
  _MODEL_CLASSIFY(double, )
  _MODEL_CLASSIFY(long double, l)

  // Whatever is not a real type is compared as a double.
  template <class _Tp>
  double _Compared_as(const _Tp&);
  float _Compared_as(const float&);
  long double _Compared_as(const long double&);

  template <class _Ta, class _Tb>
  inline int _fpcomp(_Ta x, _Tb y) throw() {
    using Real = decltype(_Compared_as(x) + _Compared_as(y));
    return _fpcomp(static_cast<Real>(x), static_cast<Real>(y));
  }

// These templates are unconstrained: they take class types as they are, and an integer makes
// the fpclassify inside them ambiguous.
#define _MODEL_PREDICATE(name, test) \
  template <class _Tp>               \
  inline bool name(_Tp x) throw() {  \
    return fpclassify(x) test;       \
  }
  _MODEL_PREDICATE(isfinite, <= FP_ZERO)
  _MODEL_PREDICATE(isinf, == FP_INFINITE)
  _MODEL_PREDICATE(isnan, == FP_NAN)
  _MODEL_PREDICATE(isnormal, == FP_NORMAL)

#define _MODEL_COMPARISON(name, test)      \
  template <class _Ta, class _Tb>          \
  inline bool name(_Ta x, _Tb y) throw() { \
    const int order = _fpcomp(x, y);       \
    return test;                           \
  }
  _MODEL_COMPARISON(isgreater, order == _FP_GT)
  _MODEL_COMPARISON(isgreaterequal, order == _FP_GT || order == _FP_EQ)
  _MODEL_COMPARISON(isless, order == _FP_LT)
  _MODEL_COMPARISON(islessequal, order == _FP_LT || order == _FP_EQ)
  _MODEL_COMPARISON(islessgreater, order == _FP_LT || order == _FP_GT)
  _MODEL_COMPARISON(isunordered, order == 0)
}
#else
#define fpclassify(x) (sizeof(x) == sizeof(float) ? _fdclass((float)(x)) : _dclass((double)(x)))
#define signbit(x) (_dsign((double)(x)) != 0)
#define isfinite(x) (fpclassify(x) <= FP_ZERO)
#define isinf(x) (fpclassify(x) == FP_INFINITE)
#define isnan(x) (fpclassify(x) == FP_NAN)
#define isnormal(x) (fpclassify(x) == FP_NORMAL)
#define _MODEL_IS_ORDERED(x, y, orders) ((_dpcomp((double)(x), (double)(y)) & (orders)) != 0)
#define isgreater(x, y) _MODEL_IS_ORDERED(x, y, _FP_GT)
#define isgreaterequal(x, y) _MODEL_IS_ORDERED(x, y, _FP_GT | _FP_EQ)
#define isless(x, y) _MODEL_IS_ORDERED(x, y, _FP_LT)
#define islessequal(x, y) _MODEL_IS_ORDERED(x, y, _FP_LT | _FP_EQ)
#define islessgreater(x, y) _MODEL_IS_ORDERED(x, y, _FP_LT | _FP_GT)
#define isunordered(x, y) (!_MODEL_IS_ORDERED(x, y, _FP_LT | _FP_EQ | _FP_GT))
#endif
