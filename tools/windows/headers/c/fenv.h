// Stand-in. MinGW's constants and types are those of its own library, and not of ucrtbase.dll.
#pragma once

#include <float.h>

#define FE_TONEAREST _RC_NEAR
#define FE_DOWNWARD _RC_DOWN
#define FE_UPWARD _RC_UP
#define FE_TOWARDZERO _RC_CHOP
#define FE_ROUND_MASK _MCW_RC

#define FE_INEXACT _SW_INEXACT
#define FE_UNDERFLOW _SW_UNDERFLOW
#define FE_OVERFLOW _SW_OVERFLOW
#define FE_DIVBYZERO _SW_ZERODIVIDE
#define FE_INVALID _SW_INVALID
#define FE_ALL_EXCEPT (FE_INEXACT | FE_UNDERFLOW | FE_OVERFLOW | FE_DIVBYZERO | FE_INVALID)

#define FE_DFL_ENV (&cuport_default_fenv)

typedef unsigned long fexcept_t;
typedef struct fenv_t {
  unsigned long _Fe_ctl;
  unsigned long _Fe_stat;
} fenv_t;

_CRT_BEGIN_C_HEADER
_ACRTIMP int fegetround(void), fesetround(int), feclearexcept(int), fetestexcept(int),
    fegetexceptflag(fexcept_t*, int), fesetexceptflag(const fexcept_t*, int), fegetenv(fenv_t*),
    fesetenv(const fenv_t*), feholdexcept(fenv_t*);
// runtime/fenv.cpp defines these.
int feraiseexcept(int), feupdateenv(const fenv_t*);
extern const fenv_t cuport_default_fenv;
_CRT_END_C_HEADER
