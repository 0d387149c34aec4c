#include "tasks.hpp"

#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include <csignal>
#include <cstddef>
#include <cstdint>

namespace cuport::bridge {
namespace {

class Stack {
 public:
  Stack() = default;
  Stack(const Stack&) = delete;
  Stack& operator=(const Stack&) = delete;
  ~Stack() { munmap(bottom_, kSize); }

  [[nodiscard]] bool is_usable() const { return is_usable_; }
  [[nodiscard]] char* top() const { return bottom_ + kSize; }

 private:
  // Linux gives a thread this much.
  static constexpr std::size_t kSize = std::size_t{8} << 20;
  static constexpr std::size_t kGuard = std::size_t{1} << 16;
  char* bottom_ = static_cast<char*>(
      mmap(nullptr, kSize, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0));
  bool is_usable_ = mprotect(bottom_ + kGuard, kSize - kGuard, PROT_READ | PROT_WRITE) == 0;
};

thread_local const Stack stack;
// A callback may call CUDA while its task is paused. The new task starts below the paused one.
thread_local void* in_use_down_to = nullptr;
thread_local Task* running = nullptr;

// These keep what Linux's convention has a function preserve, with the x87 control word.
#define SAVE_REGISTERS                                                       \
  "pushq %rbx; pushq %rbp; pushq %r12; pushq %r13; pushq %r14; pushq %r15\n" \
  "pushq $0; fnstcw (%rsp)\n"
#define RESTORE_REGISTERS     \
  "fldcw (%rsp); popq %rax\n" \
  "popq %r15; popq %r14; popq %r13; popq %r12; popq %rbp; popq %rbx\n"

__attribute__((naked)) void switch_stacks(void** /*from*/, void* /*to*/) {
  __asm__(SAVE_REGISTERS "movq %rsp, (%rdi); movq %rsi, %rsp\n" RESTORE_REGISTERS "ret");
}

// When `function` returns, this goes back to whatever stack is then in `*from`. Each call is paired
// with its return, which the processor therefore predicts. Linux rounds `long double` to 64 bits,
// by the control word 0x37f, and Windows to 53.
__attribute__((naked)) void call_on_stack(void** /*from*/, void* /*top*/, Task* /*task*/,
                                          void (* /*function*/)(Task*)) {
  __asm__(SAVE_REGISTERS
          "movq %rsp, (%rdi); movq %rdi, %rbx; movq %rsi, %rsp\n"
          "pushq $0x37f; fldcw (%rsp); popq %rax\n"
          "movq %rdx, %rdi; callq *%rcx\n"
          "movq (%rbx), %rsp\n" RESTORE_REGISTERS "ret");
}

void run(Task* task) {
  task->work(task->frame);
  task->state = Task::State::done;
}

void leave(Task::State state) {
  Task& task = *running;
  task.state = state;
  switch_stacks(&task.own_stack, task.wine_stack);
}

void leave_after_fault() { leave(Task::State::faulted); }

char* top_of_free_stack() {
  char* const top = in_use_down_to != nullptr ? static_cast<char*>(in_use_down_to) : stack.top();
  return top - reinterpret_cast<std::uintptr_t>(top) % 16;
}

struct Signal {
  int number;
  unsigned exception;
  struct sigaction wines_action;
};

Signal signals[] = {
    {SIGSEGV, 0xC0000005, {}},  // STATUS_ACCESS_VIOLATION
    {SIGBUS, 0xC0000006, {}},   // STATUS_IN_PAGE_ERROR
    {SIGILL, 0xC000001D, {}},   // STATUS_ILLEGAL_INSTRUCTION
    {SIGFPE, 0xC0000094, {}},   // STATUS_INTEGER_DIVIDE_BY_ZERO
    {SIGABRT, 0xC0000409, {}},  // This is what abort() gives on Windows.
};
constexpr unsigned kStatusNoMemory = 0xC0000017;

void (*report_for_linux_thread)(const Fault&) = nullptr;

// Wine gives each of its threads a stack for signals, and its handlers work on no other thread.
bool is_windows_thread() {
  stack_t for_signals{};
  sigaltstack(nullptr, &for_signals);
  return (for_signals.ss_flags & SS_DISABLE) == 0;
}

void on_signal(int number, siginfo_t* details, void* context) {
  const Signal* signal = signals;
  while (signal->number != number) ++signal;
  constexpr greg_t kPageFaultOnWrite = 2;
  greg_t* const registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
  const Fault fault{signal->exception, (registers[REG_ERR] & kPageFaultOnWrite) != 0,
                    reinterpret_cast<Word>(details->si_addr)};
  if (!is_windows_thread()) {
    report_for_linux_thread(fault);
    _exit(128 + number);
  }
  if (running == nullptr) return signal->wines_action.sa_sigaction(number, details, context);
  running->fault = fault;
  registers[REG_RSP] = reinterpret_cast<greg_t>(top_of_free_stack() - sizeof(void*));
  registers[REG_RIP] = reinterpret_cast<greg_t>(leave_after_fault);
}

}  // namespace

void resume(Task& task) {
  if (!stack.is_usable()) {
    task.state = Task::State::faulted;
    task.fault.exception = kStatusNoMemory;
    return;
  }
  running = &task;
  if (task.state == Task::State::fresh) {
    call_on_stack(&task.wine_stack, top_of_free_stack(), &task, run);
  } else {
    switch_stacks(&task.wine_stack, task.own_stack);
  }
  running = nullptr;
  if (task.state == Task::State::asking) in_use_down_to = task.own_stack;
}

bool ask_own_thread(Request& request) {
  if (running == nullptr) return false;
  void* const before = in_use_down_to;
  running->request = &request;
  leave(Task::State::asking);
  in_use_down_to = before;
  return true;
}

void catch_faults(void (*report)(const Fault&)) {
  report_for_linux_thread = report;
  for (Signal& signal : signals) {
    sigaction(signal.number, nullptr, &signal.wines_action);
    struct sigaction own = signal.wines_action;
    own.sa_sigaction = on_signal;
    sigaction(signal.number, &own, nullptr);
  }
}

}  // namespace cuport::bridge
