// This folder is what Visual Studio's static libraries add to Microsoft's DLLs. Each source becomes
// one member of an archive, so a program takes only those that it needs.
#pragma once

#include <stdlib.h>
#include <windows.h>

/// Places a constant in a section, where it stays though no code names it.
#define CUPORT_IN_SECTION(name) \
  __pragma(section(name, read)) __declspec(allocate(name)) __attribute__((used))

/// A program may define its own in the place of such a function.
#define CUPORT_REPLACEABLE __attribute__((weak))

using Function = void (*)();
using Initializer = int (*)();

/// Microsoft's _onexit_table_t.
struct ExitTable {
  Function* first;
  Function* last;
  Function* end;
};

// These are in ucrtbase.dll, and in no public header.
extern "C" {
__declspec(dllimport) int _initterm_e(const Initializer* first, const Initializer* last);
__declspec(dllimport) void _initterm(const Function* first, const Function* last);
}

namespace cuport_runtime {

/// Visual Studio's defaults. In a wide format `%s` takes a wide string, and ties round to even.
constexpr unsigned long long kPrintfOptions = 0x04 | 0x20;
constexpr unsigned long long kScanfOptions = 0x02;

/// Runs the C initialisers and the constructors of this program or DLL.
bool initialize_module(bool is_dll);

/// Runs what this DLL gave to atexit.
void finalize_dll();

/// Prepares the process and this module, before `main` or one of its kin is called.
void start_program(bool has_console, bool is_wide);

/// Constructs or destroys this thread's thread_local variables.
void NTAPI on_thread_event(void* module, DWORD reason, void* reserved);

}  // namespace cuport_runtime
