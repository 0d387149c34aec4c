// Arguments that mean something else on Linux. A generated function hands each to one of these.
// The classes are temporaries, so their destructors run when Linux's function has returned.
#pragma once

#include "calls.hpp"

namespace cuport::bridge {

/// A pointer to a function that Linux's library may call.
CUPORT_SHARED void* callback(void* function);

/// A pointer to device code.
CUPORT_SHARED void* image(void* code);

class Adapter {
 public:
  Adapter() = default;
  Adapter(const Adapter&) = delete;
  Adapter& operator=(const Adapter&) = delete;
};

/// The name of a file.
class Path : Adapter {
 public:
  CUPORT_SHARED explicit Path(void* name);
  CUPORT_SHARED ~Path();
  [[nodiscard]] void* get() const { return on_linux_ != nullptr ? on_linux_ : given_; }
  /// For a file that holds device code.
  [[nodiscard]] CUPORT_SHARED void* image() const;

 private:
  void* given_;
  char* on_linux_ = nullptr;
};

/// Where the driver stores the address of one of its functions.
class EntryPoint : Adapter {
 public:
  explicit EntryPoint(void* place) : place_(static_cast<void**>(place)) {}
  CUPORT_SHARED ~EntryPoint();
  void* get() { return place_ != nullptr ? static_cast<void*>(&found_) : nullptr; }

 private:
  void** place_;
  void* found_ = this;
};

/// How a struct differs. Offsets and sizes are in bytes, and what no move covers is zero.
struct Layout {
  static constexpr unsigned kLargest = 1024;
  static constexpr unsigned kNone = ~0U;

  struct Move {
    unsigned on_windows, on_linux, size;
  };

  unsigned size_on_windows;
  const Move* moves;
  unsigned move_count;
  /// Linux's offset of a pointer to a function. In a union, it is one only if the int at `tag`
  /// equals `tag_value`.
  unsigned callback = kNone;
  unsigned tag = kNone;
  int tag_value = 0;
};

/// A pointer to one struct whose layout differs, or that holds a callback.
class Struct : Adapter {
 public:
  CUPORT_SHARED Struct(void* given, const Layout& layout);
  CUPORT_SHARED ~Struct();
  void* get() { return given_ != nullptr ? copy_ : nullptr; }

 private:
  void replace_callback(Word(CUPORT_LINUX_ABI* replace)(Word));

  char* given_;
  const Layout& layout_;
  alignas(64) char copy_[Layout::kLargest] = {};
  char as_given_[Layout::kLargest];
};

}  // namespace cuport::bridge
