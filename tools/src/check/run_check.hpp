// The steps of `cuport check`.
#ifndef CUPORT_TOOLS_CHECK_RUN_CHECK_HPP
#define CUPORT_TOOLS_CHECK_RUN_CHECK_HPP

#include "front/command.hpp"

namespace cuport::detail {

/// `given` is the command line, without the settings. Returns the exit status.
int run_check(const front::Options& given);

}  // namespace cuport::detail

#endif
