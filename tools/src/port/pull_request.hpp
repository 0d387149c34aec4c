// The text for a port's pull request.
#ifndef CUPORT_TOOLS_PORT_PULL_REQUEST_HPP
#define CUPORT_TOOLS_PORT_PULL_REQUEST_HPP

#include <string>

#include "front/command.hpp"
#include "port/account.hpp"

namespace cuport::detail::port {

/// Markdown, which claims only what `verified` shows. `given` is the command line, and the paths
/// in the text start at `top`.
std::string text_for_pull_request(const Port& port, const projects::Outcome& verified,
                                  const front::Options& given, const std::string& top);

}  // namespace cuport::detail::port

#endif
