// Microsoft's leaves strcpy and its kin usable. MinGW's turns them into names that do not exist.
#pragma once

#ifndef STRSAFE_NO_DEPRECATE
#define STRSAFE_NO_DEPRECATE
#endif
#include_next <strsafe.h>
