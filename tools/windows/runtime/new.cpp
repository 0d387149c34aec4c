// Each form of `new` and `delete` calls the plainest one, as the standard says, so a program that
// replaces that one changes them all.
#include <malloc.h>
#include <vcruntime_exception.h>
#include <vcruntime_new.h>

#include "start.hpp"

using std::align_val_t;
using std::nothrow_t;

// It calls the handler of _set_new_handler, and says whether to try again.
extern "C" __declspec(dllimport) int _callnewh(size_t);

const nothrow_t std::nothrow{};

namespace {

template <class Allocate>
void* until_there_is_memory(size_t size, Allocate allocate) {
  for (;;) {
    if (void* const block = allocate(size == 0 ? 1 : size)) return block;
    if (_callnewh(size) != 0) continue;
    // The compiler asks for this size when an array's own overflows.
    if (size == ~size_t{0}) throw std::bad_array_new_length();
    throw std::bad_alloc();
  }
}

template <class Allocate>
void* or_null(Allocate allocate) noexcept {
  try {
    return allocate();
  } catch (...) {
    return nullptr;
  }
}

}  // namespace

CUPORT_REPLACEABLE void* operator new(size_t size) { return until_there_is_memory(size, malloc); }
CUPORT_REPLACEABLE void operator delete(void* block) noexcept { free(block); }

CUPORT_REPLACEABLE void* operator new(size_t size, align_val_t alignment) {
  return until_there_is_memory(
      size, [=](size_t bytes) { return _aligned_malloc(bytes, static_cast<size_t>(alignment)); });
}
CUPORT_REPLACEABLE void operator delete(void* block, align_val_t) noexcept { _aligned_free(block); }

// PARAMETER and ARGUMENT are empty, or they are the alignment after a comma.
#define CUPORT_OTHER_FORMS(kind)                                                                   \
  CUPORT_REPLACEABLE void* operator new kind(size_t size PARAMETER, const nothrow_t&) noexcept {   \
    return or_null([=] { return operator new kind(size ARGUMENT); });                              \
  }                                                                                                \
  CUPORT_REPLACEABLE void operator delete kind(void* block, size_t PARAMETER) noexcept {           \
    operator delete kind(block ARGUMENT);                                                          \
  }                                                                                                \
  CUPORT_REPLACEABLE void operator delete kind(void* block PARAMETER, const nothrow_t&) noexcept { \
    operator delete kind(block ARGUMENT);                                                          \
  }
#define CUPORT_DERIVED_FORMS                                                  \
  CUPORT_REPLACEABLE void* operator new[](size_t size PARAMETER) {            \
    return operator new(size ARGUMENT);                                       \
  }                                                                           \
  CUPORT_REPLACEABLE void operator delete[](void* block PARAMETER) noexcept { \
    operator delete(block ARGUMENT);                                          \
  }                                                                           \
  CUPORT_OTHER_FORMS()                                                        \
  CUPORT_OTHER_FORMS([])

#define PARAMETER
#define ARGUMENT
CUPORT_DERIVED_FORMS
#undef PARAMETER
#undef ARGUMENT

#define PARAMETER , align_val_t alignment
#define ARGUMENT , alignment
CUPORT_DERIVED_FORMS
