// libc++ lacks C++20's operator<=> for the containers, their iterators and optional.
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

template <class _Tp>
void __cuport_takes_optional(const optional<_Tp>&);

// The first condition comes first, since the second would ask for this operator again.
template <class _Tp, class _Up>
  requires(!requires(const _Up& __b) { std::__cuport_takes_optional(__b); }) &&
          three_way_comparable_with<_Tp, _Up>
constexpr compare_three_way_result_t<_Tp, _Up> operator<=>(const optional<_Tp>& __a,
                                                           const _Up& __b) {
  if (__a) return *__a <=> __b;
  return strong_ordering::less;
}

struct nullopt_t;

template <class _Tp>
constexpr strong_ordering operator<=>(const optional<_Tp>& __a, const nullopt_t&) noexcept {
  return __a.has_value() <=> false;
}

template <class>
class __wrap_iter;

template <class _Left, class _Right>
constexpr strong_ordering operator<=>(const __wrap_iter<_Left>& __a,
                                      const __wrap_iter<_Right>& __b) noexcept {
  return __a.base() <=> __b.base();
}

}  // namespace std

// toolchain/cxx_likeness.py puts these into the classes queue and stack, and deque's iterator.
#define _CUPORT_ORDERED(adaptor)                                  \
  friend auto operator<=>(const adaptor& __a, const adaptor& __b) \
    requires three_way_comparable<container_type>                 \
  {                                                               \
    return __a.c <=> __b.c;                                       \
  }
#define _CUPORT_ORDERED_BY_DISTANCE(Iterator)                                    \
  friend strong_ordering operator<=>(const Iterator& __a, const Iterator& __b) { \
    return __a - __b <=> 0;                                                      \
  }
#else
#define _CUPORT_ORDERED(adaptor)
#define _CUPORT_ORDERED_BY_DISTANCE(Iterator)
#endif
