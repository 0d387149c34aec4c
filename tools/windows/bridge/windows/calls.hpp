// Calls from Windows into Linux. clang knows both calling conventions, so it moves the arguments.
#pragma once

#include "../halves.hpp"

// The generated DLLs reach these through cuport_bridge.dll's import library.
#ifdef CUPORT_GENERATED
#define CUPORT_SHARED __declspec(dllimport)
#else
#define CUPORT_SHARED __declspec(dllexport)
#endif

namespace cuport::bridge {

/// A function of one of Linux's libraries. Its address is looked up at its first call.
struct Function {
  const char* library;
  const char* name;
  void* address;
};

const LinuxHalf& linux_half();

/// Runs `work(frame)` on this thread's Linux stack. A fault there is reported under `name`, and
/// raised as a Windows exception.
CUPORT_SHARED void run_task(const char* name, void (*work)(void*), void* frame);

CUPORT_SHARED void* look_up(Function& function);

/// These enclose each forwarded call. The result is false if the program is exiting, and Windows
/// has ended a thread inside a call. That thread may hold any of the library's locks.
CUPORT_SHARED bool begin_call();
CUPORT_SHARED void end_call();

/// Ends the program, and says that `function` is not forwarded.
[[noreturn]] CUPORT_SHARED void stop(const char* function, const char* reason);

/// Keeps a DLL loaded, since Linux's libraries stay loaded and may hold its addresses.
CUPORT_SHARED bool pin(void* module);

template <class Work>
void run_task(const char* name, Work work) {
  run_task(name, [](void* frame) { (*static_cast<Work*>(frame))(); }, &work);
}

template <class Result, class... Parameters, class... Arguments>
Result call_linux(const char* name, Result(CUPORT_LINUX_ABI* function)(Parameters...),
                  Arguments... arguments) {
  if constexpr (__is_same(Result, void)) {
    run_task(name, [&] { function(arguments...); });
  } else {
    Result result;
    run_task(name, [&] { result = function(arguments...); });
    return result;
  }
}

/// Functions whose arguments have the same sizes and kinds share one instance.
template <class Result, class... Parameters>
__attribute__((noinline)) Result forward(Function& function, Parameters... arguments) {
  struct Call {
    const bool is_safe = begin_call();
    ~Call() { end_call(); }
  } call;
  if (!call.is_safe) {
    // This is cudaErrorCudartUnloading, and an error for every other library. A function with
    // another kind of result, such as an error's name, takes no lock.
    constexpr int kUnloading = 4;
    if constexpr (__is_same(Result, void) || __is_same(Result, int)) return Result(kUnloading);
  }
  void* address = __atomic_load_n(&function.address, __ATOMIC_ACQUIRE);
  if (address == nullptr) address = look_up(function);
  using Pointer = Result(CUPORT_LINUX_ABI*)(Parameters...);
  return call_linux(function.name, reinterpret_cast<Pointer>(address), arguments...);
}

}  // namespace cuport::bridge
