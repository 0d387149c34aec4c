#ifndef CUPORT_TOOLS_CHECK_OUTPUT_DIFF_HPP
#define CUPORT_TOOLS_CHECK_OUTPUT_DIFF_HPP

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "check/source/source_file.hpp"
#include "terminal.hpp"

namespace cuport::detail {

/// The file's edits as a unified diff that `git apply` and `patch -p1` take; empty if it has none.
std::string unified_diff(const SourceFile& file, const Stream& colours);
/// The same for any file, under the name `path`. A side without a value is a file that is absent.
std::string unified_diff(std::string path, std::optional<std::string_view> before,
                         std::optional<std::string_view> after, const Stream& colours);

/// For each line of `before`, counted from 0, the number of its line in `after`, counted from 1. A
/// line that was replaced has the number of the line in its place.
std::vector<int> lines_after_edits(std::string_view before, std::string_view after);

}  // namespace cuport::detail

#endif
