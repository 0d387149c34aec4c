# The Python package's compiled module. pip builds it; see pyproject.toml.

find_package(Python 3.9 REQUIRED COMPONENTS Interpreter Development.Module
             ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(cuport_python STABLE_ABI NB_STATIC NOMINSIZE NB_SUPPRESS_WARNINGS
  NB_DOMAIN cuport
  src/arrays.cpp src/batch_norm.cpp src/context.cpp src/converted_module.cpp src/dense.cpp
  src/entries.cpp src/flow.cpp src/generation.cpp src/layer_call.cpp src/module.cpp src/neat.cpp
  src/pytorch.cpp)
cuport_own_code(cuport_python)
set_target_properties(cuport_python PROPERTIES OUTPUT_NAME _native)
target_link_libraries(cuport_python PRIVATE cuport::kernels)
target_compile_definitions(cuport_python PRIVATE CUPORT_VERSION_TEXT="${PROJECT_VERSION}")
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  # Keeps this module's CUDA runtime apart from PyTorch's, which may be another version.
  target_link_options(cuport_python PRIVATE LINKER:--exclude-libs,ALL)
endif()

if(SKBUILD)
  install(TARGETS cuport_python LIBRARY DESTINATION .)
endif()

# A released wheel must work on a Windows without Microsoft's C++ runtime. The program finds that in
# its own folder; the module gets renamed copies from delvewheel, as pyproject.toml says.
if(MSVC AND DEFINED ENV{CIBUILDWHEEL})
  include(InstallRequiredSystemLibraries)
  if(NOT CMAKE_INSTALL_SYSTEM_RUNTIME_LIBS MATCHES "msvcp140\\.dll")
    message(FATAL_ERROR "cuport: the wheel needs msvcp140.dll. Install Visual Studio's component "
                        "Microsoft.VisualStudio.Component.VC.Redist.14.Latest.")
  endif()
endif()
