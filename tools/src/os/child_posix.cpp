#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <system_error>

#include "os/child.hpp"
#include "os/native.hpp"

namespace cuport::detail::os {
namespace {

/// A shell gives this status for a program that cannot be started.
constexpr int kCannotStart = 126;

std::atomic<pid_t> running_child{0};
std::atomic<bool> was_interrupted{false};

void pass_on(int) {
  const int error = errno;
  was_interrupted = true;
  if (const pid_t child = running_child) kill(child, SIGTERM);
  errno = error;
}

/// A signal that is ignored, as under nohup, stays so.
void handle_interrupts(void (*handler)(int)) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(signal, handler) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

/// Returns 0 in the child, as fork() does. No interrupt falls between that and the noting of its
/// id.
pid_t start_child() {
  const Uninterrupted uninterrupted;
  if (was_interrupted) throw Interrupted();
  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  if (child == 0) {
    handle_interrupts(SIG_DFL);
    // The child must also end if this program is killed outright.
    prctl(PR_SET_PDEATHSIG, SIGTERM);
  }
  running_child = child;
  return child;
}

}  // namespace

Supervisor::Supervisor() {
  handle_interrupts(pass_on);
  // If it is ignored, children leave no status to wait for.
  std::signal(SIGCHLD, SIG_DFL);
}

Supervisor::~Supervisor() { handle_interrupts(SIG_DFL); }

Exit Supervisor::run(const Words& command) const {
  std::fflush(nullptr);
  const pid_t child = start_child();
  if (child == 0) {
    try {
      hand_over(command[0], command);
    } catch (const std::exception& error) {
      std::fprintf(stderr, "cuport: %s\n", error.what());
    }
    _exit(kCannotStart);
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  running_child = 0;
  throw_if_interrupted();
  return WIFSIGNALED(status) ? Exit{0, WTERMSIG(status)} : Exit{WEXITSTATUS(status), 0};
}

void Supervisor::throw_if_interrupted() const {
  if (was_interrupted) throw Interrupted();
}

int usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : CPU_SETSIZE;
}

}  // namespace cuport::detail::os
