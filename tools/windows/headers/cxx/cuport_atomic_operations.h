// GCC's atomic builtins, on which libc++ rests, over cl.exe's intrinsics. They take objects of 1,
// 2, 4 or 8 bytes. On x86-64 only a store and a fence have a cheaper form for a weaker order.
#pragma once

#include <intrin0.h>
#include <string.h>

#include <__config>

namespace std {

constexpr bool __cuport_atomic_always_lock_free(size_t __size, const void* = nullptr) {
  return __size == 1 || __size == 2 || __size == 4 || __size == 8;
}

template <size_t _Size>
struct __cuport_word;

#define _CUPORT_WORD(Integer, Loaded, bits, suffix)                                      \
  template <>                                                                            \
  struct __cuport_word<bits / 8> {                                                       \
    using type = Integer;                                                                \
    static type __load(const volatile void* __place) {                                   \
      return __iso_volatile_load##bits((const volatile Loaded*)__place);                 \
    }                                                                                    \
    static void __store(volatile void* __place, type __value) {                          \
      __iso_volatile_store##bits((volatile Loaded*)__place, __value);                    \
    }                                                                                    \
    static type __compare_exchange(volatile void* __place, type __new, type __old) {     \
      return _InterlockedCompareExchange##suffix((volatile type*)__place, __new, __old); \
    }                                                                                    \
    _CUPORT_UPDATE(__exchange, _InterlockedExchange##suffix)                             \
    _CUPORT_UPDATE(__add, _InterlockedExchangeAdd##suffix)                               \
    _CUPORT_UPDATE(__and, _InterlockedAnd##suffix)                                       \
    _CUPORT_UPDATE(__or, _InterlockedOr##suffix)                                         \
    _CUPORT_UPDATE(__xor, _InterlockedXor##suffix)                                       \
  };
#define _CUPORT_UPDATE(name, intrinsic)                    \
  static type name(volatile void* __place, type __value) { \
    return intrinsic((volatile type*)__place, __value);    \
  }
_CUPORT_WORD(char, char, 8, 8)
_CUPORT_WORD(short, short, 16, 16)
_CUPORT_WORD(long, int, 32, )
_CUPORT_WORD(__int64, __int64, 64, 64)

// An object's address, whether or not its class overloads `&`.
template <class _Tp>
void* __cuport_bytes_of(_Tp& __object) {
  return const_cast<char*>(&reinterpret_cast<const volatile char&>(__object));
}

template <class _Tp>
typename __cuport_word<sizeof(_Tp)>::type __cuport_to_word(const _Tp& __value) {
  typename __cuport_word<sizeof(_Tp)>::type __word;
  ::memcpy(&__word, std::__cuport_bytes_of(__value), sizeof(_Tp));
  return __word;
}

// The type need not have a default constructor.
template <class _Tp>
_Tp __cuport_from_bytes(const volatile void* __source) {
  alignas(_Tp) char __bytes[sizeof(_Tp)];
  ::memcpy(__bytes, const_cast<const void*>(__source), sizeof(_Tp));
  return *reinterpret_cast<_Tp*>(__bytes);
}

template <class _Tp>
_Tp __cuport_from_word(typename __cuport_word<sizeof(_Tp)>::type __word) {
  return std::__cuport_from_bytes<_Tp>(&__word);
}

template <class _Tp>
_Tp __cuport_atomic_load_n(const volatile _Tp* __place, int = 0) {
  const auto __word = __cuport_word<sizeof(_Tp)>::__load(__place);
  _ReadWriteBarrier();
  return std::__cuport_from_word<_Tp>(__word);
}

template <class _Tp, class _Up>
_Tp __cuport_atomic_exchange_n(volatile _Tp* __place, const _Up& __value, int = 0) {
  return std::__cuport_from_word<_Tp>(
      __cuport_word<sizeof(_Tp)>::__exchange(__place, std::__cuport_to_word<_Tp>(__value)));
}

template <class _Tp, class _Up>
void __cuport_atomic_store_n(volatile _Tp* __place, const _Up& __value, int __order) {
  if (__order == __cuport_ATOMIC_SEQ_CST) {
    std::__cuport_atomic_exchange_n(__place, __value);
  } else {
    _ReadWriteBarrier();
    __cuport_word<sizeof(_Tp)>::__store(__place, std::__cuport_to_word<_Tp>(__value));
  }
}

template <class _Tp>
bool __cuport_atomic_compare_exchange_n(volatile _Tp* __place, _Tp* __expected, const _Tp& __wanted,
                                        bool = false, int = 0, int = 0) {
  const auto __hoped = std::__cuport_to_word(*__expected);
  const auto __found = __cuport_word<sizeof(_Tp)>::__compare_exchange(
      __place, std::__cuport_to_word(__wanted), __hoped);
  if (__found == __hoped) return true;
  ::memcpy(__expected, &__found, sizeof(_Tp));
  return false;
}

template <class _Tp, class _Up>
_Tp __cuport_atomic_add_fetch(volatile _Tp* __place, _Up __operand, int) {
  using _Word = __cuport_word<sizeof(_Tp)>;
  return static_cast<_Tp>(_Word::__add(__place, static_cast<typename _Word::type>(__operand)) +
                          static_cast<size_t>(__operand));
}

}  // namespace std
