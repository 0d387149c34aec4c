if(CMAKE_CROSSCOMPILING OR WIN32)
  # The other folders drive this machine's own compilers and shell.
  add_subdirectory(common)
else()
  cuport_add_subdirectories()
endif()
