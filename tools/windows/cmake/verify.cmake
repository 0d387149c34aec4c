# `cuport verify` only configures, for the flags. It follows the branches of a build on Windows itself.
include("${CMAKE_CURRENT_LIST_DIR}/toolchain.cmake")
set(CMAKE_CROSSCOMPILING FALSE)
set(CMAKE_CUDA_ARCHITECTURES_NATIVE 86-real)

# A library's package for Linux has the same headers, and they are all that is needed.
foreach(kind INCLUDE LIBRARY PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} BOTH)
endforeach()
list(APPEND CMAKE_PREFIX_PATH /usr/local /usr /usr/lib/x86_64-linux-gnu/cmake)
set(CMAKE_IGNORE_PATH /usr/include /usr/local/include)
