#pragma once

// MinGW's values are those of an older C runtime, whose temporary files had shorter names.
#define L_tmpnam 260
#define L_tmpnam_s L_tmpnam
#define TMP_MAX 2147483647

#include_next <stdio.h>

// MinGW defines it only in <wchar.h>.
typedef struct _Mbstatet _Mbstatet;

// Microsoft's C++ library calls it.
_CRT_BEGIN_C_HEADER
_ACRTIMP errno_t _get_stream_buffer_pointers(FILE*, char***, char***, int**);
_CRT_END_C_HEADER
