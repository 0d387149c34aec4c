// Lets one thread alone construct a function's static variable.
//
// The compiler calls _Init_thread_header while the variable's guard is above this thread's epoch.
// It runs the constructor if the guard is then kUnderWay, and calls one of the other two after it.
#include <limits.h>

#include "start.hpp"

namespace {

constexpr int kNotStarted = 0;
constexpr int kUnderWay = -1;

SRWLOCK lock = SRWLOCK_INIT;
CONDITION_VARIABLE settled = CONDITION_VARIABLE_INIT;
int latest_epoch = INT_MIN;

}  // namespace

extern "C" {

thread_local int _Init_thread_epoch = INT_MIN;

void _Init_thread_header(volatile int* guard) {
  AcquireSRWLockExclusive(&lock);
  while (*guard == kUnderWay) SleepConditionVariableSRW(&settled, &lock, INFINITE, 0);
  if (*guard == kNotStarted) {
    *guard = kUnderWay;
  } else {
    _Init_thread_epoch = latest_epoch;
  }
  ReleaseSRWLockExclusive(&lock);
}

static void settle(volatile int* guard, bool is_constructed) {
  AcquireSRWLockExclusive(&lock);
  if (is_constructed) _Init_thread_epoch = ++latest_epoch;
  *guard = is_constructed ? latest_epoch : kNotStarted;
  ReleaseSRWLockExclusive(&lock);
  WakeAllConditionVariable(&settled);
}

void _Init_thread_footer(volatile int* guard) { settle(guard, /*is_constructed=*/true); }

void _Init_thread_abort(volatile int* guard) { settle(guard, /*is_constructed=*/false); }

}  // extern "C"
