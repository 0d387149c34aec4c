// What Wine calls in the Linux half.
#include <unistd.h>

#include <cstdlib>

#include "callbacks.hpp"
#include "images.hpp"
#include "libraries.hpp"
#include "requests.hpp"
#include "tasks.hpp"

namespace cuport::bridge {
namespace {

void prepare_for_exit(bool are_libraries_idle) {
  refuse_requests();
  // The libraries' own exit handlers would wait for a lock that an ended thread holds.
  if (!are_libraries_idle) on_exit([](int status, void*) { _exit(status); }, nullptr);
}

int introduce(void* given) {
  auto& halves = *static_cast<Introduction*>(given);
  halves.linux_half = {
      find_function,      adopt_environment,    name_of_function, bind_r9,
      callback_for_linux, callback_for_windows, take_request,     finish_request,
      prepare_for_exit,   adapt_image,          adapt_image_file,
  };
  if (!accept_requests(halves.windows)) return 1;
  catch_faults(
      [](const Fault& fault) { call_windows(windows_half().report_fault_of_own_thread, &fault); });
  return 0;
}

int resume_task(void* task) {
  resume(*static_cast<Task*>(task));
  return 0;
}

}  // namespace

// The order is that of Entry.
// NOLINTNEXTLINE(bugprone-reserved-identifier): Wine looks for this name.
extern "C" __attribute__((visibility("default"))) int (*const __wine_unix_call_funcs[])(void*) = {
    introduce, resume_task};

}  // namespace cuport::bridge
