// operator new calls the C runtime's handler, which here passes the call on to the standard's.
#include <atomic>
#include <new>

extern "C" {
using CHandler = int (*)(size_t);
__declspec(dllimport) CHandler _set_new_handler(CHandler);
}

namespace std {
namespace {

atomic<new_handler> current;

/// Says whether operator new should try again.
int call_current(size_t /*size*/) {
  const new_handler handler = current;
  if (handler != nullptr) handler();
  return handler != nullptr ? 1 : 0;
}

}  // namespace

new_handler set_new_handler(new_handler handler) noexcept {
  _set_new_handler(handler != nullptr ? call_current : nullptr);
  return current.exchange(handler);
}

new_handler get_new_handler() noexcept { return current; }

}  // namespace std
