// Prints results in a form that depends on neither the system nor its C++ library.
#pragma once

#include <cstdint>
#include <cstdio>
#include <iostream>
#include <random>
#include <sstream>
#include <string>
#include <vector>

/// Prints the expression and its value on a line.
#define SHOW(...) show(#__VA_ARGS__, (__VA_ARGS__))

template <class Value>
void show(const char* expression, const Value& value) {
  std::ostringstream text;
  text.precision(17);
  text << value;
  std::cout << expression << " = " << text.str() << '\n';
}

template <class Range>
std::string listed(Range&& range) {
  std::ostringstream text;
  for (auto&& element : range) text << element << ' ';
  return text.str();
}

/// The message of what `action` throws, which must be an `Error`.
template <class Error, class Action>
std::string thrown(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

/// The standard fixes an engine's output, but not a distribution's.
inline std::vector<int> random_numbers(std::mt19937& engine, unsigned count, unsigned limit) {
  std::vector<int> numbers(count);
  for (int& number : numbers) number = static_cast<int>(engine() % limit);
  return numbers;
}
