// The detectors of GCC's options in build files. The file is well formed.
#ifndef CUPORT_TOOLS_CHECK_BUILD_BUILD_FILES_HPP
#define CUPORT_TOOLS_CHECK_BUILD_BUILD_FILES_HPP

#include "check/rules/rule.hpp"

namespace cuport::detail::build {

void check_setup_script(Context& context, const SourceFile& file);
void check_cmake_file(Context& context, const SourceFile& file);

}  // namespace cuport::detail::build

#endif
