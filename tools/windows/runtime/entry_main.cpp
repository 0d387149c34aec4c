#include "start.hpp"

int main(int count, char** arguments, char** environment);

extern "C" __declspec(dllimport) char** _get_initial_narrow_environment();

extern "C" void mainCRTStartup() {
  cuport_runtime::start_program(/*has_console=*/true, /*is_wide=*/false);
  exit(main(__argc, __argv, _get_initial_narrow_environment()));
}
