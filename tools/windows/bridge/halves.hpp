// What the bridge's two halves hand to each other. They share an address space, but not a calling
// convention, a C runtime or a stack.
//
//   program ── cudart64_13.dll ── cuport_bridge.dll ─┊─ cuport_bridge.so ── libcudart.so.13
//              generated          windows/           ┊  linux/
//
// Each call into Linux is a Task, which runs on a stack that the Linux half keeps for the thread.
// Each call back into Windows is a Request.
#pragma once

#define CUPORT_WINDOWS_ABI __attribute__((ms_abi))
#define CUPORT_LINUX_ABI __attribute__((sysv_abi))

namespace cuport::bridge {

/// An integer or a pointer, as a register holds it.
using Word = unsigned long long;

/// A program that reaches what the bridge cannot do ends with this status.
constexpr unsigned kStoppedStatus = 125;

/// A call of a Windows function.
struct Request {
  Word function;
  Word arguments[5];
  Word result;
};

/// A signal in Linux's code, as Windows would describe it.
struct Fault {
  unsigned exception;
  Word was_write, address;
};

struct Task {
  enum class State { fresh, asking, done, faulted };

  void(CUPORT_WINDOWS_ABI* work)(void* frame);
  void* frame;
  State state = State::fresh;
  /// While the task is asking, the Windows half performs this, and then resumes the task.
  Request* request = nullptr;
  Fault fault = {};
  /// Only the Linux half reads these.
  void* wine_stack = nullptr;
  void* own_stack = nullptr;
};

/// What the Linux half may request.
struct WindowsHalf {
  /// `arguments` is a va_list of Windows. `stream` is 1 or 2.
  int(CUPORT_WINDOWS_ABI* print)(int stream, const char* format, const Word* arguments);
  int(CUPORT_WINDOWS_ABI* flush)(int stream);
  void(CUPORT_WINDOWS_ABI* stop)(const char* function, const char* reason);
  void(CUPORT_WINDOWS_ABI* report_fault_of_own_thread)(const Fault* fault);
};

/// What the Windows half may call in a task. The headers in linux/ describe each function.
struct LinuxHalf {
  void*(CUPORT_LINUX_ABI* find_function)(const char* library, const char* name);
  void(CUPORT_LINUX_ABI* adopt_environment)(const char* block);
  const char*(CUPORT_LINUX_ABI* name_of_function)(const void* address);
  Word(CUPORT_LINUX_ABI* bind_r9)(Word function, Word value);
  Word(CUPORT_LINUX_ABI* callback_for_linux)(Word function);
  Word(CUPORT_LINUX_ABI* callback_for_windows)(Word function);
  Request*(CUPORT_LINUX_ABI* take_request)();
  void(CUPORT_LINUX_ABI* finish_request)(Request* request);
  void(CUPORT_LINUX_ABI* prepare_for_exit)(bool are_libraries_idle);
  const void*(CUPORT_LINUX_ABI* adapt_image)(const void* image);
  const char*(CUPORT_LINUX_ABI* adapt_image_file)(const char* path);
};

struct Introduction {
  WindowsHalf windows;
  LinuxHalf linux_half;
};

/// The functions that Wine calls in the Linux half, with an Introduction and with a Task.
enum class Entry : unsigned { introduce, resume };

}  // namespace cuport::bridge
