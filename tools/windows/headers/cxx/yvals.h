// CCCL takes its assertions from this header of Microsoft's.
#pragma once

#include <__verbose_abort>

#define _STL_VERIFY(condition, message) \
  ((condition) ? (void)0                \
               : ::std::__libcpp_verbose_abort("%s(%d): %s\n", __FILE__, __LINE__, message))
