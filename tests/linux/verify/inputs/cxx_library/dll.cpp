#define IN_DLL
#include "dll.h"

#include <ostream>
#include <system_error>

void throw_own_error() { throw DllError(std::string(30, 'e')); }

void throw_system_error() { throw std::system_error(std::make_error_code(std::errc::timed_out)); }

std::exception_ptr catch_from(void (*action)()) {
  try {
    action();
  } catch (...) {
    return std::current_exception();
  }
  return nullptr;
}

void write_to(std::ostream& stream) { stream << 1.5 << ' ' << 12 << std::endl; }

std::shared_ptr<std::vector<std::string>> make_words() {
  return std::make_shared<std::vector<std::string>>(2, std::string(30, 'w'));
}

void wake(std::atomic<int>& value) {
  value = 1;
  value.notify_all();
}

void call_once_in_dll(std::once_flag& flag, int& count) {
  std::call_once(flag, [&] { ++count; });
}

void keep(std::promise<int>& promise) { promise.set_value_at_thread_exit(7); }
