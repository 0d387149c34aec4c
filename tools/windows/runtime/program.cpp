// What the four entry points of programs share.
#include <eh.h>

#include "start.hpp"

extern "C" {
__declspec(dllimport) void _set_app_type(int);
__declspec(dllimport) int _configure_narrow_argv(int);
__declspec(dllimport) int _configure_wide_argv(int);
__declspec(dllimport) int _initialize_narrow_environment();
__declspec(dllimport) int _initialize_wide_environment();
__declspec(dllimport) void _register_thread_local_exe_atexit_callback(PIMAGE_TLS_CALLBACK);
__declspec(dllimport) void** __current_exception();
__declspec(dllimport) void** __current_exception_context();
}

namespace {

constexpr int kConsoleProgram = 1;
constexpr int kWindowedProgram = 2;
constexpr int kWithoutWildcards = 1;
constexpr int kCannotStart = 255;
constexpr DWORD kCxxException = 0xE06D7363;

LPTOP_LEVEL_EXCEPTION_FILTER earlier_filter;

// A terminate handler may ask for the current exception.
LONG WINAPI terminate_if_uncaught(EXCEPTION_POINTERS* exception) {
  if (exception->ExceptionRecord->ExceptionCode != kCxxException) {
    return earlier_filter != nullptr ? earlier_filter(exception) : EXCEPTION_CONTINUE_SEARCH;
  }
  *__current_exception() = exception->ExceptionRecord;
  *__current_exception_context() = exception->ContextRecord;
  terminate();
}

}  // namespace

void cuport_runtime::start_program(bool has_console, bool is_wide) {
  _set_app_type(has_console ? kConsoleProgram : kWindowedProgram);
  earlier_filter = SetUnhandledExceptionFilter(terminate_if_uncaught);
  // `exit` then destroys this thread's thread_local variables before the static ones.
  _register_thread_local_exe_atexit_callback(on_thread_event);
  const auto read_arguments = is_wide ? _configure_wide_argv : _configure_narrow_argv;
  const auto read_environment =
      is_wide ? _initialize_wide_environment : _initialize_narrow_environment;
  if (read_arguments(kWithoutWildcards) != 0 || read_environment() != 0 ||
      !initialize_module(/*is_dll=*/false)) {
    exit(kCannotStart);
  }
}
