#include <vcruntime_typeinfo.h>

#include "start.hpp"

extern "C" {
__declspec(dllimport) int __std_type_info_compare(const __std_type_info_data*,
                                                  const __std_type_info_data*);
__declspec(dllimport) size_t __std_type_info_hash(const __std_type_info_data*);
__declspec(dllimport) const char* __std_type_info_name(__std_type_info_data*, SLIST_HEADER*);
}

// The readable names that have been made are kept in this list. Microsoft's header names it too.
struct __type_info_node {
  SLIST_HEADER names;
};
__type_info_node __type_info_root_node;

// The record of every type names type_info's table of virtual functions. Its one entry would delete
// a type_info, which no valid program does.
extern const Function virtual_functions[] __asm__("??_7type_info@@6B@") = {abort};

// Microsoft's header defines the rest inline.
#define CUPORT_ALSO_INLINE __attribute__((used)) inline

CUPORT_ALSO_INLINE bool type_info::operator==(const type_info& other) const noexcept {
  return __std_type_info_compare(&_Data, &other._Data) == 0;
}
CUPORT_ALSO_INLINE bool type_info::before(const type_info& other) const noexcept {
  return __std_type_info_compare(&_Data, &other._Data) < 0;
}
CUPORT_ALSO_INLINE size_t type_info::hash_code() const noexcept {
  return __std_type_info_hash(&_Data);
}
CUPORT_ALSO_INLINE const char* type_info::name() const noexcept {
  return __std_type_info_name(&_Data, &__type_info_root_node.names);
}
CUPORT_ALSO_INLINE const char* type_info::raw_name() const noexcept { return _Data._DecoratedName; }
