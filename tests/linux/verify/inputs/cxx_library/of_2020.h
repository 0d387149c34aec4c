#pragma once

#include <barrier>
#include <bit>
#include <compare>
#include <latch>
#include <semaphore>
#include <source_location>
#include <stop_token>
#ifdef _WIN32
#include <format>
#endif

#include "concurrency.h"
#include "of_2017.h"

/// Two threads take turns, and each sleeps until the other wakes it.
template <class Value>
void take_turns(Value mine, Value yours) {
  std::atomic<Value> turn(mine);
  int rounds = 0;
  const auto play = [&](Value other) {
    for (int i = 0; i < 50; ++i) {
      turn.wait(other);
      if (++rounds % 25 == 0) std::this_thread::sleep_for(std::chrono::milliseconds(2));
      turn.store(other);
      turn.notify_one();
    }
  };
  std::thread partner(play, mine);
  play(yours);
  partner.join();
  SHOW(rounds);
}

inline void atomics_of_2020() {
  take_turns(true, false);
  take_turns<long long>(1, 2);
  take_turns(Bytes<24>(1), Bytes<24>(2));

  std::atomic<double> real;
  float plain_real = 0;
  int plain = 0;
  std::atomic<std::shared_ptr<int>> pointer = std::make_shared<int>(0);
  race([&] {
    real += 0.5;
    std::atomic_ref(plain_real).fetch_sub(0.25F);
    ++std::atomic_ref(plain);
    std::shared_ptr<int> seen = pointer.load();
    while (!pointer.compare_exchange_weak(seen, std::make_shared<int>(*seen + 1))) continue;
  });
  SHOW(listed(std::vector<double>{real, plain_real, 1.0 * plain, 1.0 * *pointer.load()}));

  int phases = 0;
  int guarded = 0;
  std::latch done(kThreads);
  std::barrier barrier(kThreads, [&]() noexcept { ++phases; });
  std::binary_semaphore semaphore(1);
  std::vector<std::jthread> threads;
  for (int i = 0; i < kThreads; ++i) {
    threads.emplace_back([&] {
      for (int phase = 0; phase < 5; ++phase) {
        semaphore.acquire();
        ++guarded;
        semaphore.release();
        barrier.arrive_and_wait();
      }
      done.count_down();
    });
  }
  done.wait();
  SHOW(phases * 100 + guarded);
}

inline void stopping() {
  std::mutex mutex;
  std::condition_variable_any never;
  std::string events;
  {
    std::latch has_started(1);
    const std::jthread worker([&](const std::stop_token& token) {
      std::unique_lock lock(mutex);
      events += never.wait_for(lock, token, std::chrono::milliseconds(2), [] { return false; })
                    ? "ready "
                    : "late ";
      has_started.count_down();
      events += never.wait(lock, token, [] { return false; }) ? "ready " : "stopped ";
    });
    has_started.wait();
    const std::lock_guard is_waiting(mutex);
  }
  std::stop_source source;
  const std::stop_callback kept(source.get_token(), [&] { events += "kept "; });
  {
    const std::stop_callback dropped(source.get_token(), [&] { events += "dropped "; });
  }
  SHOW(source.request_stop());
  SHOW(source.request_stop());
  const std::stop_callback late(source.get_token(), [&] { events += "at once"; });
  SHOW(events);
  const std::stop_token orphan = std::stop_source().get_token();
  SHOW(orphan.stop_possible());
}

template <class Unsigned>
void bits_of() {
  static_assert(std::countl_zero(Unsigned{4}) == (8 * sizeof(Unsigned)) - 3);
  static_assert(std::countr_zero(Unsigned{40}) == 3 && std::popcount(Unsigned{41}) == 3);
  std::mt19937_64 engine(4);
  std::uint64_t history = 0;
  for (int i = 0; i < 2000; ++i) {
    const std::uint64_t shifted = engine() >> i % 64;
    const auto x = static_cast<Unsigned>(shifted << engine() % 64);
    for (const int count : {std::popcount(x), std::countl_zero(x), std::countr_zero(x),
                            std::countl_one(x), static_cast<int>(std::bit_width(x))}) {
      history = history * 31 + count;
    }
    history += std::rotl(x, i) ^ std::bit_floor(x);
  }
  SHOW(history);
}

inline void bits() {
  bits_of<std::uint8_t>();
  bits_of<std::uint32_t>();
  bits_of<std::uint64_t>();
  SHOW(std::bit_cast<std::uint32_t>(1.5F));
}

inline void formatting() {
  std::mt19937_64 engine(5);
  for (int i = 0; i < 20; ++i) {
    const auto integer = static_cast<int>(engine() % 100000);
    const double real = integer / 7.0;
    // libstdc++ has <format> only from version 13.
#ifdef _WIN32
    std::cout << std::format("{:>8}|{:#x}|{:+.3f}|{:e}|{:<5}|\n", integer, integer, real, real,
                             "ab");
#else
    std::printf("%8d|%#x|%+.3f|%e|%-5s|\n", integer, integer, real, real, "ab");
#endif
  }
}

struct Record {
  std::vector<int> numbers;
  std::optional<std::string> name;
  std::array<double, 2> place;
  auto operator<=>(const Record&) const = default;
};

inline std::string caller(std::source_location where = std::source_location::current()) {
  const bool names_function =
      std::string_view(where.function_name()).find("utilities_of_2020") != std::string_view::npos;
  return std::filesystem::path(where.file_name()).filename().string() + ':' +
         std::to_string(where.line()) + (names_function ? " in it" : "");
}

constexpr int at_compile_time() {
  std::vector<int> numbers{3, 1, 2};
  std::string text = "a long text that leaves the object";
  text.insert(0, "xy");
  std::sort(numbers.begin(), numbers.end());
  std::copy(numbers.begin() + 1, numbers.end(), numbers.begin());
  return numbers[0] + static_cast<int>(text.find('g'));
}

inline void utilities_of_2020() {
  SHOW(caller());
  constexpr int kWorkedOut = at_compile_time();
  SHOW(kWorkedOut);
  const Record records[] = {
      {{1, 2}, {}, {0, 1}}, {{1, 2}, "a", {0, 1}}, {{1, 2}, "a", {0, NAN}}, {{1}, "b", {}}};
  for (const Record& a : records) {
    std::string orders;
    for (const Record& b : records) orders += a < b ? '<' : a > b ? '>' : a == b ? '=' : '?';
    SHOW(orders);
  }
  for (const double t : {0.0, 0.25, 1.0, 1.5, -2.0}) {
    SHOW(listed(std::array{std::lerp(1.0, 9.0, t), std::lerp(-4, 4, t), std::lerp(8.0, 2.0, t),
                           std::lerp(0.1, 0.1, t)}));
  }
  const std::chrono::year_month_day day(std::chrono::sys_days(std::chrono::days(19782)));
  SHOW(static_cast<int>(day.year()) * 100 + static_cast<unsigned>(day.day()));
}
