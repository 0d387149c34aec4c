#include <chrono>
#include <system_error>
#include <thread>

#include "dll.h"
#include "show.h"

int main() {
  SHOW(thrown<DllError>(throw_own_error));
  SHOW(thrown<std::exception>(throw_own_error));
  try {
    throw_system_error();
  } catch (const std::system_error& error) {
    SHOW(error.code() == std::errc::timed_out);
  }
  const std::exception_ptr caught = catch_from([] { throw std::range_error("from the program"); });
  SHOW(thrown<std::range_error>([&] { std::rethrow_exception(caught); }));
  write_to(std::cout);
  SHOW(listed(*make_words()));

  const auto pause = [] { std::this_thread::sleep_for(std::chrono::milliseconds(30)); };
  std::atomic<int> value;
  std::once_flag flag;
  std::promise<int> promise;
  int count = 0;
  const std::jthread other([&] {
    pause();
    wake(value);
    value.wait(1);
    call_once_in_dll(flag, count);
    keep(promise);
  });
  value.wait(0);
  std::call_once(flag, [&] {
    value = 2;
    value.notify_one();
    pause();
    count += 10;
  });
  SHOW(promise.get_future().get());
  SHOW(count);
}
