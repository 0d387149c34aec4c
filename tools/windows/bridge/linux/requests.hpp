// Calls from Linux into Windows.
#pragma once

#include <optional>
#include <string>
#include <type_traits>

#include "../halves.hpp"

namespace cuport::bridge {

/// False if Linux lacks the resources for requests.
bool accept_requests(const WindowsHalf& functions);

const WindowsHalf& windows_half();

/// Performs `request` on this thread if it is Windows's, and else on a worker. There is no result
/// once the program has begun to exit.
std::optional<Word> perform(Request request);

template <class Result, class... Parameters, class... Arguments>
std::optional<Word> call_windows(Result(CUPORT_WINDOWS_ABI* function)(Parameters...),
                                 Arguments... arguments) {
  const auto word = [](auto value) {
    if constexpr (std::is_pointer_v<decltype(value)>) {
      return reinterpret_cast<Word>(value);
    } else {
      return static_cast<Word>(value);
    }
  };
  return perform({word(function), {word(static_cast<Parameters>(arguments))...}, 0});
}

/// A worker waits here for a request, and hands it back when it has performed it. After half a
/// second without one, it gets null.
Request* take_request();
void finish_request(Request* request);

/// The workers are gone. Threads that wait for one go on without an answer.
void refuse_requests();

/// Ends the program, and says that `function` is not forwarded.
[[noreturn]] void stop(const char* function, const std::string& reason);

}  // namespace cuport::bridge
