// What a port leaves to be done by hand.
#ifndef CUPORT_TOOLS_PORT_LEFTOVERS_HPP
#define CUPORT_TOOLS_PORT_LEFTOVERS_HPP

#include "port/account.hpp"

namespace cuport::detail::port {

/// The lines of a numbered list, with the most important first: what stops the Windows build, then
/// the errors that `check` finds, then the warnings. Findings of one rule are one item.
Words describe_leftovers(const Port& port, const projects::Outcome& verified);

}  // namespace cuport::detail::port

#endif
