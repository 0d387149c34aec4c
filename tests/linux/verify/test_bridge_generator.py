"""The bridge's generator and its calls, on a library that has what NVIDIA's might one day have."""

from __future__ import annotations

import re
import signal

from bridged import CXX, SOURCES, STOPPED, BridgeTest
from cuport_windows.bridge import building
from cuport_windows.runtime import import_libraries

DLL = "mock64_1.dll"

REFUSED = {
    "mockLong": "`long` has 4 bytes on Windows and 8 on Linux",
    "mockLongResult": "`long` has 4 bytes on Windows and 8 on Linux",
    "mockLongs": "`WithLong` has 4 bytes on Windows and 8 on Linux",
    "mockWideText": "`wchar_t` has 2 bytes on Windows and 4 on Linux",
    "mockLongDouble": "`long double` has 8 bytes on Windows and 16 on Linux",
    "mockBits": "`Bits` has 16 bytes on Windows and 8 on Linux",
    "mockSystem": "`System` has other values on Linux",
    "mockFile": "`FILE`",
    "mockVariadic": "a variable number of arguments",
    "mockHandlers": "a pointer to a function",
    "mockRealCallback": "its callback",
    "mockUndeclared": "it is private",
    "mockMissing": "undefined symbol",
}

CALLS_AT_EXIT = """
#include "mock.h"
struct Late { ~Late() { printf("%d", mockLock(nullptr)); } } late;
"""


class MockLibrary(BridgeTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        exports = [
            *re.findall(r"\b(mock\w+)\(", (SOURCES / "mock.h").read_text()),
            "mockUndeclared",
        ]
        building.generate(SOURCES / "mock.h", [], {DLL: ("mock", exports)}, cls.folder)
        building.dlls_in(cls.folder)[0].rename(cls.folder / DLL)
        import_libraries.write(cls.folder / "mock.lib", {DLL: exports})
        library, caller = cls.folder / "libmock.so", SOURCES / "mock_caller.cpp"
        cls.call(CXX, "-O2", "-shared", "-fPIC", "-pthread", SOURCES / "mock.cpp", "-o", library)
        cls.call(CXX, caller, library, "-o", "caller")
        cls.windows("cl", "/O2", "/Zi", "/std:c++17", caller, "/Fecaller.exe", "mock.lib")
        cls.variables = {"CUPORT_LINUX_mock": str(library)}

    def test_arguments_results_callbacks_paths_and_variables_arrive(self):
        (self.folder / "a folder").mkdir()
        (self.folder / "a folder" / "word.txt").write_text("readable")
        printed = self.assert_prints_as_on_linux("caller", CUDA_OLD="old", CUDA_KEPT="Zoë 中")
        self.assertIn("readable \nnew\nunset\nZoë 中\n", printed)

    def test_a_function_that_cannot_be_forwarded_stops_with_its_name(self):
        for function, reason in REFUSED.items():
            with self.subTest(function):
                done = self.windows("run", "caller.exe", function, status=STOPPED)
                self.assertEqual(done.stdout, "before\r\n")
                self.assertIn(f"cuport: {function} is not forwarded", done.stderr)
                self.assertIn(reason, done.stderr)

    def test_a_fault_in_the_library_is_an_exception_of_windows(self):
        done = self.windows("run", "caller.exe", "faults")
        _, bad_pointer, overflow, aborted, next_call = done.stdout.splitlines()
        self.assertEqual(bad_pointer, "c0000005 1 24")
        self.assertRegex(overflow, "^c0000005 1 ")
        self.assertRegex(aborted, "^c0000409 ")
        self.assertEqual(next_call, "2.5")
        self.assertIn("cuport: mockWrite crashed inside Linux's library", done.stderr)

    def test_a_fault_on_the_librarys_own_thread_stops_the_program(self):
        done = self.windows("run", "caller.exe", "mockCrashOwnThread", status=-signal.SIGSEGV)
        self.assertIn("a thread of Linux's CUDA libraries crashed", done.stderr)

    def test_a_crash_shows_the_programs_stack(self):
        done = self.windows("run", "caller.exe", "mockAbort", status=-signal.SIGABRT)
        self.assertRegex(done.stderr, r"misbehave.* at .*mock_caller\.cpp:\d+")

    def test_the_program_ends_with_its_last_thread(self):
        self.windows("run", "caller.exe", "end the thread", status=9)

    def test_a_thread_that_exit_ends_inside_a_call_holds_nothing_up(self):
        (self.folder / "late.cpp").write_text(CALLS_AT_EXIT)
        self.windows("cl", "/LD", f"/I{SOURCES}", "late.cpp", "mock.lib")
        done = self.windows("run", "caller.exe", "exit during a call")
        # The error is cudaErrorCudartUnloading and CUDA_ERROR_DEINITIALIZED.
        self.assertEqual(done.stdout.split(), ["before", "4"])

    def test_a_library_that_does_not_load_is_named(self):
        done = self.windows("run", "caller.exe", status=STOPPED, CUPORT_LINUX_mock="/no/libmock.so")
        self.assertIn("mockIntegers is not forwarded to Linux: /no/libmock.so", done.stderr)
