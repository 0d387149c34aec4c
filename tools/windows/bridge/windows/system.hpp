// What the Windows half imports. It has no start-up code and reads no system header, so it is the
// same whichever headers the toolchain uses. The files imports/*.def list the same functions.
#pragma once

#include "../halves.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier): these are Windows's and Wine's names.
extern "C" {
using cuport::bridge::Word;
#define CUPORT_IMPORT __declspec(dllimport)

CUPORT_IMPORT extern int (*__wine_unix_call_dispatcher)(Word library, cuport::bridge::Entry entry,
                                                        void* argument);
CUPORT_IMPORT int NtQueryInformationThread(void* thread, int kind, void* answer, unsigned size,
                                           unsigned* written);
CUPORT_IMPORT int NtQueryVirtualMemory(void* process, const void* address, int kind, void* answer,
                                       Word size, Word* written);
CUPORT_IMPORT bool RtlDllShutdownInProgress();
void* memcpy(void* to, const void* from, Word size);
int memcmp(const void* left, const void* right, Word size);
Word strlen(const char* text);

CUPORT_IMPORT int CloseHandle(void* handle);
CUPORT_IMPORT void* CreateThread(void* security, Word stack, unsigned (*start)(void*), void* given,
                                 unsigned flags, unsigned* id);
CUPORT_IMPORT void ExitProcess(unsigned status);
CUPORT_IMPORT int FreeEnvironmentStringsA(char* block);
CUPORT_IMPORT void* GetCurrentProcess();
CUPORT_IMPORT void* GetCurrentThread();
CUPORT_IMPORT unsigned GetCurrentThreadId();
CUPORT_IMPORT char* GetEnvironmentStringsA();
CUPORT_IMPORT int GetExitCodeThread(void* thread, unsigned* status);
CUPORT_IMPORT int GetModuleHandleExA(unsigned flags, const void* name, void** module);
CUPORT_IMPORT void* GetProcAddress(void* module, const char* name);
CUPORT_IMPORT void* GetProcessHeap();
CUPORT_IMPORT void* GetStdHandle(int which);
CUPORT_IMPORT int HeapFree(void* heap, unsigned flags, void* memory);
CUPORT_IMPORT void* LoadLibraryA(const char* name);
CUPORT_IMPORT int MultiByteToWideChar(unsigned code_page, unsigned flags, const char* text,
                                      int size, wchar_t* wide, int room);
CUPORT_IMPORT void* OpenThread(unsigned access, int inherit, unsigned id);
CUPORT_IMPORT void RaiseException(unsigned code, unsigned flags, unsigned count,
                                  const Word* details);
CUPORT_IMPORT int TerminateProcess(void* process, unsigned status);
CUPORT_IMPORT int WriteFile(void* file, const void* bytes, unsigned size, unsigned* written,
                            void* overlapped);
CUPORT_IMPORT char* wine_get_unix_file_name(const wchar_t* path);

CUPORT_IMPORT void* __acrt_iob_func(int stream);
CUPORT_IMPORT int __stdio_common_vfprintf(Word options, void* file, const char* format,
                                          void* locale, const Word* arguments);
CUPORT_IMPORT int fflush(void* file);
}
// NOLINTEND(bugprone-reserved-identifier)
