// The iterator of array and string_view. In libc++ it is a pointer, and in Microsoft's library a
// class, which converts neither to a pointer nor from one.
#pragma once

#include <__compare/ordering.h>
#include <__iterator/iterator_traits.h>
#include <__type_traits/enable_if.h>
#include <__type_traits/is_same.h>
#include <__type_traits/remove_cv.h>
#include <cstddef>

namespace std {

/// `_Owner` keeps the iterators of different containers apart.
template <class _Tp, class _Owner>
class __cuport_iterator {
  using _Self = __cuport_iterator;
  template <class _Up>
  using _Like = __cuport_iterator<_Up, _Owner>;
  template <class, class>
  friend class __cuport_iterator;

  _Tp* __place_ = nullptr;

 public:
#if _MSVC_LANG >= 202002L
  using iterator_concept = contiguous_iterator_tag;
#endif
  using iterator_category = random_access_iterator_tag;
  using value_type = remove_cv_t<_Tp>;
  using difference_type = ptrdiff_t;
  using pointer = _Tp*;
  using reference = _Tp&;

  constexpr __cuport_iterator() noexcept {}
  constexpr explicit __cuport_iterator(_Tp* __place) noexcept : __place_(__place) {}
  template <class _Up, enable_if_t<is_same<const _Up, _Tp>::value, int> = 0>
  constexpr __cuport_iterator(const _Like<_Up>& __other) noexcept : __place_(__other.__place_) {}

  constexpr _Tp& operator*() const noexcept { return *__place_; }
  constexpr _Tp* operator->() const noexcept { return __place_; }
  constexpr _Tp& operator[](ptrdiff_t __n) const noexcept { return __place_[__n]; }

  constexpr _Self& operator+=(ptrdiff_t __n) noexcept { return __place_ += __n, *this; }
  constexpr _Self& operator-=(ptrdiff_t __n) noexcept { return __place_ -= __n, *this; }
  constexpr _Self& operator++() noexcept { return *this += 1; }
  constexpr _Self& operator--() noexcept { return *this -= 1; }
  constexpr _Self operator++(int) noexcept { return _Self(__place_++); }
  constexpr _Self operator--(int) noexcept { return _Self(__place_--); }
  constexpr _Self operator+(ptrdiff_t __n) const noexcept { return _Self(__place_ + __n); }
  constexpr _Self operator-(ptrdiff_t __n) const noexcept { return _Self(__place_ - __n); }
  friend constexpr _Self operator+(ptrdiff_t __n, _Self __from) noexcept { return __from + __n; }

#define _CUPORT_BETWEEN_ITERATORS(Result, sign)                              \
  template <class _Up>                                                       \
  constexpr Result operator sign(const _Like<_Up>& __other) const noexcept { \
    return __place_ sign __other.__place_;                                   \
  }
  _CUPORT_BETWEEN_ITERATORS(ptrdiff_t, -)
  _CUPORT_BETWEEN_ITERATORS(bool, ==)
#if _MSVC_LANG >= 202002L
  _CUPORT_BETWEEN_ITERATORS(strong_ordering, <=>)
#else
  _CUPORT_BETWEEN_ITERATORS(bool, !=)
  _CUPORT_BETWEEN_ITERATORS(bool, <)
  _CUPORT_BETWEEN_ITERATORS(bool, <=)
  _CUPORT_BETWEEN_ITERATORS(bool, >)
  _CUPORT_BETWEEN_ITERATORS(bool, >=)
#endif
};

// With this, std::copy and its kin still use memmove.
template <class _Tp, class _Owner>
struct __is_cpp17_contiguous_iterator<__cuport_iterator<_Tp, _Owner>> : true_type {};

}  // namespace std
