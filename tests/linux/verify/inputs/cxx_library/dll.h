// What crosses between a program and a DLL, each of which has its own copy of the C++ library.
#pragma once

#include <atomic>
#include <exception>
#include <future>
#include <iosfwd>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <string>
#include <vector>

#if defined(_WIN32) && defined(IN_DLL)
#define API __declspec(dllexport)
#else
#define API
#endif

struct DllError : std::runtime_error {
  using runtime_error::runtime_error;
};

API void throw_own_error();
API void throw_system_error();
API std::exception_ptr catch_from(void (*action)());
API void write_to(std::ostream& stream);
API std::shared_ptr<std::vector<std::string>> make_words();
API void wake(std::atomic<int>& value);
API void call_once_in_dll(std::once_flag& flag, int& count);
API void keep(std::promise<int>& promise);
