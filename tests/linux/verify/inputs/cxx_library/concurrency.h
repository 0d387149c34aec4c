#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <future>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <stdexcept>
#include <system_error>
#include <thread>
#include <typeinfo>

#include "show.h"

constexpr int kThreads = 4;
constexpr int kRounds = 20000;

template <class Work>
void race(Work work) {
  std::vector<std::thread> threads;
  for (int i = 0; i < kThreads; ++i) {
    threads.emplace_back([&] {
      for (int round = 0; round < kRounds; ++round) work();
    });
  }
  for (std::thread& thread : threads) thread.join();
}

template <class Integer>
void atomic_integer() {
  std::mt19937_64 engine(sizeof(Integer));
  std::atomic<Integer> value{0};
  std::uint64_t history = 0;
  for (int i = 0; i < 500; ++i) {
    const auto operand = static_cast<Integer>(engine());
    Integer expected = i % 2 == 0 ? value.load() : operand;
    const Integer results[] = {value.compare_exchange_strong(expected, operand),
                               expected,
                               value.fetch_add(operand),
                               value.fetch_xor(operand / 3),
                               value.fetch_sub(operand / 5),
                               value.fetch_or(operand / 7),
                               value.fetch_and(operand),
                               value.exchange(operand / 2),
                               ++value,
                               value--};
    for (const Integer result : results)
      history = history * 31 + static_cast<std::uint64_t>(result);
    value.store(operand / 9, i % 3 == 0 ? std::memory_order_release : std::memory_order_seq_cst);
  }
  race([&] { ++value; });
  SHOW(history);
  SHOW(+value.load());
}

template <int kSize>
struct Bytes {
  explicit Bytes(int value) {
    for (unsigned char& byte : bytes) byte = static_cast<unsigned char>(value);
  }
  unsigned char bytes[kSize];
};

template <int kSize>
void atomic_struct() {
  std::atomic<Bytes<kSize>> value{Bytes<kSize>(0)};
  std::atomic<int> torn{0};
  race([&] {
    Bytes<kSize> seen = value.load();
    if (seen.bytes[0] != seen.bytes[kSize - 1]) ++torn;
    while (!value.compare_exchange_weak(seen, Bytes<kSize>(seen.bytes[0] + 1))) continue;
  });
  SHOW(torn.load());
  SHOW(+value.exchange(Bytes<kSize>(1)).bytes[kSize - 1]);
}

inline void atomics() {
  atomic_integer<std::int8_t>();
  atomic_integer<std::uint16_t>();
  atomic_integer<std::int32_t>();
  atomic_integer<std::uint64_t>();
  atomic_struct<3>();
  atomic_struct<8>();
  atomic_struct<40>();

  double array[9];
  std::atomic<double*> pointer{array};
  pointer += 7;
  SHOW(--pointer - array);

  std::atomic_flag flag = ATOMIC_FLAG_INIT;
  int guarded = 0;
  race([&] {
    while (flag.test_and_set(std::memory_order_acquire)) std::this_thread::yield();
    ++guarded;
    flag.clear(std::memory_order_release);
  });
  SHOW(guarded);

  const auto shared = std::make_shared<int>(1);
  const std::weak_ptr<int> weak = shared;
  race([&] { std::vector<std::shared_ptr<int>>{shared, weak.lock(), shared}; });
  SHOW(shared.use_count());
}

inline void locks() {
  std::mutex mutex;
  std::recursive_mutex recursive;
  std::shared_timed_mutex shared;
  std::once_flag once;
  int counts[4] = {};
  SHOW(thrown<std::range_error>(
      [&] { std::call_once(once, [] { throw std::range_error("again"); }); }));
  race([&] {
    std::call_once(once, [&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      ++counts[0];
    });
    {
      const std::lock_guard<std::mutex> lock(mutex);
      counts[1] += counts[0];
    }
    {
      const std::lock_guard<std::recursive_mutex> outer(recursive);
      const std::lock_guard<std::recursive_mutex> inner(recursive);
      ++counts[2];
    }
  });
  {
    const std::shared_lock<std::shared_timed_mutex> reader(shared);
    std::thread([&] { counts[3] = shared.try_lock_for(std::chrono::milliseconds(5)); }).join();
  }
  SHOW(listed(counts));

  std::condition_variable changed;
  bool is_ready = false;
  std::unique_lock<std::mutex> lock(mutex);
  const auto start = std::chrono::steady_clock::now();
  SHOW(changed.wait_for(lock, std::chrono::milliseconds(10), [&] { return is_ready; }));
  SHOW(std::chrono::steady_clock::now() - start >= std::chrono::milliseconds(10));
  std::thread other([&] {
    std::unique_lock<std::mutex> own(mutex);
    is_ready = true;
    std::notify_all_at_thread_exit(changed, std::move(own));
  });
  changed.wait(lock, [&] { return is_ready; });
  other.join();
  SHOW(std::chrono::system_clock::to_time_t(std::chrono::system_clock::now()) - std::time(nullptr) <
       2);
  try {
    other.join();
  } catch (const std::system_error& error) {
    SHOW(error.code() == std::errc::invalid_argument);
  }
}

inline void futures() {
  SHOW(std::async(std::launch::async, [](int x) { return 2 * x; }, 21).get());
  SHOW(thrown<std::domain_error>([] {
    std::async(std::launch::async, [] { throw std::domain_error("from a thread"); }).get();
  }));
  std::promise<std::string> promise;
  const std::shared_future<std::string> future = promise.get_future();
  SHOW(future.wait_for(std::chrono::milliseconds(1)) == std::future_status::timeout);
  std::thread([&] { promise.set_value_at_thread_exit("at the end"); }).join();
  SHOW(future.get());
  try {
    std::future<int> orphan = std::promise<int>().get_future();
    orphan.get();
  } catch (const std::future_error& error) {
    SHOW(error.code() == std::future_errc::broken_promise);
  }
}

inline void exceptions() {
  // The optimiser would drop an allocation whose result is not used.
  static void* volatile too_much;
  const std::exception_ptr made = std::make_exception_ptr(std::out_of_range(std::string(40, 'x')));
  SHOW(thrown<std::logic_error>([&] { std::rethrow_exception(made); }));
  SHOW(std::current_exception() == nullptr);
  try {
    try {
      throw std::overflow_error("inner");
    } catch (...) {
      std::throw_with_nested(std::runtime_error("outer"));
    }
  } catch (const std::runtime_error& outer) {
    SHOW(thrown<std::overflow_error>([&] { std::rethrow_if_nested(outer); }));
    SHOW(
        thrown<std::bad_cast>([&] { (void)dynamic_cast<const std::range_error&>(outer); }).empty());
  }
  SHOW(thrown<std::out_of_range>([] { (void)std::vector<int>().at(1); }).empty());
  SHOW(thrown<std::invalid_argument>([] { (void)std::stoi("x"); }).empty());
  std::set_new_handler([] {
    std::cout << "the new handler gives up\n";
    std::set_new_handler(nullptr);
  });
  SHOW(thrown<std::bad_alloc>([] { too_much = ::operator new(~0ULL / 4); }).empty());
  SHOW(std::make_error_code(std::errc::no_such_file_or_directory).message());
  // The code for a missing file is 2 on both systems.
  SHOW(std::error_code(2, std::system_category()) == std::errc::no_such_file_or_directory);
#ifdef _WIN32
  const std::error_code denied(5, std::system_category());
#else
  const std::error_code denied(13, std::system_category());
#endif
  SHOW(denied == std::errc::permission_denied);
  SHOW(denied.message().find("denied") != std::string::npos);
}
