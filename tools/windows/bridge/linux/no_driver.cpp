#include "no_driver.hpp"

#include <string_view>

namespace cuport::bridge {
namespace {

struct Error {
  int code;
  const char* name;
  const char* description;
};

constexpr Error kSuccess{0, "CUDA_SUCCESS", "no error"};
constexpr Error kInvalidValue{1, "CUDA_ERROR_INVALID_VALUE", "invalid argument"};
constexpr Error kNotInitialized{3, "CUDA_ERROR_NOT_INITIALIZED", "initialization error"};
constexpr Error kNoDevice{100, "CUDA_ERROR_NO_DEVICE", "no CUDA-capable device is detected"};
constexpr Error kErrors[] = {kSuccess, kInvalidValue, kNotInitialized, kNoDevice};

template <const Error& error>
int fail() {
  return error.code;
}

template <const char* Error::* text>
int describe(int code, const char** answer) {
  if (answer == nullptr) return kInvalidValue.code;
  *answer = nullptr;
  for (const Error& error : kErrors) {
    if (error.code == code) *answer = error.*text;
  }
  return *answer != nullptr ? kSuccess.code : kInvalidValue.code;
}

int driver_version(int* version) {
  if (version == nullptr) return kInvalidValue.code;
  *version = 0;
  return kSuccess.code;
}

}  // namespace

void* function_without_driver(const char* name) {
  const std::string_view wanted = name;
  if (wanted == "cuInit") return reinterpret_cast<void*>(fail<kNoDevice>);
  if (wanted == "cuGetErrorName") return reinterpret_cast<void*>(describe<&Error::name>);
  if (wanted == "cuGetErrorString") return reinterpret_cast<void*>(describe<&Error::description>);
  if (wanted == "cuDriverGetVersion") return reinterpret_cast<void*>(driver_version);
  return reinterpret_cast<void*>(fail<kNotInitialized>);
}

}  // namespace cuport::bridge
