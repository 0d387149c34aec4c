// MinGW has these functions of Windows 10 in its kernel32.lib, and does not declare them.
#pragma once

#include_next <processthreadsapi.h>

#if _WIN32_WINNT >= _WIN32_WINNT_WIN10
typedef enum _CPU_SET_INFORMATION_TYPE { CpuSetInformation } CPU_SET_INFORMATION_TYPE;

typedef struct _SYSTEM_CPU_SET_INFORMATION {
  DWORD Size;
  CPU_SET_INFORMATION_TYPE Type;
  struct {
    DWORD Id;
    WORD Group;
    BYTE LogicalProcessorIndex, CoreIndex, LastLevelCacheIndex, NumaNodeIndex, EfficiencyClass;
    union {
      BYTE AllFlags;
      struct {
        BYTE Parked : 1, Allocated : 1, AllocatedToTargetProcess : 1, RealTime : 1;
      };
    };
    union {
      DWORD Reserved;
      BYTE SchedulingClass;
    };
    DWORD64 AllocationTag;
  } CpuSet;
} SYSTEM_CPU_SET_INFORMATION, *PSYSTEM_CPU_SET_INFORMATION;

#define THREAD_POWER_THROTTLING_CURRENT_VERSION 1
#define THREAD_POWER_THROTTLING_EXECUTION_SPEED 0x1
typedef struct _THREAD_POWER_THROTTLING_STATE {
  ULONG Version, ControlMask, StateMask;
} THREAD_POWER_THROTTLING_STATE;

_CRT_BEGIN_C_HEADER
WINBASEAPI BOOL GetSystemCpuSetInformation(PSYSTEM_CPU_SET_INFORMATION, ULONG, PULONG, HANDLE,
                                           ULONG);
WINBASEAPI BOOL GetProcessDefaultCpuSets(HANDLE, PULONG, ULONG, PULONG);
WINBASEAPI BOOL SetProcessDefaultCpuSets(HANDLE, const ULONG*, ULONG);
WINBASEAPI BOOL GetThreadSelectedCpuSets(HANDLE, PULONG, ULONG, PULONG);
WINBASEAPI BOOL SetThreadSelectedCpuSets(HANDLE, const ULONG*, ULONG);
_CRT_END_C_HEADER
#endif

_CRT_BEGIN_C_HEADER
WINBASEAPI HRESULT SetThreadDescription(HANDLE, PCWSTR);
WINBASEAPI HRESULT GetThreadDescription(HANDLE, PWSTR*);
WINBASEAPI BOOL IsProcessCritical(HANDLE, PBOOL);
_CRT_END_C_HEADER
