# CMake gives a program five seconds to list its tests. Under Wine the first run takes longer, since
# it sets up the bridge to CUDA.
include("${CMAKE_ROOT}/Modules/GoogleTest.cmake")

function(gtest_discover_tests target)
  _gtest_discover_tests(${target} ${ARGN} DISCOVERY_TIMEOUT 600)
endfunction()
