#pragma once

#include_next <time.h>

// CUDA declares it again, as imported.
_CRT_BEGIN_C_HEADER
_ACRTIMP clock_t clock(void);
_CRT_END_C_HEADER

#include <cuport_secure.h>

_CUPORT_FOR_ARRAY(asctime_s, char, (const struct tm* time), time)
_CUPORT_FOR_ARRAY(_ctime32_s, char, (const __time32_t* time), time)
_CUPORT_FOR_ARRAY(_ctime64_s, char, (const __time64_t* time), time)
_CUPORT_FOR_ARRAY_ALONE(_strdate_s, char)
_CUPORT_FOR_ARRAY_ALONE(_strtime_s, char)
_CUPORT_FOR_ARRAY(_wasctime_s, wchar_t, (const struct tm* time), time)
_CUPORT_FOR_ARRAY(_wctime32_s, wchar_t, (const __time32_t* time), time)
_CUPORT_FOR_ARRAY(_wctime64_s, wchar_t, (const __time64_t* time), time)
_CUPORT_FOR_ARRAY_ALONE(_wstrdate_s, wchar_t)
_CUPORT_FOR_ARRAY_ALONE(_wstrtime_s, wchar_t)
