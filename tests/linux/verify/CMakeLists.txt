if(NOT TARGET cuport_tool OR NOT CUPORT_INSTALL)
  message(STATUS "cuport: the program is not built or installed; windows and verify are not tested")
  return()
endif()
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

set(environment CUPORT=$<TARGET_FILE:cuport_tool> CUPORT_BUILD=${PROJECT_BINARY_DIR}
                CMAKE=${CMAKE_COMMAND} CXX=${CMAKE_CXX_COMPILER}
                PYTHONPATH=${PROJECT_SOURCE_DIR}/tools/windows)
if(CUPORT_WITH_CUDA AND CMAKE_CUDA_COMPILER_ID STREQUAL "NVIDIA")
  list(APPEND environment NVCC=${CMAKE_CUDA_COMPILER})
endif()

# A part that is set up during a test says so on the standard error that the test reads.
add_test(NAME Verify.SetsUpTheToolchain
         COMMAND cuport_tool windows setup --with cublas --with curand --with torch)
set_tests_properties(Verify.SetsUpTheToolchain PROPERTIES FIXTURES_SETUP windows_toolchain)

file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
list(TRANSFORM modules REPLACE "^test_(.*)\\.py$" "\\1")
foreach(name IN LISTS modules)
  add_test(NAME Verify.${name} COMMAND Python3::Interpreter -B -m unittest -v test_${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(Verify.${name} PROPERTIES ENVIRONMENT "${environment}"
                       FIXTURES_REQUIRED windows_toolchain SKIP_REGULAR_EXPRESSION "OK \\(skipped=")
endforeach()
set_tests_properties(Verify.libraries PROPERTIES LABELS matrix)
