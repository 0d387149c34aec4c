#include "requests.hpp"

#include <fcntl.h>
#include <poll.h>
#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <ctime>

#include "tasks.hpp"

namespace cuport::bridge {
namespace {

WindowsHalf windows{};
std::atomic<bool> is_refusing{false};
// A pipe is the queue, since Windows may end a worker at any moment, and a pipe has no lock that
// the worker could then be holding.
int queue[2];

struct Queued : Request {
  sem_t done;
};

/// Whether the request was finished within a moment.
bool wait_briefly(Queued& request) {
  constexpr long kSecond = 1'000'000'000;
  timespec until{};
  clock_gettime(CLOCK_REALTIME, &until);
  until.tv_nsec += kSecond / 50;
  until.tv_sec += until.tv_nsec / kSecond;
  until.tv_nsec %= kSecond;
  return sem_timedwait(&request.done, &until) == 0;
}

}  // namespace

bool accept_requests(const WindowsHalf& functions) {
  windows = functions;
  return pipe2(queue, O_CLOEXEC) == 0 && fcntl(queue[0], F_SETFL, O_NONBLOCK) == 0;
}

const WindowsHalf& windows_half() { return windows; }

std::optional<Word> perform(Request request) {
  if (ask_own_thread(request)) return request.result;
  if (is_refusing) return std::nullopt;
  Queued queued{request, {}};
  sem_init(&queued.done, 0, 0);
  const Word address = reinterpret_cast<Word>(&queued);
  TEMP_FAILURE_RETRY(write(queue[1], &address, sizeof address));
  while (!wait_briefly(queued)) {
    if (is_refusing) return std::nullopt;
  }
  return queued.result;
}

Request* take_request() {
  constexpr int kMilliseconds = 500;
  Word address = 0;
  pollfd readable{queue[0], POLLIN, 0};
  while (read(queue[0], &address, sizeof address) < 0 && poll(&readable, 1, kMilliseconds) != 0) {
  }
  return __builtin_bit_cast(Queued*, address);
}

void finish_request(Request* request) { sem_post(&static_cast<Queued*>(request)->done); }

void refuse_requests() { is_refusing = true; }

void stop(const char* function, const std::string& reason) {
  call_windows(windows.stop, function, reason.c_str());
  _exit(kStoppedStatus);
}

}  // namespace cuport::bridge
