// Runs programs that take long, and that must have the time to tidy up when this one is stopped.
#ifndef CUPORT_TOOLS_OS_CHILD_HPP
#define CUPORT_TOOLS_OS_CHILD_HPP

#include <exception>

#include "os/process.hpp"

namespace cuport::detail::os {

struct Interrupted : std::exception {
  const char* what() const noexcept override { return "interrupted"; }
};

struct Exit {
  int status = 0;
  /// The signal that killed the program; 0 if none did.
  int signal = 0;
};

/// While one lives, Ctrl+C or a request to end does not end this program, so that destructors
/// run. It is passed on to the child, and then thrown as Interrupted. Only one may live at a time.
class Supervisor {
 public:
  Supervisor();
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;
  ~Supervisor();

  /// Runs a program with this one's streams and environment, for as long as it takes.
  Exit run(const Words& command) const;
  void throw_if_interrupted() const;
};

/// How many cores this program may run on.
int usable_cores();

}  // namespace cuport::detail::os

#endif
