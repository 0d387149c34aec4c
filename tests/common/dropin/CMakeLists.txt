cuport_add_test(dropin_test SOURCES dropin_test.cu LIBRARIES cuport::dropin)
cuport_add_test(spellings_test SOURCES spellings_test.cu)

# Programs written as for Linux: there they test the expectations, and with MSVC the stand-ins.
# tests/windows/test_under_wine.py builds the C files as C.
if(MSVC OR CMAKE_SYSTEM_NAME STREQUAL "Linux")
  function(cuport_add_dropin_program test source)
    cmake_path(GET source STEM stem)
    cuport_add_program(dropin_${stem} SOURCES ${source} LIBRARIES cuport::dropin)
    # MSVC calls POSIX's names deprecated, and Linux code converts sizes freely.
    target_compile_options(dropin_${stem} PRIVATE $<$<CXX_COMPILER_ID:MSVC>:/wd4996 /wd4267>)
    add_test(NAME Dropin.${test} COMMAND dropin_${stem})
  endfunction()
  cuport_add_dropin_program(BuiltinsGiveGccsResults programs/builtins.cpp)
  cuport_add_dropin_program(PosixHeadersWork programs/posix.cpp)
  cuport_add_dropin_program(GetoptGivesGlibcsResults programs/getopt.cpp)
endif()
