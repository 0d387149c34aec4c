#include "check/clang/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "os/child.hpp"
#include "terminal.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

constexpr const char* kClearLine = "\r\x1b[K";
constexpr std::chrono::milliseconds kTerminalInterval{200};
constexpr std::chrono::milliseconds kLogInterval{5000};

}  // namespace

Progress::Progress(std::string_view activity, std::size_t total)
    : activity_(activity), total_(total), is_terminal_(standard_error().is_terminal()) {}

Progress::~Progress() {
  if (is_terminal_ && is_shown_) standard_error().write(kClearLine);
}

void Progress::step() {
  ++done_;
  if (Clock::now() - last_shown_ < (is_terminal_ ? kTerminalInterval : kLogInterval)) return;
  const std::string line = text("cuport: {} {}/{}", activity_, done_, total_);
  standard_error().write(is_terminal_ ? kClearLine + line : line + "\n");
  last_shown_ = Clock::now();
  is_shown_ = true;
}

std::size_t workers(int jobs) {
  return jobs > 0 ? static_cast<std::size_t>(jobs) : static_cast<std::size_t>(os::usable_cores());
}

void in_parallel(std::string_view activity, std::size_t count, int jobs,
                 const std::function<void(std::size_t)>& work) {
  Progress progress(activity, count);
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  std::exception_ptr failure;
  const auto take_work = [&] {
    try {
      for (std::size_t i = next++; i < count; i = next++) {
        work(i);
        const std::lock_guard lock(mutex);
        progress.step();
      }
    } catch (...) {
      const std::lock_guard lock(mutex);
      if (!failure) failure = std::current_exception();
      next = count;
    }
  };
  std::vector<std::thread> threads;
  for (std::size_t i = 1; i < std::min(workers(jobs), count); ++i) threads.emplace_back(take_work);
  take_work();
  for (std::thread& thread : threads) thread.join();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace cuport::detail
