#include <algorithm>
#include <atomic>
#include <thread>

#include "os/child.hpp"
#include "os/windows.hpp"

namespace cuport::detail::os {
namespace {

std::atomic<bool> was_interrupted{false};

// The console sends its events to the child as well, so nothing has to be passed on.
BOOL WINAPI note_interrupt(DWORD event) {
  was_interrupted = true;
  return outlast_interrupts(event);
}

}  // namespace

Supervisor::Supervisor() { SetConsoleCtrlHandler(note_interrupt, TRUE); }
Supervisor::~Supervisor() { SetConsoleCtrlHandler(note_interrupt, FALSE); }

Exit Supervisor::run(const Words& command) const {
  throw_if_interrupted();
  const int status = run_to_its_end(to_path(command[0]), command);
  throw_if_interrupted();
  return {status, 0};
}

void Supervisor::throw_if_interrupted() const {
  if (was_interrupted) throw Interrupted();
}

int usable_cores() {
  return std::max<int>(static_cast<int>(std::thread::hardware_concurrency()), 1);
}

}  // namespace cuport::detail::os
