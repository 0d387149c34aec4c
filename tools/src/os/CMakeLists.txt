set(system posix)
if(WIN32)
  set(system windows)
endif()
cuport_add_part(os apart_${system}.cpp child_${system}.cpp
                files.cpp native_${system}.cpp process_${system}.cpp quoting.cpp replace.cpp
                scratch.cpp wildcards_${system}.cpp)
target_link_libraries(cuport_tool PRIVATE ${CMAKE_DL_LIBS} $<$<PLATFORM_ID:Windows>:shlwapi>)
