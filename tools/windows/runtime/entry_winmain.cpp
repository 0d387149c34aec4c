#include "start.hpp"

extern "C" __declspec(dllimport) char* _get_narrow_winmain_command_line();

extern "C" void WinMainCRTStartup() {
  cuport_runtime::start_program(/*has_console=*/false, /*is_wide=*/false);
  exit(WinMain(GetModuleHandleW(nullptr), nullptr, _get_narrow_winmain_command_line(),
               SW_SHOWDEFAULT));
}
