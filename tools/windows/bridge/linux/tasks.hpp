// Runs tasks on a stack of the bridge's own. Wine 8 gives Linux code 1 MB with no guard page, and
// writes over it as it ends a thread. A separate stack also lets a task pause for a request.
#pragma once

#include "../halves.hpp"

namespace cuport::bridge {

/// Starts or continues `task`, and returns when it is done, asks or faults.
void resume(Task& task);

/// Has this thread's Windows side perform `request`. False if the thread is running no task.
bool ask_own_thread(Request& request);

/// From now on, a fault in a task ends that task. One on a library's own thread is given to
/// `report`, in a signal handler, and ends the program.
void catch_faults(void (*report)(const Fault&));

}  // namespace cuport::bridge
