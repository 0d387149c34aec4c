// The initialisers and the exit functions of one program or DLL.
#include <intrin.h>

#include "start.hpp"

extern "C" {
__declspec(dllimport) int _initialize_onexit_table(ExitTable*);
__declspec(dllimport) int _register_onexit_function(ExitTable*, Function);
__declspec(dllimport) int _execute_onexit_table(ExitTable*);
__declspec(dllimport) int _crt_atexit(Function);
__declspec(dllimport) int _crt_at_quick_exit(Function);

extern UINT_PTR __security_cookie;

// An object that uses floating point names this.
int _fltused = 0;

// Microsoft's own <stdio.h> has the same two functions, and its printf and scanf ask them for their
// options. The linker keeps one of each.
__declspec(noinline) inline unsigned long long* __local_stdio_printf_options() {
  static unsigned long long options;
  return &options;
}
__declspec(noinline) inline unsigned long long* __local_stdio_scanf_options() {
  static unsigned long long options;
  return &options;
}
}

namespace {

// The linker sorts the sections by name, so every initialiser lies between two of these.
CUPORT_IN_SECTION(".CRT$XIA") const Initializer first_of_c[1] = {};
CUPORT_IN_SECTION(".CRT$XIZ") const Initializer last_of_c[1] = {};
CUPORT_IN_SECTION(".CRT$XCA") const Function first_constructor[1] = {};
CUPORT_IN_SECTION(".CRT$XCZ") const Function last_constructor[1] = {};

// A DLL keeps its exit functions to itself, since they must not run after it is unloaded.
bool has_own_table;
ExitTable own_table;

}  // namespace

extern "C" int atexit(Function function) {
  return has_own_table ? _register_onexit_function(&own_table, function) : _crt_atexit(function);
}

extern "C" _onexit_t _onexit(_onexit_t function) {
  return atexit(reinterpret_cast<Function>(function)) == 0 ? function : nullptr;
}

extern "C" int at_quick_exit(Function function) { return _crt_at_quick_exit(function); }

bool cuport_runtime::initialize_module(bool is_dll) {
  // As in Microsoft's, the top two bytes are zero, so that a string cannot overwrite it unseen.
  __security_cookie = (__rdtsc() ^ reinterpret_cast<UINT_PTR>(&own_table)) << 16 >> 16;
  *__local_stdio_printf_options() = kPrintfOptions;
  *__local_stdio_scanf_options() = kScanfOptions;
  has_own_table = is_dll;
  if (is_dll && _initialize_onexit_table(&own_table) != 0) return false;
  if (_initterm_e(first_of_c, last_of_c) != 0) return false;
  _initterm(first_constructor, last_constructor);
  on_thread_event(nullptr, DLL_THREAD_ATTACH, nullptr);
  return true;
}

void cuport_runtime::finalize_dll() { _execute_onexit_table(&own_table); }
