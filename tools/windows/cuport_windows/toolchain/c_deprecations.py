"""The functions that Microsoft's C runtime declares as deprecated, for which cl.exe gives C4996."""

# Microsoft advises the same name with an underscore before it.
POSIX_NAMES = """
    access cabs cgets chdir chmod chsize close cputs creat cwait dup dup2 ecvt eof execl execle
    execlp execlpe execv execve execvp execvpe fcloseall fcvt fdopen fgetchar filelength fileno
    flushall fputchar gcvt getch getche getcwd getpid getw isatty itoa j0 j1 jn kbhit lfind locking
    lsearch lseek ltoa memccpy memicmp mkdir mktemp open putch putenv putw read rmdir rmtmp setmode
    sopen spawnl spawnle spawnlp spawnlpe spawnv spawnve spawnvp spawnvpe strdup stricmp strlwr
    strnicmp strnset strrev strset strupr swab tell tempnam tzset ultoa umask ungetch unlink wcsdup
    wcsicmp wcsicoll wcslwr wcsnicmp wcsnset wcsrev wcsset wcsupr write y0 y1 yn"""
# Microsoft advises the function whose name ends in _s.
UNSAFE = """
    _creat _cscanf _ctime32 _ctime64 _cwscanf _ecvt _fcvt _ftime32 _ftime64 _gcvt _gmtime32
    _gmtime64 _i64toa _i64tow _itoa _itow _localtime32 _localtime64 _ltoa _ltow _makepath _mbscat
    _mbscpy _mbslwr _mbsncat _mbsncpy _mbstok _mbsupr _mktemp _open _searchenv _snprintf _snscanf
    _snwprintf _snwscanf _sopen _splitpath _strdate _strerror _strlwr _strnset _strset _strtime
    _strupr _ui64toa _ui64tow _ultoa _ultow _umask _vsnprintf _vsnwprintf _wasctime _wcreat
    _wcserror _wcslwr _wcsnset _wcsset _wcsupr _wctime32 _wctime64 _wfopen _wfreopen _wgetenv
    _wmakepath _wmktemp _wopen _wsearchenv _wsopen _wsplitpath _wstrdate _wstrtime _wtmpnam
    asctime ctime fopen freopen fscanf fwscanf getenv gmtime localtime mbsrtowcs mbstowcs scanf
    setbuf sprintf sscanf strcat strcpy strerror strncat strncpy strtok swscanf tmpfile tmpnam
    vsprintf wcrtomb wcscat wcscpy wcsncat wcsncpy wcsrtombs wcstombs wctomb wscanf"""
