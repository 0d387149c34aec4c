// What the stand-ins add to libc++ for C++20, and the iterators that they replace.
#include <algorithm>
#include <array>
#include <chrono>
#include <compare>
#include <ctime>
#include <deque>
#include <filesystem>
#include <iostream>
#include <optional>
#include <queue>
#include <span>
#include <sstream>
#include <stack>
#include <string>
#include <string_view>
#include <vector>
#ifdef _MSC_VER
#include <format>
#endif

using namespace std::chrono;

void print(std::partial_ordering order) { std::cout << (order > 0) - (order < 0) << '\n'; }

void orders() {
  const std::optional<int> none, two = 2;
  print(two <=> 3), print(3 <=> two), print(none <=> 1), print(two <=> std::nullopt);
  print(none <=> std::nullopt), print(two <=> none);
  print(seconds(1) <=> milliseconds(999)), print(sys_days(days(1)) <=> sys_seconds(hours(24)));
  const std::deque<int> low{1, 2}, high{1, 3};
  print(std::stack(low) <=> std::stack(high)), print(std::queue(high) <=> std::queue(low));
  std::vector<int> numbers{1, 2};
  print(low.begin() <=> low.end()), print(numbers.end() <=> numbers.cbegin());
}

void iterators() {
  std::array<int, 4> numbers{3, 1, 4, 2}, copy{};
  static_assert(std::contiguous_iterator<decltype(numbers.begin())>);
  std::ranges::sort(numbers);
  std::copy(numbers.crbegin(), numbers.crend(), copy.begin());
  for (const int each : std::span(1 + copy.begin(), copy.end())) std::cout << each << '\n';
  print(numbers.cend() <=> numbers.begin() + 2);
  constexpr std::string_view text = "a view";
  static_assert(*std::find(text.rbegin(), text.rend(), 'v') == text.begin()[2]);
  std::cout << std::string_view(text.begin() + 2, text.end()) << text.end() - text.begin() << '\n';
}

void views() {
  std::stringstream both("abcdef");
  both << "xy";
  std::ostringstream out;
  out << 12 << "345";
  out.seekp(1);
  std::cout << both.view() << ' ' << out.view() << ' ' << std::istringstream("in").view() << '\n';
}

// GCC 12 cannot write a point in time, so strftime says what is right.
void times(std::time_t count) {
#ifdef _MSC_VER
  const sys_seconds time{seconds(count)};
  std::cout << time << '|' << floor<days>(time) << '|' << hh_mm_ss(time - floor<days>(time)) << '|'
            << std::format("{:%Y/%j %a %H.%M %z%%}", time) << '|' << time + milliseconds(5) << '\n';
#else
  char text[200];
  std::strftime(text, sizeof text, "%F %T|%F|%T|%Y/%j %a %H.%M %z%%|%F %T.005",
                std::gmtime(&count));
  std::cout << text << '\n';
#endif
}

int main() {
  orders();
  iterators();
  views();
  for (const std::time_t count : {0LL, 951868799LL, 1735689600LL, 4102444861LL}) times(count);
  const std::hash<std::filesystem::path> hash;
  std::cout << (hash("a/b") == hash("a//b")) << is_clock_v<steady_clock> << is_clock_v<int> << '\n';
}
