#include "check/build/build_files.hpp"
#include "check/build/lexer.hpp"
#include "check/build/make_and_meson.hpp"
#include "check/rules/rule.hpp"

namespace cuport::detail {
namespace {

void check(Context& context, const SourceFile& file) {
  if (!file.describes_a_build || !is_well_formed(file)) return;
  if (file.kind == FileKind::python) build::check_setup_script(context, file);
  if (file.kind == FileKind::cmake) build::check_cmake_file(context, file);
  if (file.kind == FileKind::make) build::check_makefile(context, file);
  if (file.kind == FileKind::meson) build::check_meson_file(context, file);
}

Rule describe() {
  Rule rule;
  rule.name = "gcc-flag";
  rule.severity = Severity::warning;
  rule.summary = "A flag of GCC's that the build also gives to cl";
  rule.why =
      "cl ignores most of GCC's flags with a warning, so the build loses its optimisation or its "
      "OpenMP, and it stops at `-Wextra` and its kin (D8021). --fix adds a branch for Windows, "
      "with the flags that cuport.torch's BuildExtension would give MSVC, and leaves Linux's as "
      "they are. It follows each list to the tool that reads it, and edits none that nvcc shares "
      "with cl, or whose reader it cannot see. Makefiles and meson.build are reported and not "
      "edited; a Makefile gets one warning where CMake or Visual Studio can build the same folder.";
  rule.advice = "Pass it only when the compiler is not MSVC.";
  rule.symptoms = {
      {"D8021", "", "cl : Command line error D8021 : invalid numeric argument '/Wextra'"},
      {"D9002", "", "cl : Command line warning D9002 : ignoring unknown option '-fopenmp'"}};
  rule.example.file = "CMakeLists.txt";
  rule.example.before = R"(
target_compile_options(x PRIVATE -fopenmp -Wextra -fPIC)
)";
  rule.example.after = R"(
if(MSVC)
  target_compile_options(x PRIVATE /openmp /W4)
else()
  target_compile_options(x PRIVATE -fopenmp -Wextra -fPIC)
endif()
)";
  rule.on_build_file = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
