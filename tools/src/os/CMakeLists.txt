set(system posix)
if(WIN32)
  set(system windows)
endif()
cuport_add_part(os apart_${system}.cpp child_${system}.cpp
                files.cpp native_${system}.cpp process_${system}.cpp quoting.cpp replace.cpp
                scratch.cpp)
target_link_libraries(cuport_tool PRIVATE ${CMAKE_DL_LIBS})
if(WIN32)
  # Microsoft's C runtime warns of _wfopen and _wopen, whose `_s` forms open files unshared.
  target_compile_definitions(cuport_os_part PRIVATE _CRT_SECURE_NO_WARNINGS)
endif()
