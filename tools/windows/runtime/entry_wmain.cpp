#include "start.hpp"

extern "C" int wmain(int count, wchar_t** arguments, wchar_t** environment);

extern "C" __declspec(dllimport) wchar_t** _get_initial_wide_environment();

extern "C" void wmainCRTStartup() {
  cuport_runtime::start_program(/*has_console=*/true, /*is_wide=*/true);
  exit(wmain(__argc, __wargv, _get_initial_wide_environment()));
}
