// The storage of thread_local variables, with their constructors and destructors.
#include "start.hpp"

namespace {

struct Destructor {
  Function run;
  Destructor* earlier;
};
thread_local Destructor* latest_destructor;

CUPORT_IN_SECTION(".CRT$XDA") const Function first_constructor[1] = {};
CUPORT_IN_SECTION(".CRT$XDZ") const Function last_constructor[1] = {};

// The loader calls these functions in turn, up to the null pointer.
CUPORT_IN_SECTION(".CRT$XLA") const PIMAGE_TLS_CALLBACK callbacks = cuport_runtime::on_thread_event;
CUPORT_IN_SECTION(".CRT$XLZ") const PIMAGE_TLS_CALLBACK end_of_callbacks = nullptr;

#pragma section(".tls", read, write)
#pragma section(".tls$ZZZ", read, write)
__declspec(allocate(".tls")) char first_byte = 0;
__declspec(allocate(".tls$ZZZ")) char last_byte = 0;

}  // namespace

extern "C" {

ULONG _tls_index;

// The linker makes this the module's IMAGE_TLS_DIRECTORY.
extern const struct {
  const void* start;
  const void* end;
  const ULONG* index;
  const PIMAGE_TLS_CALLBACK* callbacks;
  DWORD size_of_zero_fill;
  DWORD characteristics;
} _tls_used = {&first_byte, &last_byte, &_tls_index, &callbacks, 0, 0};

// The compiler tests this before each use of a variable that has a constructor. A thread that ran
// before its DLL was loaded has had no callback.
thread_local bool __tls_guard;

void __dyn_tls_on_demand_init() {
  if (__tls_guard) return;
  __tls_guard = true;
  _initterm(first_constructor, last_constructor);
}

// An object with such a variable names this.
void NTAPI __dyn_tls_init(void* module, DWORD reason, void* reserved) {
  cuport_runtime::on_thread_event(module, reason, reserved);
}

int __tlregdtor(Function function) {
  auto* const entry = static_cast<Destructor*>(malloc(sizeof(Destructor)));
  if (entry == nullptr) abort();
  *entry = {function, latest_destructor};
  latest_destructor = entry;
  return 0;
}

}  // extern "C"

void NTAPI cuport_runtime::on_thread_event(void*, DWORD reason, void*) {
  if (reason == DLL_THREAD_ATTACH) __dyn_tls_on_demand_init();
  if (reason != DLL_THREAD_DETACH && reason != DLL_PROCESS_DETACH) return;
  // A destructor may construct another variable.
  while (latest_destructor != nullptr) {
    const Destructor entry = *latest_destructor;
    free(latest_destructor);
    latest_destructor = entry.earlier;
    entry.run();
  }
}
