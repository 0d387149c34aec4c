#include "start.hpp"

extern "C" __declspec(dllimport) wchar_t* _get_wide_winmain_command_line();

extern "C" void wWinMainCRTStartup() {
  cuport_runtime::start_program(/*has_console=*/false, /*is_wide=*/true);
  exit(wWinMain(GetModuleHandleW(nullptr), nullptr, _get_wide_winmain_command_line(),
                SW_SHOWDEFAULT));
}
