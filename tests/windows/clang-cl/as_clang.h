// With --clang, the source sees clang. The C++ library is reshaped for cl.exe, and must not.
#ifdef __cplusplus
#pragma push_macro("__clang__")
#undef __clang__
#include <__config>
#pragma pop_macro("__clang__")

// With these, <new> would define the sizes of a cache line a second time.
#undef __GCC_CONSTRUCTIVE_SIZE
#undef __GCC_DESTRUCTIVE_SIZE
#endif
