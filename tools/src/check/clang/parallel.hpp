#ifndef CUPORT_TOOLS_CHECK_CLANG_PARALLEL_HPP
#define CUPORT_TOOLS_CHECK_CLANG_PARALLEL_HPP

#include <chrono>
#include <cstddef>
#include <functional>
#include <string_view>

namespace cuport::detail {

/// Shows "`activity` 3/10" on standard error if the work takes long: one line that rewrites itself
/// on a terminal, and an occasional line in a log.
class Progress {
 public:
  Progress(std::string_view activity, std::size_t total);
  ~Progress();

  void step();

 private:
  using Clock = std::chrono::steady_clock;

  std::string_view activity_;
  std::size_t total_;
  std::size_t done_ = 0;
  bool is_terminal_;
  bool is_shown_ = false;
  Clock::time_point last_shown_ = Clock::now();
};

/// `jobs`, or for 0 the number of cores.
std::size_t workers(int jobs);

/// Calls `work(i)` for each i below `count`, on `workers(jobs)` threads, showing the progress, and
/// rethrows the first exception.
void in_parallel(std::string_view activity, std::size_t count, int jobs,
                 const std::function<void(std::size_t)>& work);

}  // namespace cuport::detail

#endif
