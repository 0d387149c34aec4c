#pragma once

#include <algorithm>
#include <forward_list>
#include <iterator>
#include <map>
#include <ranges>
#include <span>
#include <string_view>

#include "show.h"

namespace ranges = std::ranges;
namespace views = std::views;

/// Runs the statement on a fresh copy `v` of the input, with `out` for its output.
#define AFTER(...)                                                 \
  {                                                                \
    std::vector<int> v = input;                                    \
    std::vector<int> written;                                      \
    [[maybe_unused]] const auto out = std::back_inserter(written); \
    __VA_ARGS__;                                                   \
    show(#__VA_ARGS__, listed(v) + "| " + listed(written));        \
  }

inline bool is_odd(int x) { return x % 2 != 0; }
inline int last_digit(int x) { return x % 10; }

inline void searches(const std::vector<int>& v, const std::vector<int>& sorted) {
  const auto at = [&](auto place) { return place - v.begin(); };
  const std::span part = std::span(v).subspan(5, 2);
  SHOW(listed(std::array{
      ranges::all_of(v, is_odd), ranges::any_of(v, is_odd), ranges::none_of(v, is_odd),
      ranges::equal(v, sorted), ranges::is_permutation(v, sorted), ranges::is_sorted(sorted),
      ranges::is_heap(v), ranges::is_partitioned(v, is_odd), ranges::binary_search(sorted, 7),
      ranges::includes(sorted, std::array{v[0]}), ranges::lexicographical_compare(sorted, v)}));
  SHOW(listed(
      std::array{at(ranges::find(v, 3, last_digit)),
                 at(ranges::find_if(v, is_odd)),
                 at(ranges::find_if_not(v, is_odd)),
                 at(ranges::find_first_of(v, part)),
                 at(ranges::find_end(v, part).begin()),
                 at(ranges::search(v, part).end()),
                 at(ranges::search_n(v, 2, true, {}, is_odd).begin()),
                 at(ranges::adjacent_find(v, {}, is_odd)),
                 at(ranges::min_element(v)),
                 at(ranges::max_element(v)),
                 at(ranges::minmax_element(v).max),
                 at(ranges::is_sorted_until(v)),
                 at(ranges::is_heap_until(v)),
                 at(ranges::mismatch(v, sorted).in1),
                 ranges::count(v, 4, last_digit),
                 ranges::count_if(v, is_odd),
                 ranges::ssize(ranges::equal_range(sorted, v[1])),
                 ranges::lower_bound(sorted, 15) - sorted.begin(),
                 ranges::upper_bound(sorted, 15) - sorted.begin(),
                 ranges::partition_point(sorted, [](int x) { return x < 9; }) - sorted.begin()}));
  SHOW(listed(std::array{ranges::min(v), ranges::max(v), ranges::minmax(v).min,
                         ranges::clamp(v[0], 10, 20)}));
}

inline void changes(const std::vector<int>& input, const std::vector<int>& sorted) {
  const std::array some{3, 7, 7, 20};
  AFTER(ranges::sort(v, ranges::greater{}))
  AFTER(ranges::stable_sort(v, {}, last_digit))
  AFTER(ranges::partial_sort(v, v.begin() + 4), v.resize(4))
  AFTER(ranges::partial_sort_copy(input, std::span(v).first(3)))
  AFTER(ranges::nth_element(v, v.begin() + 6), v = {v[6]})
  AFTER(ranges::make_heap(v), ranges::pop_heap(v), ranges::push_heap(v), ranges::sort_heap(v))
  AFTER(ranges::stable_partition(v, is_odd))
  AFTER(v.resize(ranges::partition(v, is_odd).size()), v = {static_cast<int>(v.size())})
  AFTER(ranges::partition_copy(input, out, v.begin(), is_odd))
  AFTER(ranges::copy(v, out), ranges::copy_n(v.begin(), 2, out), ranges::copy_if(v, out, is_odd))
  AFTER(ranges::copy_backward(some, v.end()), ranges::move(some, out),
        ranges::move_backward(some, v.begin() + 5))
  AFTER(ranges::fill(v, 1), ranges::fill_n(out, 2, 9), ranges::generate_n(out, 2, [] { return 5; }))
  AFTER(ranges::generate(v, [n = 0]() mutable { return n += 2; }))
  AFTER(ranges::for_each(v, [](int& x) { ++x; }),
        ranges::for_each_n(v.begin(), 2, [](int& x) { x = 0; }))
  AFTER(ranges::transform(v, out, last_digit), ranges::transform(v, some, out, std::plus{}))
  AFTER(ranges::replace(v, 3, -1, last_digit), ranges::replace_if(v, is_odd, -2))
  AFTER(ranges::replace_copy(v, out, v[0], -1), ranges::replace_copy_if(v, out, is_odd, -2))
  AFTER(v.erase(ranges::remove(v, input[0]).begin(), v.end()),
        v.erase(ranges::remove_if(v, is_odd).begin(), v.end()))
  AFTER(ranges::remove_copy(v, out, v[0]), ranges::remove_copy_if(v, out, is_odd))
  AFTER(ranges::unique_copy(sorted, out), v.erase(ranges::unique(v, {}, is_odd).begin(), v.end()))
  AFTER(ranges::reverse_copy(v, out), ranges::rotate_copy(v, v.begin() + 2, out),
        ranges::reverse(v), ranges::rotate(v, v.begin() + 3))
  AFTER(ranges::swap_ranges(std::span(v).first(3), std::span(v).last(4)))
  AFTER(ranges::next_permutation(v), ranges::next_permutation(v), ranges::prev_permutation(v))
  AFTER(ranges::merge(sorted, some, out), v = sorted, v.insert(v.end(), {1, 9}),
        ranges::inplace_merge(v, v.end() - 2))
  AFTER(ranges::set_union(sorted, some, out), ranges::set_intersection(sorted, some, out))
  AFTER(ranges::set_difference(sorted, some, out),
        ranges::set_symmetric_difference(sorted, some, out))
  AFTER(ranges::shuffle(v, std::mt19937()), ranges::sort(v),
        ranges::sample(some, out, 9, std::mt19937()))
  AFTER(ranges::uninitialized_fill(v, 2), ranges::uninitialized_copy(some, v))
}

inline void range_algorithms() {
  std::mt19937 engine(6);
  for (unsigned count = 8; count < 80; count += 7) {
    const std::vector<int> input = random_numbers(engine, count, 30);
    std::vector<int> sorted = input;
    std::sort(sorted.begin(), sorted.end());
    searches(input, sorted);
    changes(input, sorted);
  }
}

inline void range_views() {
  // nvcc writes this type out for the host's compiler.
  const auto one = views::iota(1).begin();
  static_assert(!std::is_reference_v<decltype(one + 1)>);
  std::mt19937 engine(7);
  const std::vector<int> v = random_numbers(engine, 20, 50);
  const auto is_small = [](int x) { return x < 40; };
  SHOW(listed(v | views::filter(is_odd) | views::transform(last_digit) | views::reverse));
  SHOW(listed(v | views::drop(3) | views::take(5)));
  SHOW(listed(v | views::take_while(is_small)) + listed(v | views::drop_while(is_small)));
  SHOW(listed(views::iota(1) | views::filter(is_odd) | views::take(4) | views::common));
  SHOW(listed(views::counted(v.begin(), 2)) + listed(views::single(1)) + listed(views::empty<int>));
  const std::map<std::string, int> ages{{"a", 1}, {"b", 2}};
  SHOW(listed(ages | views::keys) + listed(ages | views::values) +
       listed(views::elements<1>(ages)));
  SHOW(listed(std::vector<std::vector<int>>{{1}, {}, {2, 3}} | views::join));
  for (const auto word : std::string_view("to be,,or") | views::split(',')) SHOW(listed(word));
  for (const auto word : std::string_view("a--b") | views::lazy_split(std::string_view("--")))
    SHOW(listed(word));
  std::istringstream text("4 5 6");
  SHOW(listed(views::istream<int>(text)));
}
