// What libc++ calls an external implementation of its atomics: the object inside an atomic<T>, and
// the operations on it. libc++ declares memory_order later, so here the order's type is deduced.
#pragma once

#include <cuport_atomic_operations.h>

#include <type_traits>

#define __cuport_GCC_ATOMIC_BOOL_LOCK_FREE 2

namespace std {

template <class _Tp, bool = __cuport_atomic_always_lock_free(sizeof(_Tp))>
struct __cxx_atomic_base_impl {
  __cxx_atomic_base_impl() noexcept = default;
  constexpr explicit __cxx_atomic_base_impl(_Tp __first) noexcept : __value(__first) {}

  _Tp __load() const volatile { return std::__cuport_atomic_load_n(__place()); }
  void __store(const _Tp& __wanted, int __order) volatile {
    std::__cuport_atomic_store_n(__place(), __wanted, __order);
  }
  _Tp __exchange(const _Tp& __wanted) volatile {
    return std::__cuport_atomic_exchange_n(__place(), __wanted);
  }
  bool __compare_exchange(_Tp* __expected, const _Tp& __wanted) volatile {
    return std::__cuport_atomic_compare_exchange_n(__place(), __expected, __wanted);
  }
  _Tp* __place() const volatile { return static_cast<_Tp*>(std::__cuport_bytes_of(__value)); }

  alignas(sizeof(_Tp)) _Tp __value;
};

struct __cuport_spin_lock {
  void __lock() volatile {
    while (__cuport_word<sizeof(size_t)>::__or(&__version, 1) % 2 != 0) _mm_pause();
  }
  void __unlock() volatile { std::__cuport_atomic_add_fetch(&__version, 1, 0); }

  // It counts the holders, and is odd while there is one.
  size_t __version = 0;
};

// Other sizes have a sequence lock. It lies in the object, so that all DLLs take the same lock, and
// it comes first, because a waiting thread watches the object's first word.
template <class _Tp>
struct __cxx_atomic_base_impl<_Tp, false> {
  __cxx_atomic_base_impl() noexcept = default;
  constexpr explicit __cxx_atomic_base_impl(_Tp __first) noexcept : __value(__first) {}

  _Tp __load() const volatile {
    for (;; _mm_pause()) {
      const size_t __before = std::__cuport_atomic_load_n(&__guard.__version);
      const _Tp __copy = std::__cuport_from_bytes<_Tp>(__place());
      _ReadWriteBarrier();
      if (__before % 2 == 0 && __before == std::__cuport_atomic_load_n(&__guard.__version))
        return __copy;
    }
  }
  void __store(const _Tp& __wanted, int) volatile { __exchange(__wanted); }
  _Tp __exchange(const _Tp& __wanted) volatile {
    __guard.__lock();
    const _Tp __old = std::__cuport_from_bytes<_Tp>(__place());
    ::memcpy(__place(), std::__cuport_bytes_of(__wanted), sizeof(_Tp));
    __guard.__unlock();
    return __old;
  }
  bool __compare_exchange(_Tp* __expected, const _Tp& __wanted) volatile {
    __guard.__lock();
    const bool __is_equal = ::memcmp(__place(), __expected, sizeof(_Tp)) == 0;
    if (__is_equal) {
      ::memcpy(__place(), std::__cuport_bytes_of(__wanted), sizeof(_Tp));
    } else {
      ::memcpy(__expected, __place(), sizeof(_Tp));
    }
    __guard.__unlock();
    return __is_equal;
  }
  void* __place() const volatile { return std::__cuport_bytes_of(__value); }

  __cuport_spin_lock __guard;
  _Tp __value;
};

#define __cxx_atomic_is_lock_free __cuport_atomic_always_lock_free

template <class _Order>
void __cxx_atomic_signal_fence(_Order) {
  _ReadWriteBarrier();
}
template <class _Order>
void __cxx_atomic_thread_fence(_Order __order) {
  _ReadWriteBarrier();
  if (static_cast<int>(__order) == __cuport_ATOMIC_SEQ_CST) __faststorefence();
}

template <class _Storage, class _Tp>
void __cxx_atomic_init(_Storage* __storage, const _Tp& __value) {
  __storage->__store(__value, __cuport_ATOMIC_RELAXED);
}
template <class _Storage, class _Order>
auto __cxx_atomic_load(_Storage* __storage, _Order) {
  return __storage->__load();
}
template <class _Storage, class _Tp, class _Order>
void __cxx_atomic_store(_Storage* __storage, const _Tp& __value, _Order __order) {
  __storage->__store(__value, static_cast<int>(__order));
}
template <class _Storage, class _Tp, class _Order>
_Tp __cxx_atomic_exchange(_Storage* __storage, const _Tp& __value, _Order) {
  return __storage->__exchange(__value);
}
template <class _Storage, class _Tp, class _Order>
bool __cxx_atomic_compare_exchange_strong(_Storage* __storage, _Tp* __expected, const _Tp& __wanted,
                                          _Order, _Order) {
  return __storage->__compare_exchange(__expected, __wanted);
}
#define __cxx_atomic_compare_exchange_weak __cxx_atomic_compare_exchange_strong

// A pointer moves by whole elements.
template <class _Tp>
constexpr size_t __cuport_step = 1;
template <class _Tp>
constexpr size_t __cuport_step<_Tp*> = sizeof(_Tp);

#define _CUPORT_FETCH(name, operation, factor)                                           \
  template <class _Storage, class _Up, class _Order>                                     \
  auto name(_Storage* __storage, _Up __operand, _Order) {                                \
    using _Tp = decltype(__storage->__load());                                           \
    using _Word = __cuport_word<sizeof(_Tp)>;                                            \
    const auto __word =                                                                  \
        static_cast<typename _Word::type>(static_cast<size_t>(__operand) * (factor));    \
    return std::__cuport_from_word<_Tp>(_Word::operation(__storage->__place(), __word)); \
  }
_CUPORT_FETCH(__cxx_atomic_fetch_add, __add, __cuport_step<_Tp>)
_CUPORT_FETCH(__cxx_atomic_fetch_sub, __add, 0 - __cuport_step<_Tp>)
_CUPORT_FETCH(__cxx_atomic_fetch_and, __and, 1)
_CUPORT_FETCH(__cxx_atomic_fetch_or, __or, 1)
_CUPORT_FETCH(__cxx_atomic_fetch_xor, __xor, 1)

}  // namespace std
