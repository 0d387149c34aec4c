// The overloads that <string.h> and <wchar.h> share.
#pragma once

#include <cuport_secure.h>

_CUPORT_FOR_ARRAY(wcsncat_s, wchar_t, (const wchar_t* more, size_t count), more, count)
_CUPORT_FOR_ARRAY(_wcserror_s, wchar_t, (int error), error)
_CUPORT_FOR_ARRAY(__wcserror_s, wchar_t, (const wchar_t* text), text)
_CUPORT_FOR_ARRAY(_wcsset_s, wchar_t, (wchar_t letter), letter)
_CUPORT_FOR_ARRAY(_wcsnset_s, wchar_t, (wchar_t letter, size_t count), letter, count)
