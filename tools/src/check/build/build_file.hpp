// What the rules ask of a CMake file and of a Python script alike.
#ifndef CUPORT_TOOLS_CHECK_BUILD_BUILD_FILE_HPP
#define CUPORT_TOOLS_CHECK_BUILD_BUILD_FILE_HPP

#include <string_view>
#include <vector>

#include "check/build/mention.hpp"
#include "check/facts/facts.hpp"

namespace cuport::detail::build {

/// A script's strings or a CMake file's words, in the order of the text.
const std::vector<Mention>& values_in(const Facts& facts, const SourceFile& file);
/// Where a part of the value is written, or else where the value begins.
Place place_of(const SourceFile& file, const Mention& value, std::string_view part);
/// Whether the build that the file belongs to has adopted the drop-in, as `cuport port` makes it.
bool has_adopted_dropin(const Facts& facts, const SourceFile& file);

}  // namespace cuport::detail::build

#endif
