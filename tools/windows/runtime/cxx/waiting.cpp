// Waiting for an atomic object or for call_once. libc++'s own versions keep state in the library,
// of which each DLL has a copy, so a thread in one DLL would never wake a thread in another.
#include <atomic>
#include <cstdint>
#include <mutex>

#pragma comment(lib, "synchronization")

extern "C" {
__declspec(dllimport) int WaitOnAddress(const volatile void* address, void* unwanted, size_t size,
                                        unsigned long milliseconds);
__declspec(dllimport) void WakeByAddressAll(const volatile void* address);
}

namespace std {
namespace {

using Word = __cxx_contention_t;

// The caller tests its condition after it reads the word and before it sleeps. If the word changes
// and changes back in between, the notification is missed, and this limit ends the sleep.
constexpr unsigned long kLongestSleepInMilliseconds = 50;

// The library is not told the object's size, so it watches the aligned word that holds its start.
const volatile Word* word_around(const volatile void* object) {
  const auto* const bytes = static_cast<const volatile char*>(object);
  const uintptr_t offset = reinterpret_cast<uintptr_t>(object) % sizeof(Word);
  return reinterpret_cast<const volatile Word*>(bytes - offset);
}

}  // namespace

Word __libcpp_atomic_monitor(const volatile void* object) {
  return __cuport_atomic_load_n(word_around(object));
}

void __libcpp_atomic_wait(const volatile void* object, Word seen) {
  WaitOnAddress(word_around(object), &seen, sizeof(Word), kLongestSleepInMilliseconds);
}

void __cxx_atomic_notify_all(const volatile void* object) { WakeByAddressAll(word_around(object)); }

// Several objects may share a word, so waking one thread could wake the wrong one.
void __cxx_atomic_notify_one(const volatile void* object) { __cxx_atomic_notify_all(object); }

Word __libcpp_atomic_monitor(const volatile __cxx_atomic_contention_t* object) {
  return __libcpp_atomic_monitor(static_cast<const volatile void*>(object));
}

void __libcpp_atomic_wait(const volatile __cxx_atomic_contention_t* object, Word seen) {
  __libcpp_atomic_wait(static_cast<const volatile void*>(object), seen);
}

void __cxx_atomic_notify_all(const volatile __cxx_atomic_contention_t* object) {
  __cxx_atomic_notify_all(static_cast<const volatile void*>(object));
}

void __cxx_atomic_notify_one(const volatile __cxx_atomic_contention_t* object) {
  __cxx_atomic_notify_all(object);
}

void __call_once(volatile once_flag::_State_type& flag, void* argument, void (*function)(void*)) {
  using State = once_flag::_State_type;
  constexpr State kNotStarted = 0;
  constexpr State kRunning = 1;
  constexpr State kDone = ~State{0};

  for (State seen = kNotStarted; !__cuport_atomic_compare_exchange_n(&flag, &seen, kRunning);
       seen = kNotStarted) {
    if (seen == kDone) return;
    __libcpp_atomic_wait(&flag, kRunning);
  }
  const auto finish = [&flag](State state) {
    __cuport_atomic_exchange_n(&flag, state);
    __cxx_atomic_notify_all(&flag);
  };
  try {
    function(argument);
  } catch (...) {
    finish(kNotStarted);
    throw;
  }
  finish(kDone);
}

}  // namespace std
