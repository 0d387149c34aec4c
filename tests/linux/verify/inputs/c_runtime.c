// Prints what the C runtime gives where MinGW's headers expect MinGW's own library. It is C and
// C++, for glibc and for Microsoft's runtime.
#include <errno.h>
#include <fcntl.h>
#include <fenv.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/timeb.h>
#include <time.h>
#include <wchar.h>

#ifdef _MSC_VER
#include <io.h>
#include <malloc.h>
#include <sys/utime.h>
#else
#include <alloca.h>
#include <unistd.h>
#include <utime.h>
#define _malloca malloc
#define _freea free
#define _timezone timezone
#endif

#define SHOW(...) printf("%s: %.17g\n", #__VA_ARGS__, (double)(__VA_ARGS__))

static void floating_point_environment(void) {
  static const int modes[] = {FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO, FE_TONEAREST};
  static const int exceptions[] = {FE_INVALID, FE_DIVBYZERO, FE_OVERFLOW, FE_UNDERFLOW, FE_INEXACT};
  volatile float one = 1, three = 3, zero = 0, results[2];
  fenv_t saved;
  for (int i = 0; i < 4; ++i) {
    SHOW(fesetround(modes[i]) == 0 && fegetround() == modes[i]);
    results[0] = one / three;
    results[1] = -one / three;
    fesetenv(FE_DFL_ENV);
    SHOW(fegetround() == FE_TONEAREST);
    SHOW(results[0]);
    SHOW(results[1]);
  }
  for (int i = 0; i < 5; ++i) {
    feclearexcept(FE_ALL_EXCEPT);
    feraiseexcept(exceptions[i]);
    SHOW((fetestexcept(FE_ALL_EXCEPT) | FE_INEXACT) == (exceptions[i] | FE_INEXACT));
  }
  feclearexcept(FE_ALL_EXCEPT);
  feraiseexcept(FE_INVALID);
  feholdexcept(&saved);
  results[0] = one / zero;
  SHOW(fetestexcept(FE_INVALID | FE_DIVBYZERO) == FE_DIVBYZERO);
  feupdateenv(&saved);
  SHOW(fetestexcept(FE_INVALID | FE_DIVBYZERO) == (FE_INVALID | FE_DIVBYZERO));
}

static jmp_buf start;
static void jump(int value) { longjmp(start, value); }

static void jumps(void) {
  void (*volatile hidden_jump)(int) = jump;
  volatile int count = 0;
  if (setjmp(start) != 3) hidden_jump(++count);
  SHOW(count);
}

typedef struct {
  char letters[3];
} Odd;

static double sum(int count, ...) {
  va_list list, copy;
  double total = 0;
  va_start(list, count);
  va_copy(copy, list);
  for (int i = 0; i < count; ++i) total += va_arg(list, double);
  total += va_arg(list, Odd).letters[2];
  total += (double)va_arg(list, long long);
  total += va_arg(copy, double);
  va_end(copy);
  va_end(list);
  return total;
}

static void stack(void) {
  const Odd odd = {{1, 2, 3}};
  SHOW(sum(4, 0.5, 1.5, 2.25, 8.0, odd, 1LL << 40));
  for (size_t size = 10; size <= 100000; size *= 100) {
    char* on_stack = (char*)alloca(size);
    char* anywhere = (char*)_malloca(size);
    memcpy(anywhere, memset(on_stack, 7, size), size);
    SHOW(anywhere[size - 1]);
    _freea(anywhere);
  }
}

static void wide_text(void) {
  wchar_t text[32];
  wchar_t* rest = NULL;
  mbstate_t state;
  SHOW(swprintf(text, 32, L"%d,%ls;%.1f", 12, L"ab", 2.5));
  SHOW(swprintf(text + 16, 3, L"%d", 12345));
  SHOW(wcscmp(wcstok(text, L",", &rest), L"12"));
  SHOW(wcscmp(wcstok(NULL, L";", &rest), L"ab"));
  SHOW(wcstod(rest, NULL));
  wmemcpy(wmemset(text, L'x', 8), L"abc", 3);
  wmemmove(text + 1, text, 3);
  SHOW(wmemcmp(text, L"aabcxy", 5));
  SHOW(wmemcmp(text, L"aabcxy", 6) < 0);
  SHOW(wmemchr(text, L'c', 8) - text);
  SHOW(fwide(stdin, 1) > 0);
  memset(&state, 0, sizeof(state));
  SHOW(mbrtowc(text, "q", 1, &state) == 1 && text[0] == L'q' && mbsinit(&state));
}

static void files_and_times(void) {
  // This is in the year 2096, which 32 bits do not reach.
  const time_t late = 4000000000LL;
  struct utimbuf times = {late, late};
  struct stat status;
  struct timeb now;
  char text[L_tmpnam + 32];
  const int file = open("made.txt", O_WRONLY | O_CREAT | O_TRUNC, S_IREAD | S_IWRITE);
  SHOW(write(file, "12345", 5));
  SHOW(fstat(file, &status) == 0 ? status.st_size : -1);
  close(file);
  SHOW(utime("made.txt", &times));
  SHOW(stat("made.txt", &status) == 0 ? status.st_mtime : -1);
  SHOW((status.st_mode & S_IFMT) == S_IFREG);
  SHOW(unlink("made.txt") == 0 && stat("made.txt", &status) == -1 && errno == ENOENT);
  SHOW(strlen(tmpnam(text)) < L_tmpnam);

  putenv((char*)"TZ=EST5");
  tzset();
  SHOW(_timezone);
  strftime(text, sizeof(text), "%Y-%m-%d %H:%M:%S", localtime(&late));
  puts(text);
  SHOW(mktime(gmtime(&late)));
  ftime(&now);
  SHOW(fabs(difftime(time(NULL), now.time)) < 600);
  for (char** each = environ; *each != NULL; ++each) {
    if (strncmp(*each, "TZ=", 3) == 0) puts(*each);
  }
}

int main(void) {
  floating_point_environment();
  jumps();
  stack();
  wide_text();
  files_and_times();
  return 0;
}
