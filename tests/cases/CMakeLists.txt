if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()

find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

# cuport_add_cases_test(<name> <script> [<argument>...])
function(cuport_add_cases_test name script)
  add_test(NAME Cases.${name}
           COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
  set_tests_properties(Cases.${name} PROPERTIES ENVIRONMENT NVCC=${CMAKE_CUDA_COMPILER})
endfunction()

cuport_add_cases_test(DriverNoticesEveryMismatch test_run.py)
cuport_add_cases_test(WorkOnLinuxBeforeAndAfterTheirCure run.py --toolchain g++)
cuport_add_cases_test(TurnFromRedToGreenUnderWine run.py --toolchain clang-cl)
set_tests_properties(Cases.TurnFromRedToGreenUnderWine PROPERTIES LABELS matrix)

if(CUPORT_WITH_CUDA AND CMAKE_CUDA_COMPILER_ID STREQUAL "NVIDIA")
  cuport_add_cases_test(TurnFromRedToGreenWithNvcc run.py --toolchain nvcc)
  set(on_windows run.py --toolchain windows-nvcc)
  cuport_add_cases_test(TurnFromRedToGreenWithWindowsNvcc ${on_windows})
  cuport_add_cases_test(PowTurnsFromRedToGreenWithMsvc1927 ${on_windows} --msvc 19.27
    pow_float_double)
  cuport_add_cases_test(RoundingTurnsFromRedToGreenWithMsvc1928 ${on_windows} --msvc 19.28
    floor_ceil_float)
  cuport_add_cases_test(RoundingTurnsFromRedToGreenWithMsvc1951 ${on_windows} --msvc 19.51
    --cuda 13.5 round_half_away)
endif()
