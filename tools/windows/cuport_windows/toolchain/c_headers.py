"""How mingw-w64's headers become stand-ins for Microsoft's C runtime and the Windows SDK.

MinGW adds parts of POSIX and of GNU C to Windows. Left in, they would hide the very faults that
users look for.
"""

from __future__ import annotations

from .respelling import Recipe, hidden

PACKAGE, SIZE, FOLDER = "mingw-w64-common", "5 MB", "usr/share/mingw-w64/include"

_POSIX_HEADERS = """
    unistd.h getopt.h dirent.h libgen.h strings.h ftw.h utime.h sched.h semaphore.h pthread.h
    sys/time.h sys/param.h sys/unistd.h sys/file.h sys/cdefs.h sys/fcntl.h dir.h mem.h"""
_PARTS_OF_PTHREADS = "pthread_time.h pthread_signal.h pthread_unistd.h pthread_compat.h"
# These two belong to the C++ library of an older Visual Studio.
_STALE_HEADERS = "yvals.h xmath.h"
_NOT_HEADERS = "*.idl *.tlb *.c *.rh *.dlg *.ver ddk/* GL/glext.h GL/glcorearb.h GL/glxext.h"

# Types, functions and macros that MinGW declares and Microsoft does not.
_POSIX_NAMES = """
    ssize_t _SSIZE_T_DEFINED pid_t _pid_t mode_t _mode_t useconds_t off64_t _off64_t off32_t
    sigset_t _sigset_t itimerspec clockid_t
    asprintf vasprintf fopen64 fseeko fseeko64 ftello ftello64 fgetpos64 fsetpos64 lseek64 popen
    pclose wpopen mkstemp mkdtemp strcasecmp strncasecmp strtok_r mempcpy
    wmempcpy wcscasecmp wcsncasecmp asctime_r ctime_r gmtime_r localtime_r mingw_gettimeofday
    lltoa lltow ulltoa ulltow wtoll ftruncate ftruncate64 truncate stat64 fstat64 alarm
    tdelete tfind tsearch twalk ACTION ENTRY VISIT
    SSIZE_MAX LONG_LONG_MAX LONG_LONG_MIN ULONG_LONG_MAX PATH_MAX STDIN_FILENO STDOUT_FILENO
    STDERR_FILENO F_OK R_OK W_OK X_OK O_ACCMODE S_IFBLK S_IFIFO _S_IFBLK S_IRWXU S_IRUSR S_IWUSR
    S_IXUSR S_IRWXG S_IRGRP S_IWGRP S_IXGRP S_IRWXO S_IROTH S_IWOTH S_IXOTH S_ISDIR S_ISREG S_ISCHR
    S_ISBLK S_ISFIFO _S_IRWXU _S_IRUSR _S_IWUSR _S_IXUSR"""
# The Windows SDK has some of these too, so they are hidden only in the C runtime's headers.
_IN_C_RUNTIME = """
    corecrt*.h direct.h fcntl.h io.h limits.h process.h search.h signal.h stdio.h stdlib.h string.h
    tchar.h time.h wchar.h _mingw*.h sys/*.h"""

_GNU_SPELLINGS = {
    "__attribute__": "_CUPORT_IGNORED",
    "__extension__": "",
    "__inline__": "__inline",
    "__restrict__": "__restrict",
    "__volatile__": "volatile",
    "__const__": "const",
    "__builtin_va_list": "va_list",
    "__builtin_va_start": "__crt_va_start",
    "__builtin_va_end": "__crt_va_end",
    "__x86_64": "_M_X64",
    "__x86_64__": "_M_X64",
    "x86intrin.h": "cuport_intrin_system.h",
    # cl.exe reports the standard in __cplusplus only when it is asked to.
    "__cplusplus": "_MSVC_LANG",
    # These select MinGW's own printf and its kin.
    **hidden("__USE_MINGW_ANSI_STDIO _GNU_SOURCE _POSIX _POSIX_SOURCE _POSIX_C_SOURCE"),
    **hidden("_XOPEN_SOURCE _ISOC99_SOURCE"),
    # MinGW widens `struct stat` for this, and Microsoft does not.
    **hidden("_FILE_OFFSET_BITS"),
    # GCC predefines these, so code tests for them.
    **hidden("__SIZE_TYPE__ __PTRDIFF_TYPE__ __WCHAR_TYPE__ __WINT_TYPE__ __STRINGIFY"),
    **hidden("__MINGW32_MAJOR_VERSION __MINGW64_VERSION_MAJOR"),
}

# headers/c/ declares these as Microsoft does: CUDA and the C++ library declare them again.
_DECLARED_BY_US = {
    "stdlib.h": "malloc free exit abort _exit _Exit quick_exit at_quick_exit",
    "malloc.h": "malloc free",
    "process.h": "exit abort _exit _Exit quick_exit",
    "time.h": "clock",
    "string.h": "memchr strchr strrchr strpbrk strstr wcschr wcsrchr wcspbrk wcsstr wcstok",
    "memory.h": "memchr",
    "wchar.h": "wmemchr wcschr wcsrchr wcspbrk wcsstr wcstok",
}
_DEFINED_BY_US = """
    __attribute__ __restrict__ __inline__ __stdcall _CRTIMP _CRT_STRINGIZE _CRT_WIDE UNALIGNED
    __MINGW_ATTRIB_NORETURN __MINGW_ATTRIB_DEPRECATED __MINGW_ATTRIB_MALLOC __MINGW_NOTHROW
    __MINGW_ASM_CALL __MINGW_ASM_CRT_CALL __mingw_ovr MIDL_INTERFACE DECLSPEC_UUID
    L_tmpnam L_tmpnam_s TMP_MAX wcswcs"""
# Microsoft defines these headers' functions inline, and has no library for them.
_WITH_INLINE_FUNCTIONS = "winnt.h winerror.h strsafe.h stralign.h"

RECIPE = Recipe(
    left_out=f"{_POSIX_HEADERS} {_STALE_HEADERS} {_NOT_HEADERS}".split(),
    spellings=[
        ("**", _GNU_SPELLINGS),
        (_IN_C_RUNTIME, hidden(_POSIX_NAMES)),
        *((header, hidden(names)) for header, names in _DECLARED_BY_US.items()),
        # Microsoft keeps `timeval` in Winsock, and its `timezone` is no struct.
        ("time.h", {"_timeval.h": "corecrt.h", **hidden("timeval timezone _TIMEZONE_DEFINED")}),
        ("time.h", hidden("daylight tzname")),
        (_WITH_INLINE_FUNCTIONS, hidden("__CRT__NO_INLINE")),
        ("windows.h", {"virtdisk.h": "corecrt.h"}),
        ("malloc.h", {"mm_malloc.h": "corecrt.h"}),
        ("*.h sys/*.h", dict.fromkeys(_PARTS_OF_PTHREADS.split(), "corecrt.h")),
    ],
    ours=_DEFINED_BY_US.split(),
)
