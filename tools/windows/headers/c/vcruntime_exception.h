// Stand-in: the exceptions that the compiler's runtime defines.
#pragma once

#include <eh.h>

struct __std_exception_data {
  const char* _What;
  bool _DoFree;
};

extern "C" {
// It copies the text too, if `_DoFree` is set.
_VCRTIMP void __std_exception_copy(const __std_exception_data* from, __std_exception_data* to);
_VCRTIMP void __std_exception_destroy(__std_exception_data*);
}

namespace std {

class exception {
 public:
  exception() noexcept : _Data() {}
  // These two are Microsoft's own. The first keeps a copy of the text, and the second does not.
  explicit exception(const char* message) noexcept : _Data() { _Copy({message, true}); }
  exception(const char* message, int) noexcept : _Data{message, false} {}
  exception(const exception& other) noexcept : _Data() { _Copy(other._Data); }
  exception& operator=(const exception& other) noexcept {
    if (this != &other) {
      __std_exception_destroy(&_Data);
      _Copy(other._Data);
    }
    return *this;
  }
  virtual ~exception() noexcept { __std_exception_destroy(&_Data); }
  virtual const char* what() const { return _Data._What ? _Data._What : "Unknown exception"; }

 private:
  void _Copy(const __std_exception_data& from) noexcept { __std_exception_copy(&from, &_Data); }

  __std_exception_data _Data;
};

class bad_exception : public exception {
 public:
  bad_exception() noexcept : exception("bad exception", 1) {}
};

class bad_alloc : public exception {
 public:
  bad_alloc() noexcept : exception("bad allocation", 1) {}

 private:
  friend class bad_array_new_length;
  explicit bad_alloc(const char* message) noexcept : exception(message, 1) {}
};

class bad_array_new_length : public bad_alloc {
 public:
  bad_array_new_length() noexcept : bad_alloc("bad array new length") {}
};

}  // namespace std
