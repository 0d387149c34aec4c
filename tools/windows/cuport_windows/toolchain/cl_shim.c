// The cl.exe, link.exe and their kin that nvcc.exe and Windows's Python find. It has the Linux
// program that CUPORT_CL_COMMAND names do the work. shim_calls.py is that program's side.
//
// Wine's CreateProcess cannot wait for a Linux program, and its pipes have no Linux descriptor.
// So ntdll's __wine_unix_spawnvp starts the program, and the two talk through files that are named
// after this process: ID.line has the command line, ID.env the variables, and ID.out and ID.err
// what the program wrote. The file uses no header and no C runtime.

typedef void* Handle;
typedef unsigned short Wide;
typedef int Spawn(const char* const* arguments, int wait);

int CloseHandle(Handle);
Handle CreateFileW(const Wide*, unsigned, unsigned, void*, unsigned, unsigned, Handle);
void ExitProcess(unsigned);
const Wide* GetCommandLineW(void);
unsigned GetCurrentProcessId(void);
const Wide* GetEnvironmentStringsW(void);
unsigned GetEnvironmentVariableW(const Wide*, Wide*, unsigned);
Handle GetModuleHandleW(const Wide*);
void* GetProcAddress(Handle, const char*);
Handle GetStdHandle(int);
int ReadFile(Handle, void*, unsigned, unsigned*, void*);
int WriteFile(Handle, const void*, unsigned, unsigned*, void*);

enum { kStandardOutput = -11, kStandardError = -12 };
enum { kCreateAlways = 2, kOpenExisting = 3, kGenericAll = 0x10000000 };
enum { kLongestFolder = 4096, kIdDigits = 8, kFailure = 2 };

static char id[kIdDigits + 1];

static Handle open_file(const char* suffix, unsigned disposition) {
  static Wide path[kLongestFolder + 32];
  unsigned length = GetEnvironmentVariableW(L"CUPORT_TEMP", path, kLongestFolder);
  if (length == 0 || length >= kLongestFolder) ExitProcess(kFailure);
  path[length++] = '\\';
  for (const char* c = id; *c; ++c) path[length++] = *c;
  for (const char* c = suffix; *c; ++c) path[length++] = *c;
  path[length] = 0;
  const Handle file = CreateFileW(path, kGenericAll, 0, 0, disposition, 0, 0);
  if (file == (Handle)-1) ExitProcess(kFailure);
  return file;
}

static const Wide* end_of(const Wide* text) {
  while (*text) ++text;
  return text;
}

static void save(const char* suffix, const Wide* begin, const Wide* end) {
  unsigned written;
  const Handle file = open_file(suffix, kCreateAlways);
  if (!WriteFile(file, begin, (end - begin) * sizeof(Wide), &written, 0)) ExitProcess(kFailure);
  CloseHandle(file);
}

static void save_the_call(void) {
  save(".line", GetCommandLineW(), end_of(GetCommandLineW()));
  const Wide *variables = GetEnvironmentStringsW(), *end = variables;
  while (*end) end = end_of(end) + 1;
  save(".env", variables, end);
}

static void relay(const char* suffix, int stream) {
  static char buffer[1 << 20];
  const Handle file = open_file(suffix, kOpenExisting);
  unsigned length, written;
  while (ReadFile(file, buffer, sizeof buffer, &length, 0) && length > 0) {
    if (!WriteFile(GetStdHandle(stream), buffer, length, &written, 0)) ExitProcess(kFailure);
  }
  CloseHandle(file);
}

void start(void) {
  unsigned number = GetCurrentProcessId();
  for (int digit = 0; digit < kIdDigits; ++digit, number /= 16) id[digit] = 'a' + number % 16;
  save_the_call();

  static const char* const command[] = {"/bin/sh", "-c", "eval \"exec $CUPORT_CL_COMMAND $0\"", id,
                                        0};
  Spawn* spawn = (Spawn*)GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "__wine_unix_spawnvp");
  if (!spawn) ExitProcess(kFailure);
  const int status = spawn(command, 1);

  relay(".out", kStandardOutput);
  relay(".err", kStandardError);
  ExitProcess(status);
}
