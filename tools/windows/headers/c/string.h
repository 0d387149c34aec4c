#pragma once

#include <cuport_search.h>
#include <errno.h>
#include_next <string.h>

#include <cuport_wide_secure.h>

_CUPORT_FOR_ARRAY(strncat_s, char, (const char* more, size_t count), more, count)
_CUPORT_FOR_ARRAY(strerror_s, char, (int error), error)
_CUPORT_FOR_ARRAY(_strerror_s, char, (const char* text), text)
_CUPORT_FOR_ARRAY_ALONE(_strlwr_s, char)
_CUPORT_FOR_ARRAY_ALONE(_strupr_s, char)
_CUPORT_FOR_ARRAY(_strlwr_s_l, char, (_locale_t locale), locale)
_CUPORT_FOR_ARRAY(_strupr_s_l, char, (_locale_t locale), locale)
_CUPORT_FOR_ARRAY(_strset_s, char, (int letter), letter)
_CUPORT_FOR_ARRAY(_strnset_s, char, (int letter, size_t count), letter, count)
