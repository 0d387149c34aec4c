// Microsoft's C++ headers call these functions, which are in Visual Studio's msvcprt.lib and in no
// DLL. Its <filesystem>, <print>, <stacktrace> and the tables that format reals are there too, and
// fail to link with their names.
#include <time.h>

#include "../start.hpp"

namespace std {
class _Facet_base;

// Microsoft's deletes these facets at exit. Until then they are in use, so here they are just kept.
void _Facet_Register(_Facet_base*) {}
}  // namespace std

extern "C" {

void _Smtx_lock_exclusive(SRWLOCK* lock) { AcquireSRWLockExclusive(lock); }
void _Smtx_lock_shared(SRWLOCK* lock) { AcquireSRWLockShared(lock); }
int _Smtx_try_lock_exclusive(SRWLOCK* lock) { return TryAcquireSRWLockExclusive(lock); }
int _Smtx_try_lock_shared(SRWLOCK* lock) { return TryAcquireSRWLockShared(lock); }
void _Smtx_unlock_exclusive(SRWLOCK* lock) { ReleaseSRWLockExclusive(lock); }
void _Smtx_unlock_shared(SRWLOCK* lock) { ReleaseSRWLockShared(lock); }

void _Thrd_sleep_for(DWORD milliseconds) { Sleep(milliseconds); }

// msvcp140.dll has the older form of the wait, which takes a deadline, and a clock of 100 ns ticks.
__declspec(dllimport) int _Cnd_timedwait(void* condition, void* mutex, const _timespec64* deadline);
__declspec(dllimport) long long _Xtime_get_ticks();

int _Cnd_timedwait_for(void* condition, void* mutex, unsigned milliseconds) {
  constexpr long long kTicksInASecond = 10'000'000;
  const long long ticks = _Xtime_get_ticks() + milliseconds * (kTicksInASecond / 1000);
  const _timespec64 deadline{ticks / kTicksInASecond,
                             static_cast<long>(ticks % kTicksInASecond * 100)};
  return _Cnd_timedwait(condition, mutex, &deadline);
}

int _Cnd_timedwait_for_unchecked(void* condition, void* mutex, unsigned milliseconds) {
  return _Cnd_timedwait_for(condition, mutex, milliseconds);
}

// std::call_once imports two functions of Windows under other names.
extern const auto __imp___std_init_once_begin_initialize = InitOnceBeginInitialize;
extern const auto __imp___std_init_once_complete = InitOnceComplete;
[[noreturn]] void __std_init_once_link_alternate_names_and_abort() { abort(); }

size_t __std_get_string_size_without_trailing_whitespace(const char* text, size_t size) {
  while (size > 0 && static_cast<unsigned char>(text[size - 1]) <= ' ') --size;
  return size;
}

size_t __std_system_error_allocate_message(DWORD error, char** message) {
  const DWORD size = FormatMessageA(
      FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_ALLOCATE_BUFFER,
      nullptr, error, 0, reinterpret_cast<char*>(message), 0, nullptr);
  return __std_get_string_size_without_trailing_whitespace(*message, size);
}

void __std_system_error_deallocate_message(char* message) { LocalFree(message); }

}  // extern "C"
