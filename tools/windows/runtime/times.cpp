// Microsoft's headers define these inline, by the functions for 64-bit times. MinGW's only declare
// them.
#include <sys/stat.h>
#include <sys/timeb.h>
#include <sys/utime.h>
#include <time.h>

#include "start.hpp"

extern "C" {

CUPORT_REPLACEABLE int fstat(int file, struct stat* status) {
  return _fstat64i32(file, reinterpret_cast<struct _stat64i32*>(status));
}

CUPORT_REPLACEABLE int utime(const char* path, utimbuf* times) {
  return _utime64(path, reinterpret_cast<__utimbuf64*>(times));
}

CUPORT_REPLACEABLE int _utime(const char* path, _utimbuf* times) {
  return _utime64(path, reinterpret_cast<__utimbuf64*>(times));
}

CUPORT_REPLACEABLE int _wutime(const wchar_t* path, _utimbuf* times) {
  return _wutime64(path, reinterpret_cast<__utimbuf64*>(times));
}

CUPORT_REPLACEABLE int _futime(int file, _utimbuf* times) {
  return _futime64(file, reinterpret_cast<__utimbuf64*>(times));
}

CUPORT_REPLACEABLE void ftime(timeb* now) { _ftime64(reinterpret_cast<__timeb64*>(now)); }

CUPORT_REPLACEABLE wchar_t* _wctime(const time_t* time) { return _wctime64(time); }

CUPORT_REPLACEABLE errno_t _wctime_s(wchar_t* text, size_t size, const time_t* time) {
  return _wctime64_s(text, size, time);
}

}  // extern "C"
