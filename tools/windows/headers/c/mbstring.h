#pragma once

#include_next <mbstring.h>

#include <cuport_secure.h>

_CUPORT_FOR_ARRAY_ALONE(_mbslwr_s, unsigned char)
_CUPORT_FOR_ARRAY_ALONE(_mbsupr_s, unsigned char)
_CUPORT_FOR_ARRAY(_mbsncat_s, unsigned char, (const unsigned char* text, size_t count), text, count)
_CUPORT_FOR_ARRAY(_mbsncpy_s, unsigned char, (const unsigned char* text, size_t count), text, count)
_CUPORT_FOR_ARRAY(_mbsnbcat_s, unsigned char, (const unsigned char* text, size_t count), text,
                  count)
_CUPORT_FOR_ARRAY(_mbsnbcpy_s, unsigned char, (const unsigned char* text, size_t count), text,
                  count)
_CUPORT_FOR_ARRAY(_mbsnset_s, unsigned char, (unsigned letter, size_t count), letter, count)
_CUPORT_FOR_ARRAY(_mbsnbset_s, unsigned char, (unsigned letter, size_t count), letter, count)
_CUPORT_FOR_ARRAY(_mbsset_s, unsigned char, (unsigned letter), letter)
_CUPORT_FOR_ARRAY(_mbccpy_s, unsigned char, (int* copied, const unsigned char* letter), copied,
                  letter)
_CUPORT_FOR_ARRAY(_mbslwr_s_l, unsigned char, (_locale_t locale), locale)
_CUPORT_FOR_ARRAY(_mbsupr_s_l, unsigned char, (_locale_t locale), locale)
_CUPORT_FOR_ARRAY(_mbsncat_s_l, unsigned char,
                  (const unsigned char* text, size_t count, _locale_t locale), text, count, locale)
_CUPORT_FOR_ARRAY(_mbsncpy_s_l, unsigned char,
                  (const unsigned char* text, size_t count, _locale_t locale), text, count, locale)
_CUPORT_FOR_ARRAY(_mbsnbcat_s_l, unsigned char,
                  (const unsigned char* text, size_t count, _locale_t locale), text, count, locale)
_CUPORT_FOR_ARRAY(_mbsnbcpy_s_l, unsigned char,
                  (const unsigned char* text, size_t count, _locale_t locale), text, count, locale)
_CUPORT_FOR_ARRAY(_mbsnset_s_l, unsigned char, (unsigned letter, size_t count, _locale_t locale),
                  letter, count, locale)
_CUPORT_FOR_ARRAY(_mbsnbset_s_l, unsigned char, (unsigned letter, size_t count, _locale_t locale),
                  letter, count, locale)
_CUPORT_FOR_ARRAY(_mbsset_s_l, unsigned char, (unsigned letter, _locale_t locale), letter, locale)
_CUPORT_FOR_ARRAY(_mbccpy_s_l, unsigned char,
                  (int* copied, const unsigned char* letter, _locale_t locale), copied, letter,
                  locale)
