// Stand-in. Microsoft declares every overload in the global namespace and names them in `std`
// afterwards, so what CUDA adds later is missing from `std`. The templates' signatures must stay
// equivalent to the real ones: CUDA redeclares one, and the drop-in the rest.
#pragma once

#include <cstdlib>
#include <type_traits>

#include "cuport_integer_types.h"
#include "cuport_math_signatures.h"

// Versions 19.28 and 19.51 round with the CPU's intrinsics under nvcc too.
#if _MSC_VER == 1928 || _MSC_VER >= 1951
#include <intrin0.h>
#define _MODEL_INTRINSIC(name) __##name
#else
#define _MODEL_INTRINSIC(name) name
#endif

// Overloads for float and long double.

#define _MODEL_REAL_UNARY(name, Real, suffix) \
  inline Real name(Real x) noexcept { return ::name##suffix(x); }
#define _MODEL_REAL_BINARY(name, Real, suffix) \
  inline Real name(Real x, Real y) noexcept { return ::name##suffix(x, y); }
#define _MODEL_REAL_TO_INTEGER(name, Result, Real, suffix) \
  inline Result name(Real x) noexcept { return ::name##suffix(x); }
#define _MODEL_REAL_FIXED_SECOND(name, Second, Real, suffix) \
  inline Real name(Real x, Second y) noexcept { return ::name##suffix(x, y); }
#define _MODEL_FLOAT_ROUNDING(name, ...) \
  inline float name(float x) noexcept { return ::_MODEL_INTRINSIC(name##f)(x); }

#define _MODEL_REAL_OVERLOADS(Real, suffix)                                           \
  _MODEL_UNARY(_MODEL_REAL_UNARY, Real, suffix)                                       \
  _MODEL_BINARY(_MODEL_REAL_BINARY, Real, suffix)                                     \
  _MODEL_TO_INTEGER(_MODEL_REAL_TO_INTEGER, Real, suffix)                             \
  _MODEL_FIXED_SECOND(_MODEL_REAL_FIXED_SECOND, Real, suffix)                         \
  _MODEL_REAL_FIXED_SECOND(modf, Real*, Real, suffix)                                 \
  inline Real fma(Real x, Real y, Real z) noexcept { return ::fma##suffix(x, y, z); } \
  inline Real remquo(Real x, Real y, int* bits) noexcept { return ::remquo##suffix(x, y, bits); }

_MODEL_REAL_OVERLOADS(float, f)
_MODEL_ROUNDING(_MODEL_FLOAT_ROUNDING, )
inline float copysign(float x, float y) noexcept { return ::_MODEL_INTRINSIC(copysignf)(x, y); }

_MODEL_REAL_OVERLOADS(long double, l)
_MODEL_ROUNDING(_MODEL_REAL_UNARY, long double, l)
_MODEL_REAL_BINARY(copysign, long double, l)

#if _MSC_VER < 1928
inline float pow(float x, int n) noexcept { return ::powf(x, static_cast<float>(n)); }
inline double pow(double x, int n) noexcept { return ::pow(x, static_cast<double>(n)); }
inline long double pow(long double x, int n) noexcept { return ::powl(x, n); }
#endif

// Templates for integers, and for arguments of different types.

namespace std {
template <class _Ta, class _Tb>
using _Common_float_type_t =
    conditional_t<is_same_v<_Ta, long double> || is_same_v<_Tb, long double>, long double,
                  conditional_t<is_same_v<_Ta, float> && is_same_v<_Tb, float>, float, double>>;
}

#define _MODEL_FOR_INTEGER \
  template <class _Tp, ::std::enable_if_t<::std::is_integral_v<_Tp>, int> = 0>
#define _MODEL_FOR_MIXED                                                                         \
  template <class _Ta, class _Tb,                                                                \
            ::std::enable_if_t<::std::is_arithmetic_v<_Ta>&& ::std::is_arithmetic_v<_Tb>, int> = \
                0>

#define _MODEL_INTEGER_CALLS(name, Result, callee) \
  _MODEL_FOR_INTEGER Result name(_Tp x) noexcept { return ::callee(static_cast<double>(x)); }
#define _MODEL_INTEGER_UNARY(name, ...) _MODEL_INTEGER_CALLS(name, double, name)
#define _MODEL_INTEGER_ROUNDING(name, ...) \
  _MODEL_INTEGER_CALLS(name, double, _MODEL_INTRINSIC(name))
#define _MODEL_INTEGER_TO_INTEGER(name, Result, ...) _MODEL_INTEGER_CALLS(name, Result, name)
#define _MODEL_INTEGER_FIXED_SECOND(name, Second, ...)       \
  _MODEL_FOR_INTEGER double name(_Tp x, Second y) noexcept { \
    return ::name(static_cast<double>(x), y);                \
  }

// Until 19.36 these compute in the result type, which for long double is host-only.
#if _MSC_VER < 1936
#define _MODEL_COMPUTED_AS ::std::_Common_float_type_t<_Ta, _Tb>
#else
#define _MODEL_COMPUTED_AS double
#endif
#define _MODEL_MIXED_BINARY(name, ...)                                                     \
  _MODEL_FOR_MIXED ::std::_Common_float_type_t<_Ta, _Tb> name(_Ta x, _Tb y) noexcept {     \
    return ::name(static_cast<_MODEL_COMPUTED_AS>(x), static_cast<_MODEL_COMPUTED_AS>(y)); \
  }

_MODEL_UNARY(_MODEL_INTEGER_UNARY, )
_MODEL_ROUNDING(_MODEL_INTEGER_ROUNDING, )
_MODEL_TO_INTEGER(_MODEL_INTEGER_TO_INTEGER, )
_MODEL_FIXED_SECOND(_MODEL_INTEGER_FIXED_SECOND, )
_MODEL_BINARY(_MODEL_MIXED_BINARY, )
_MODEL_MIXED_BINARY(copysign, )

// Before 19.29 the next two templates go through one more host function.
#if _MSC_VER < 1929
#define _MODEL_DISPATCH(Real)                                                  \
  inline Real _Fma(Real x, Real y, Real z) noexcept { return ::fma(x, y, z); } \
  inline Real _Remquo(Real x, Real y, int* bits) noexcept { return ::remquo(x, y, bits); }
_MODEL_DISPATCH(float)
_MODEL_DISPATCH(double)
_MODEL_DISPATCH(long double)
#define _MODEL_FMA _Fma
#define _MODEL_REMQUO _Remquo
#else
#define _MODEL_FMA fma
#define _MODEL_REMQUO remquo
#endif

_MODEL_FOR_MIXED ::std::_Common_float_type_t<_Ta, _Tb> remquo(_Ta x, _Tb y, int* bits) noexcept {
  using Real = ::std::_Common_float_type_t<_Ta, _Tb>;
  return ::_MODEL_REMQUO(static_cast<Real>(x), static_cast<Real>(y), bits);
}

template <class _Ta, class _Tb, class _Tc,
          ::std::enable_if_t<::std::is_arithmetic_v<_Ta>&& ::std::is_arithmetic_v<
                                 _Tb>&& ::std::is_arithmetic_v<_Tc>,
                             int> = 0>
::std::_Common_float_type_t<_Ta, ::std::_Common_float_type_t<_Tb, _Tc>> fma(_Ta x, _Tb y,
                                                                            _Tc z) noexcept {
  using Real = ::std::_Common_float_type_t<_Ta, ::std::_Common_float_type_t<_Tb, _Tc>>;
  return ::_MODEL_FMA(static_cast<Real>(x), static_cast<Real>(y), static_cast<Real>(z));
}

// Integers can be classified since 19.41, on the host.
#if _MSC_VER >= 1941
_MODEL_FOR_INTEGER inline int fpclassify(_Tp n) noexcept {
  return n != _Tp{} ? FP_NORMAL : FP_ZERO;
}
_MODEL_FOR_INTEGER inline bool signbit(_Tp n) noexcept { return static_cast<double>(n) < 0; }

#define _MODEL_CLASSIFY_INTEGER(Integer, ...)             \
  inline bool isfinite(Integer) noexcept { return true; } \
  inline bool isinf(Integer) noexcept { return false; }   \
  inline bool isnan(Integer) noexcept { return false; }   \
  inline bool isnormal(Integer n) noexcept { return n != 0; }
_MODEL_INTEGER_TYPES(_MODEL_CLASSIFY_INTEGER, )
#endif

namespace std {
#define _MODEL_USING(name, ...) \
  using ::name;                 \
  using ::name##f;              \
  using ::name##l;
_MODEL_UNARY(_MODEL_USING, )
_MODEL_ROUNDING(_MODEL_USING, )
_MODEL_BINARY(_MODEL_USING, )
_MODEL_TO_INTEGER(_MODEL_USING, )
_MODEL_FIXED_SECOND(_MODEL_USING, )
_MODEL_USING(copysign, )
_MODEL_USING(fma, )
_MODEL_USING(modf, )
_MODEL_USING(nan, )
_MODEL_USING(remquo, )

using ::double_t;
using ::float_t;
using ::fpclassify;
using ::isfinite;
using ::isgreater;
using ::isgreaterequal;
using ::isinf;
using ::isless;
using ::islessequal;
using ::islessgreater;
using ::isnan;
using ::isnormal;
using ::isunordered;
using ::signbit;

// The special functions are host-only. They are not defined, so a call fails to link by its name.
#define _MODEL_SPECIAL(name, ...) \
  double name(__VA_ARGS__);       \
  float name##f(__VA_ARGS__);     \
  long double name##l(__VA_ARGS__);

#define _MODEL_TERNARY_OF(Real, name, specifier) \
  specifier Real name(Real x, Real y, Real z) noexcept { return _Model_##name(x, y, z); }
#define _MODEL_TERNARY(name, specifier)                                                           \
  _MODEL_TERNARY_OF(float, name, specifier)                                                       \
  _MODEL_TERNARY_OF(double, name, specifier)                                                      \
  _MODEL_TERNARY_OF(long double, name, specifier)                                                 \
  template <                                                                                      \
      class _Ta, class _Tb, class _Tc,                                                            \
      enable_if_t<is_arithmetic_v<_Ta> && is_arithmetic_v<_Tb> && is_arithmetic_v<_Tc>, int> = 0> \
  specifier _Common_float_type_t<_Ta, _Common_float_type_t<_Tb, _Tc>> name(_Ta x, _Tb y,          \
                                                                           _Tc z) noexcept {      \
    return _Model_##name<_Common_float_type_t<_Ta, _Common_float_type_t<_Tb, _Tc>>>(x, y, z);     \
  }

#if _MSVC_LANG >= 201703L
_MODEL_SPECIAL_FUNCTIONS(_MODEL_SPECIAL)

template <class _Real>
_Real _Model_hypot(_Real x, _Real y, _Real z) {
  return ::hypot(::hypot(x, y), z);
}
_MODEL_TERNARY(hypot, inline)
#endif

#if _MSVC_LANG >= 202002L
// The result is exact at both ends, and monotonic in t.
template <class _Real>
constexpr _Real _Model_lerp(_Real from, _Real to, _Real t) {
  const bool spans_zero = (from <= 0 && to >= 0) || (from >= 0 && to <= 0);
  if (spans_zero) return t * to + (1 - t) * from;
  const _Real guess = from + t * (to - from);
  const bool must_be_above = (t > 1) == (to > from);
  return t == 1 || (must_be_above ? guess < to : guess > to) ? to : guess;
}
_MODEL_TERNARY(lerp, constexpr)
#endif
}  // namespace std
