// Stand-in. Microsoft's <future> runs std::async on these, and microsoft/STL does not have them.
#pragma once

#include <memory>
#include <mutex>
#include <thread>

namespace Concurrency {

template <class Result>
class task;

/// Each task has a thread of its own. As in Microsoft's, copies share it and need not wait for it.
template <>
class task<void> {
 public:
  task() = default;
  explicit task(::std::thread thread) : _State(::std::make_shared<_Shared>()) {
    _State->_Thread = ::std::move(thread);
  }

  void wait() const {
    const ::std::lock_guard<::std::mutex> lock(_State->_Joining);
    if (_State->_Thread.joinable()) _State->_Thread.join();
  }

 private:
  struct _Shared {
    ::std::thread _Thread;
    ::std::mutex _Joining;
    ~_Shared() {
      if (_Thread.joinable()) _Thread.detach();
    }
  };
  ::std::shared_ptr<_Shared> _State;
};

template <class Function>
task<void> create_task(Function function) {
  return task<void>(::std::thread(::std::move(function)));
}

}  // namespace Concurrency
