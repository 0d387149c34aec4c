// Lists what was not examined, so that the verdict claims no more than was seen.
#ifndef CUPORT_TOOLS_CHECK_OUTPUT_GAPS_HPP
#define CUPORT_TOOLS_CHECK_OUTPUT_GAPS_HPP

#include <vector>

#include "check/clang/parsing.hpp"
#include "report/report.hpp"

namespace cuport::detail {

std::vector<report::Gap> find_gaps(const Facts& facts, const Parsed& parsed);

}  // namespace cuport::detail

#endif
