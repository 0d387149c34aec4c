#include "start.hpp"

extern "C" CUPORT_REPLACEABLE BOOL WINAPI DllMain(HINSTANCE, DWORD, void*) { return TRUE; }

extern "C" BOOL WINAPI _DllMainCRTStartup(HINSTANCE module, DWORD reason, void* reserved) {
  if (reason == DLL_PROCESS_ATTACH && !cuport_runtime::initialize_module(/*is_dll=*/true)) {
    return FALSE;
  }
  const BOOL result = DllMain(module, reason, reserved);
  if (reason == DLL_PROCESS_DETACH) cuport_runtime::finalize_dll();
  return result;
}
