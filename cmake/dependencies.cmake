# Each dependency comes from find_package, and is fetched only when it is missing.

include(FetchContent)

# cuport_require(<package> <oldest version> <GitHub repository> <tag to fetch>)
macro(cuport_require package version repository tag)
  find_package(${package} ${version} CONFIG QUIET)
  if(NOT ${package}_FOUND)
    message(STATUS "cuport: ${package} ${version} or later is not installed; fetching ${tag}")
    # Under the name GTest, this would set gtest_SOURCE_DIR, which GoogleMock reads with MSVC.
    get_filename_component(cuport_content ${repository} NAME)
    FetchContent_Declare(${cuport_content} GIT_REPOSITORY https://github.com/${repository}.git
                         GIT_TAG ${tag} GIT_SHALLOW ON)
    FetchContent_MakeAvailable(${cuport_content})
  endif()
endmacro()

# The same for a library of headers, which becomes <target>. It is fetched by the build, and only if
# something that needs it is compiled, so that a project which links cuport::math fetches nothing.
# The arguments after <tag> are macros that its users need.
function(cuport_require_headers target package version repository tag)
  if(NOT TARGET ${target})
    find_package(${package} ${version} CONFIG QUIET)
  endif()
  if(TARGET ${target})
    return()
  endif()
  add_library(${target} INTERFACE IMPORTED)
  string(TOUPPER ${package} name)
  set(folder ${FETCHCONTENT_SOURCE_DIR_${name}})
  if(NOT folder)
    set(folder ${PROJECT_BINARY_DIR}/fetched/${package})
    file(MAKE_DIRECTORY ${folder}/include)
    add_custom_command(OUTPUT ${folder}-${tag}.done
      COMMAND ${CMAKE_COMMAND} -E rm -rf ${folder}
      COMMAND git -c advice.detachedHead=false clone --quiet --depth 1 --branch ${tag}
              https://github.com/${repository}.git ${folder}
      COMMAND ${CMAKE_COMMAND} -E touch ${folder}-${tag}.done
      COMMENT "cuport: ${package} ${version} or later is not installed; fetching ${tag} with git"
      VERBATIM)
    add_custom_target(cuport_fetch_${package} DEPENDS ${folder}-${tag}.done)
    add_dependencies(${target} cuport_fetch_${package})
  endif()
  target_include_directories(${target} INTERFACE ${folder}/include)
  target_compile_definitions(${target} INTERFACE ${ARGN})
endfunction()

cuport_require_headers(fmt::fmt-header-only fmt 9 fmtlib/fmt 11.1.4 FMT_HEADER_ONLY=1)
cuport_require_headers(nlohmann_json::nlohmann_json nlohmann_json 3.10 nlohmann/json v3.11.3)

if(CUPORT_BUILD_TESTS AND NOT TARGET GTest::gtest_main)
  set(INSTALL_GTEST OFF)
  set(gtest_force_shared_crt ON CACHE BOOL "" FORCE)
  cuport_require(GTest 1.12 google/googletest v1.15.2)
  if(NOT GTest_FOUND)
    # Nothing links it, and with MSVC it compiles all of GoogleTest once more.
    set_target_properties(gmock_main PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endif()

find_package(OpenMP COMPONENTS CXX)
