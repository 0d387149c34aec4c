// Stand-in. `long double` has the range of `double`.
#pragma once

#include <corecrt.h>

#define FLT_RADIX 2
#define FLT_ROUNDS 1
#define DECIMAL_DIG 17
#define FLT_HAS_SUBNORM 1
#define DBL_HAS_SUBNORM 1
#define LDBL_HAS_SUBNORM 1
#define LDBL_DECIMAL_DIG 17
#define FLT_EVAL_METHOD 0

#define FLT_MANT_DIG 24
#define FLT_DIG 6
#define FLT_DECIMAL_DIG 9
#define FLT_MIN_EXP (-125)
#define FLT_MAX_EXP 128
#define FLT_MIN_10_EXP (-37)
#define FLT_MAX_10_EXP 38
#define FLT_EPSILON 1.1920928955078125e-7F
#define FLT_MIN 1.1754943508222875e-38F
#define FLT_MAX 3.4028234663852886e+38F
#define FLT_TRUE_MIN 1.4012984643248171e-45F

#define DBL_MANT_DIG 53
#define DBL_DIG 15
#define DBL_DECIMAL_DIG 17
#define DBL_MIN_EXP (-1021)
#define DBL_MAX_EXP 1024
#define DBL_MIN_10_EXP (-307)
#define DBL_MAX_10_EXP 308
#define DBL_EPSILON 2.2204460492503131e-16
#define DBL_MIN 2.2250738585072014e-308
#define DBL_MAX 1.7976931348623157e+308
#define DBL_TRUE_MIN 4.9406564584124654e-324

#define LDBL_MANT_DIG DBL_MANT_DIG
#define LDBL_DIG DBL_DIG
#define LDBL_MIN_EXP DBL_MIN_EXP
#define LDBL_MAX_EXP DBL_MAX_EXP
#define LDBL_MIN_10_EXP DBL_MIN_10_EXP
#define LDBL_MAX_10_EXP DBL_MAX_10_EXP
#define LDBL_EPSILON DBL_EPSILON
#define LDBL_MIN DBL_MIN
#define LDBL_MAX DBL_MAX
#define LDBL_TRUE_MIN DBL_TRUE_MIN

// The classes that _fpclass tells apart.
#define _FPCLASS_SNAN 0x1
#define _FPCLASS_QNAN 0x2
#define _FPCLASS_NINF 0x4
#define _FPCLASS_NN 0x8
#define _FPCLASS_ND 0x10
#define _FPCLASS_NZ 0x20
#define _FPCLASS_PZ 0x40
#define _FPCLASS_PD 0x80
#define _FPCLASS_PN 0x100
#define _FPCLASS_PINF 0x200

// The bits of _controlfp.
#define _MCW_EM 0x8001f
#define _EM_INEXACT 0x1
#define _EM_UNDERFLOW 0x2
#define _EM_OVERFLOW 0x4
#define _EM_ZERODIVIDE 0x8
#define _EM_INVALID 0x10
#define _EM_DENORMAL 0x80000
#define _MCW_RC 0x300
#define _RC_NEAR 0x0
#define _RC_DOWN 0x100
#define _RC_UP 0x200
#define _RC_CHOP 0x300
#define _MCW_PC 0x30000
#define _PC_64 0x0
#define _PC_53 0x10000
#define _PC_24 0x20000
#define _MCW_DN 0x3000000
#define _DN_SAVE 0x0
#define _DN_FLUSH 0x1000000
#define _CW_DEFAULT (_RC_NEAR | _MCW_EM)

// The bits of _statusfp.
#define _SW_INEXACT _EM_INEXACT
#define _SW_UNDERFLOW _EM_UNDERFLOW
#define _SW_OVERFLOW _EM_OVERFLOW
#define _SW_ZERODIVIDE _EM_ZERODIVIDE
#define _SW_INVALID _EM_INVALID
#define _SW_DENORMAL _EM_DENORMAL

_CRT_BEGIN_C_HEADER
_ACRTIMP int _isnan(double), _finite(double), _fpclass(double);
_ACRTIMP double _copysign(double, double), _chgsign(double), _logb(double),
    _nextafter(double, double), _scalb(double, long);
_ACRTIMP unsigned _controlfp(unsigned, unsigned), _control87(unsigned, unsigned), _clearfp(void),
    _statusfp(void);
_ACRTIMP errno_t _controlfp_s(unsigned*, unsigned, unsigned);
_ACRTIMP void _fpreset(void);
_CRT_END_C_HEADER
