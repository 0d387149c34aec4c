// Stand-in. cl.exe has no _Complex: its complex numbers are structs, without operators.
#pragma once

#include <corecrt.h>

#if _HAS_CXX17 && !defined(_CRT_USE_C_COMPLEX_H)
#include <ccomplex>
#else

#define _CUPORT_COMPLEX(Complex, Real, tag, prefix, suffix)                                        \
  typedef struct _C_##tag##_complex {                                                              \
    Real _Val[2];                                                                                  \
  } Complex;                                                                                       \
  _ACRTIMP Real cabs##suffix(Complex), carg##suffix(Complex), cimag##suffix(Complex),              \
      creal##suffix(Complex), norm##suffix(Complex);                                               \
  _ACRTIMP Complex cacos##suffix(Complex), cacosh##suffix(Complex), casin##suffix(Complex),        \
      casinh##suffix(Complex), catan##suffix(Complex), catanh##suffix(Complex),                    \
      ccos##suffix(Complex), ccosh##suffix(Complex), cexp##suffix(Complex), clog##suffix(Complex), \
      clog10##suffix(Complex), conj##suffix(Complex), cpow##suffix(Complex, Complex),              \
      cproj##suffix(Complex), csin##suffix(Complex), csinh##suffix(Complex),                       \
      csqrt##suffix(Complex), ctan##suffix(Complex), ctanh##suffix(Complex),                       \
      prefix##build(Real, Real), prefix##mulcc(Complex, Complex), prefix##mulcr(Complex, Real);

_CRT_BEGIN_C_HEADER
_CUPORT_COMPLEX(_Fcomplex, float, float, _FC, f)
_CUPORT_COMPLEX(_Dcomplex, double, double, _C, )
_CUPORT_COMPLEX(_Lcomplex, long double, ldouble, _LC, l)
_CRT_END_C_HEADER

#define _Complex_I _FCbuild(0.0F, 1.0F)
#define I _Complex_I
#endif
