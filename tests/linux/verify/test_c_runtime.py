"""The stand-ins for the C runtime's and the SDK's headers work when they are run."""

from __future__ import annotations

from project import INPUTS, ProjectTest

COMPLEX = r"""
    #include <complex.h>
    #include <stdio.h>
    #ifndef _MSC_VER
    #define _Cbuild CMPLX
    #define _FCbuild CMPLXF
    #define _Cmulcc(a, b) ((a) * (b))
    #endif
    int main(void) {
      printf("%.9f\n", cimag(_Cmulcc(csqrt(_Cbuild(-3, 4)), cexp(_Cbuild(0.5, 1)))));
      printf("%.4f %.4f\n", cabsf(_FCbuild(3, 4)), crealf(cpowf(_FCbuild(1, 2), I)));
    }
"""
ONLY_ON_WINDOWS = r"""
    #include <windows.h>
    #include <io.h>
    #include <ppltasks.h>
    #include <stdio.h>
    #include <string.h>
    #include <strsafe.h>
    #include <sys/stat.h>
    int main() {
      char text[6];
      const HRESULT result = StringCchPrintfA(text, sizeof text, "%d", 1234567);
      printf("%s %d\n", text, result == STRSAFE_E_INSUFFICIENT_BUFFER);
      strcpy_s(text, "abc");
      strcat(text, "d");
      printf("%d %d\n", int(strnlen_s(text, 2)), int(wcsnlen_s(nullptr, 2)));
      _finddata_t found;
      _findclose(_findfirst("*.txt", &found));
      printf("%s %d\n", found.name, int(found.size));
      struct _stat64 status;
      _stat64(found.name, &status);
      printf("%d %d\n", int(status.st_size), status.st_mtime == found.time_write);
      volatile unsigned long count = 1;
      printf("%lu %d\n", InterlockedIncrement(&count), NtCurrentTeb() != nullptr);
      Concurrency::create_task([&] { count = GetCurrentThreadId(); }).wait();
      printf("%d\n", count != 2 && count != GetCurrentThreadId());
    }
"""


class CRuntime(ProjectTest):
    def test_gives_glibcs_results_in_c_and_cxx(self):
        source = INPUTS / "c_runtime.c"
        expected = self.output_on_linux(source, "-xc++")
        self.assertGreater(len(expected), 40)
        for options in (["/Od"], ["/O2", "/TP", "/MD"]):
            with self.subTest(options):
                self.assertEqual(self.output_on_windows("cl", source, *options), expected)

    def test_complex_numbers_in_c_give_glibcs_results(self):
        self.write({"a.c": COMPLEX})
        self.assertEqual(self.output_on_windows("cl", "a.c"), self.output_on_linux("a.c", "-xc"))

    def test_microsofts_own_functions_do_what_it_documents(self):
        self.write({"a.cpp": ONLY_ON_WINDOWS, "found.txt": "1234567"})
        expected = ["12345 1", "2 0", "found.txt 7", "7 1", "2 1", "1"]
        self.assertEqual(self.output_on_windows("cl", "a.cpp"), expected)
