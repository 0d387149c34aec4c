// Starts the program that follows its own name on the command line, with the watcher in it, and
// records all 32 bits of its exit status. It has no C runtime.
#include <stddef.h>
#include <winternl.h>

#include "report.hpp"

extern "C" NTSTATUS NTAPI NtMapViewOfSection(HANDLE section, HANDLE process, void** address,
                                             ULONG_PTR zero_bits, SIZE_T commit_size,
                                             LARGE_INTEGER* offset, SIZE_T* size, int inheritance,
                                             ULONG allocation, ULONG protection);

namespace {

constexpr int kViewUnmap = 2;
constexpr int kStreams = 3;
constexpr DWORD kMostDigits = 8;

HANDLE map_report_file() {
  static wchar_t path[kLongestPath];
  GetEnvironmentVariableW(L"CUPORT_REPORT", path, kLongestPath);
  HANDLE file = CreateFileW(path, GENERIC_READ | GENERIC_WRITE, 0, nullptr, CREATE_NEW, 0, nullptr);
  return CreateFileMappingW(file, nullptr, PAGE_READWRITE, 0, sizeof(Report), kReportName);
}

// Wine quotes a program's own name, and puts one space after it.
wchar_t* after_own_name(wchar_t* line) {
  do ++line;
  while (*line != L'"');
  return line + 2;
}

// The C runtime takes its descriptors from its parent in this form.
#pragma pack(push, 1)
struct Descriptors {
  int count;
  unsigned char flags[kStreams];
  HANDLE handles[kStreams];
};
#pragma pack(pop)

// running/terminal.py says why a terminal comes as a Linux descriptor. The C runtime must be told
// that it is a device, or it would hold the output back.
void hand_on_the_terminal(STARTUPINFOW& startup) {
  constexpr unsigned char kOpenDevice = 0x01 | 0x40;
  static Descriptors descriptors{kStreams, {}, {}};
  static wchar_t name[] = L"CUPORT_TERMINAL_?";
  const auto to_handle = reinterpret_cast<NTSTATUS (*)(int, unsigned, unsigned, HANDLE*)>(
      GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_server_fd_to_handle"));
  for (int stream = 0; stream < kStreams; ++stream) {
    name[ARRAYSIZE(name) - 2] = static_cast<wchar_t>(L'0' + stream);
    wchar_t digits[kMostDigits];
    const DWORD length = GetEnvironmentVariableW(name, digits, kMostDigits);
    if (length == 0 || length >= kMostDigits) continue;
    int descriptor = 0;
    for (DWORD index = 0; index < length; ++index)
      descriptor = 10 * descriptor + digits[index] - '0';
    HANDLE handle = nullptr;
    to_handle(descriptor, (stream == 0 ? GENERIC_READ : GENERIC_WRITE) | SYNCHRONIZE, OBJ_INHERIT,
              &handle);
    SetStdHandle(STD_INPUT_HANDLE - stream, handle);
    descriptors.flags[stream] = kOpenDevice;
    descriptors.handles[stream] = handle;
  }
  startup.cbReserved2 = sizeof descriptors;
  startup.lpReserved2 = reinterpret_cast<BYTE*>(&descriptors);
}

// The program's first thread loads the watcher after the DLLs that the program imports, and before
// its entry point. LoadLibraryW has the same address in every process.
void add_watcher(HANDLE mapping, const PROCESS_INFORMATION& program) {
  void* report = nullptr;
  SIZE_T size = 0;
  if (NtMapViewOfSection(mapping, program.hProcess, &report, 0, 0, nullptr, &size, kViewUnmap, 0,
                         PAGE_READONLY) == 0) {
    static_assert(offsetof(Report, watcher) == 0);
    QueueUserAPC(reinterpret_cast<PAPCFUNC>(LoadLibraryW), program.hThread,
                 reinterpret_cast<ULONG_PTR>(report));
  }
}

}  // namespace

extern "C" void start() {
  // Ctrl-C is for the program. A handler, unlike the flag that ignores it, is not inherited.
  SetConsoleCtrlHandler([](DWORD) { return TRUE; }, TRUE);
  HANDLE mapping = map_report_file();
  auto* const report = static_cast<Report*>(MapViewOfFile(mapping, FILE_MAP_WRITE, 0, 0, 0));
  if (report == nullptr) ExitProcess(1);
  GetEnvironmentVariableW(L"CUPORT_WATCHER", report->watcher, kLongestPath);

  static STARTUPINFOW startup{sizeof(STARTUPINFOW)};
  hand_on_the_terminal(startup);
  static PROCESS_INFORMATION program;
  if (CreateProcessW(nullptr, after_own_name(GetCommandLineW()), nullptr, nullptr, TRUE,
                     CREATE_SUSPENDED, nullptr, nullptr, &startup, &program)) {
    add_watcher(mapping, program);
    ResumeThread(program.hThread);
    WaitForSingleObject(program.hProcess, INFINITE);
    GetExitCodeProcess(program.hProcess, &report->status);
  } else {
    report->start_error = GetLastError();
  }
  report->has_ended = TRUE;
  ExitProcess(0);
}
