// libc++ lacks C++20's operator<=> for the containers and for optional.
#pragma once

#if _MSVC_LANG >= 202002L
#include <__compare/compare_three_way.h>
#include <__compare/compare_three_way_result.h>
#include <__compare/synth_three_way.h>
#include <cstddef>

namespace std {

template <class _Left, class _Right, class _Compare = compare_three_way>
constexpr auto lexicographical_compare_three_way(_Left __left, _Left __left_end, _Right __right,
                                                 _Right __right_end, _Compare __compare = {})
    -> decltype(__compare(*__left, *__right)) {
  for (; __left != __left_end && __right != __right_end; ++__left, (void)++__right) {
    if (const auto __order = __compare(*__left, *__right); __order != 0) return __order;
  }
  return (__left != __left_end) <=> (__right != __right_end);
}

#define _CUPORT_THREE_WAY(Parameters, ...)                                                        \
  template <_CUPORT_UNWRAPPED Parameters>                                                         \
  constexpr __synth_three_way_result<typename __VA_ARGS__::value_type> operator<=>(               \
      const __VA_ARGS__& __a, const __VA_ARGS__& __b) {                                           \
    return std::lexicographical_compare_three_way(__a.begin(), __a.end(), __b.begin(), __b.end(), \
                                                  __synth_three_way);                             \
  }
#define _CUPORT_UNWRAPPED(...) __VA_ARGS__
#define _CUPORT_CONTAINER(name, ...) \
  template <__VA_ARGS__>             \
  class name;                        \
  _CUPORT_THREE_WAY((class... _Types), name<_Types...>)

_CUPORT_CONTAINER(deque, class, class)
_CUPORT_CONTAINER(forward_list, class, class)
_CUPORT_CONTAINER(list, class, class)
_CUPORT_CONTAINER(vector, class, class)
_CUPORT_CONTAINER(set, class, class, class)
_CUPORT_CONTAINER(multiset, class, class, class)
_CUPORT_CONTAINER(map, class, class, class, class)
_CUPORT_CONTAINER(multimap, class, class, class, class)

template <class, size_t>
struct array;
_CUPORT_THREE_WAY((class _Tp, size_t _Size), array<_Tp, _Size>)

template <class>
class optional;

template <class _Tp, three_way_comparable_with<_Tp> _Up>
constexpr compare_three_way_result_t<_Tp, _Up> operator<=>(const optional<_Tp>& __a,
                                                           const optional<_Up>& __b) {
  if (__a && __b) return *__a <=> *__b;
  return __a.has_value() <=> __b.has_value();
}

}  // namespace std
#endif
