// `cuport windows run` starts launcher.exe, which starts the program with watcher.dll in it. Both
// write to this record, which is a mapped file. running/report.py reads it, and has its layout too.
#pragma once

#include <windows.h>

constexpr const wchar_t* kReportName = L"cuport-report";
constexpr int kMostFrames = 64;
constexpr int kLongestPath = 512;
constexpr int kLongestText = 512;

// The watcher ends a program with these, where Linux would send it SIGABRT and SIGPIPE.
constexpr DWORD kAbortedStatus = 0xE0C00006;
constexpr DWORD kBrokenPipeStatus = 0xE0C0000D;

struct Frame {
  ULONG64 offset;  ///< From the module's start. It is the whole address if there is no module.
  wchar_t module[kLongestPath];
};

struct Report {
  wchar_t watcher[kLongestPath];  ///< The DLL's path.

  /// It is cleared as the program exits. Wine gives the status 0 to one that Linux has killed.
  WORD is_running;
  WORD has_ended;
  DWORD start_error;  ///< From CreateProcess.
  DWORD status;

  /// The latest fault. The program may have handled it, and then `status` differs.
  DWORD fault;
  ULONG64 details[2];  ///< For an access violation, its kind and address.
  ULONG64 frame_count;
  /// The type and the message of a C++ exception, or the DLL and the name of a missing function.
  char texts[2][kLongestText];
  Frame frames[kMostFrames];
};
