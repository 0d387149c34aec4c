#include "callbacks.hpp"

#include <dlfcn.h>
#include <sys/mman.h>

#include <map>
#include <mutex>
#include <utility>

#include "requests.hpp"

namespace cuport::bridge {
namespace {

struct __attribute__((packed)) Stub {
  unsigned char move_to_r9[2] = {0x49, 0xb9};
  Word value = 0;
  unsigned char move_to_rax[2] = {0x48, 0xb8};
  Word function = 0;
  unsigned char jump_to_rax[2] = {0xff, 0xe0};
};

struct Stubs {
  static constexpr int kPerBlock = 1024;

  std::mutex mutex;
  std::map<std::pair<Word, Word>, Word> by_contents;
  std::map<Word, Word> values;
  Stub* block = nullptr;
  int used = kPerBlock;
};

// The driver may call back while Linux's exit handlers run, so this is never destroyed.
Stubs& stubs = *new Stubs;

// Linux's sixth argument is in r9.
Word on_callback(Word first, Word second, Word third, Word fourth, Word fifth, Word function) {
  return perform({function, {first, second, third, fourth, fifth}, 0}).value_or(0);
}

bool is_in_linux_library(Word function) {
  Dl_info found{};
  return dladdr(__builtin_bit_cast(void*, function), &found) != 0;
}

}  // namespace

Word bind_r9(Word function, Word value) {
  const std::lock_guard lock(stubs.mutex);
  Word& address = stubs.by_contents[{function, value}];
  if (address != 0) return address;
  if (stubs.used == Stubs::kPerBlock) {
    void* const block =
        mmap(nullptr, Stubs::kPerBlock * sizeof(Stub), PROT_READ | PROT_WRITE | PROT_EXEC,
             MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED) stop("a callback", "Linux gives no executable memory for it");
    stubs.block = static_cast<Stub*>(block);
    stubs.used = 0;
  }
  Stub& stub = stubs.block[stubs.used++] = Stub{};
  stub.value = value;
  stub.function = function;
  address = reinterpret_cast<Word>(&stub);
  stubs.values[address] = value;
  return address;
}

Word callback_for_linux(Word function) {
  // A graph that a library captured may hand the program one of that library's functions.
  if (function == 0 || is_in_linux_library(function)) return function;
  return bind_r9(reinterpret_cast<Word>(on_callback), function);
}

Word callback_for_windows(Word function) {
  const std::lock_guard lock(stubs.mutex);
  const auto found = stubs.values.find(function);
  return found != stubs.values.end() ? found->second : function;
}

}  // namespace cuport::bridge
