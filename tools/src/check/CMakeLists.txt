# Nothing of LLVM is needed here: the program loads libclang when `check` runs.
include(model/embedded.cmake)
file(GLOB_RECURSE parts CONFIGURE_DEPENDS *.cpp)
cuport_add_command(check ${parts} ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
target_link_libraries(cuport_check_command PRIVATE cuport::math)
# A rule is a short file, and reading these would be most of its compile time.
target_precompile_headers(cuport_check_command PRIVATE <algorithm> <filesystem> <functional> <map>
                          <memory> <optional> <set> <string> <vector> <fmt/core.h>)
