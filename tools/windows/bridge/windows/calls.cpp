#include "calls.hpp"

#include "system.hpp"

namespace cuport::bridge {
namespace {

Word linux_library = 0;
Introduction halves{};
int calls_under_way = 0;
int idle_workers = 0;
bool has_workers = false;
void* first_caller = nullptr;

int print(int stream, const char* format, const Word* arguments) {
  constexpr Word kStandardRounding = 1 << 5;
  return __stdio_common_vfprintf(kStandardRounding, __acrt_iob_func(stream), format, nullptr,
                                 arguments);
}

int flush(int stream) { return fflush(__acrt_iob_func(stream)); }

/// Writes one line on standard error, after what the program has printed so far.
template <class... Texts>
void say(Texts... texts) {
  constexpr int kStandardError = -12;
  flush(1);
  flush(2);
  const char* const parts[] = {"cuport: ", texts..., "\n"};
  for (const char* part : parts) {
    unsigned written = 0;
    WriteFile(GetStdHandle(kStandardError), part, strlen(part), &written, nullptr);
  }
}

void raise(const Fault& fault) {
  constexpr unsigned kNotContinuable = 1;
  const Word details[] = {fault.was_write, fault.address};
  RaiseException(fault.exception, kNotContinuable, 2, details);
}

void report_fault_of_own_thread(const Fault* fault) {
  say("a thread of Linux's CUDA libraries crashed");
  raise(*fault);
}

void perform(Request& request) {
  const Word* given = request.arguments;
  const auto function =
      __builtin_bit_cast(Word (*)(Word, Word, Word, Word, Word), request.function);
  request.result = function(given[0], given[1], given[2], given[3], given[4]);
}

void start_worker();

/// Lets this worker end, unless no other is idle.
bool retire() {
  int idle = __atomic_load_n(&idle_workers, __ATOMIC_SEQ_CST);
  return idle > 1 && __atomic_compare_exchange_n(&idle_workers, &idle, idle - 1, false,
                                                 __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
}

// A program also ends with its last thread, which a worker must not prevent.
void exit_if_alone() {
  constexpr int kThreadAmILastThread = 12;
  unsigned is_alone = 0;
  unsigned status = 0;
  NtQueryInformationThread(GetCurrentThread(), kThreadAmILastThread, &is_alone, sizeof is_alone,
                           nullptr);
  if (is_alone != 0 && GetExitCodeThread(first_caller, &status) != 0) ExitProcess(status);
}

// The driver's own threads are unknown to Wine, so workers perform their requests. One is always
// idle, so that a callback that waits cannot hold up another.
unsigned serve_requests(void* /*unused*/) {
  for (;;) {
    Request* const request = call_linux("a callback", linux_half().take_request);
    if (request == nullptr) {
      if (retire()) return 0;
      exit_if_alone();
      continue;
    }
    if (__atomic_sub_fetch(&idle_workers, 1, __ATOMIC_SEQ_CST) == 0) start_worker();
    perform(*request);
    __atomic_add_fetch(&idle_workers, 1, __ATOMIC_SEQ_CST);
    call_linux("a callback", linux_half().finish_request, request);
  }
}

void start_worker() {
  __atomic_add_fetch(&idle_workers, 1, __ATOMIC_SEQ_CST);
  void* const thread = CreateThread(nullptr, 0, serve_requests, nullptr, 0, nullptr);
  if (thread == nullptr) stop("a callback", "Windows cannot start a thread for it");
  CloseHandle(thread);
}

// Windows ends every other thread before it detaches the DLLs, so no worker is left to answer.
// Returns whether the libraries can still be called.
bool prepare_for_exit() {
  static bool is_prepared = false;
  static bool was_idle = false;
  if (!is_prepared) {
    is_prepared = true;
    was_idle = calls_under_way == 0;
    call_linux("exit", linux_half().prepare_for_exit, was_idle);
  }
  return was_idle;
}

bool attach(void* module) {
  constexpr int kMemoryWineUnixFuncs = 1000;
  halves.windows = {print, flush, stop, report_fault_of_own_thread};
  return pin(module) &&
         NtQueryVirtualMemory(GetCurrentProcess(), module, kMemoryWineUnixFuncs, &linux_library,
                              sizeof linux_library, nullptr) == 0 &&
         __wine_unix_call_dispatcher(linux_library, Entry::introduce, &halves) == 0;
}

}  // namespace

const LinuxHalf& linux_half() { return halves.linux_half; }

void run_task(const char* name, void (*work)(void*), void* frame) {
  Task task{work, frame};
  for (;;) {
    __wine_unix_call_dispatcher(linux_library, Entry::resume, &task);
    if (task.state == Task::State::done) return;
    if (task.state != Task::State::asking) break;
    perform(*task.request);
  }
  say(name, " crashed inside Linux's library. Check the pointers that it was given.");
  raise(task.fault);
}

bool begin_call() {
  const bool is_safe = !RtlDllShutdownInProgress() || prepare_for_exit();
  __atomic_add_fetch(&calls_under_way, 1, __ATOMIC_RELAXED);
  return is_safe;
}

void end_call() { __atomic_sub_fetch(&calls_under_way, 1, __ATOMIC_RELAXED); }

void* look_up(Function& function) {
  if (!__atomic_exchange_n(&has_workers, true, __ATOMIC_SEQ_CST)) {
    constexpr unsigned kThreadQueryInformation = 0x40;
    first_caller = OpenThread(kThreadQueryInformation, 0, GetCurrentThreadId());
    start_worker();
  }
  // A library reads its variables as it starts, which is in the first call of some function.
  char* const environment = GetEnvironmentStringsA();
  call_linux(function.name, linux_half().adopt_environment, environment);
  FreeEnvironmentStringsA(environment);
  void* const address =
      call_linux(function.name, linux_half().find_function, function.library, function.name);
  __atomic_store_n(&function.address, address, __ATOMIC_RELEASE);
  return address;
}

void stop(const char* function, const char* reason) {
  say(function, " is not forwarded to Linux: ", reason);
  for (;;) TerminateProcess(GetCurrentProcess(), kStoppedStatus);
}

bool pin(void* module) {
  constexpr unsigned kPin = 1;
  constexpr unsigned kFromAddress = 4;
  return GetModuleHandleExA(kPin | kFromAddress, module, &module) != 0;
}

extern "C" int on_load_or_unload(void* module, unsigned reason, void* /*unused*/) {
  constexpr unsigned kProcessDetach = 0;
  constexpr unsigned kProcessAttach = 1;
  if (reason == kProcessDetach && linux_library != 0) prepare_for_exit();
  return reason != kProcessAttach || attach(module);
}

}  // namespace cuport::bridge
