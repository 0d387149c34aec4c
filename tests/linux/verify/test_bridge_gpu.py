"""Windows programs on the GPU, against the same sources built by Linux's nvcc."""

from __future__ import annotations

import ctypes
import os
import unittest

from bridged import SOURCES, BridgeTest
from project import CUPORT, LINUX_NVCC


def has_gpu() -> bool:
    try:
        return ctypes.CDLL("libcuda.so.1").cuInit(0) == 0
    except OSError:
        return False


class OnGpu(BridgeTest):
    @classmethod
    def setUpClass(cls):
        if os.environ.get("CUPORT_REQUIRE_GPU") != "1" and not (has_gpu() and LINUX_NVCC):
            raise unittest.SkipTest("these need a GPU and Linux's nvcc")
        super().setUpClass()

    def build(self, source: str, program: str, *options: str) -> None:
        words = ("-std=c++17", "-O2", SOURCES / source, *options)
        self.call(LINUX_NVCC, *words, "-o", program)
        self.windows("nvcc", *words, "-o", f"{program}.exe")

    def test_the_runtime_and_the_driver(self):
        for stream in ("legacy", "per-thread"):
            with self.subTest(stream):
                self.build("runtime.cu", stream, "-lcuda", f"--default-stream={stream}")
                self.assertIn("total 605\n", self.assert_prints_as_on_linux(stream))

    def test_a_dll_is_unloaded_and_the_program_exits_during_calls(self):
        self.windows("nvcc", "-shared", "-DPLUGIN", SOURCES / "unloading.cu", "-o", "plugin.dll")
        self.windows("nvcc", SOURCES / "unloading.cu", "-o", "unloading.exe")
        printed = self.windows("run", "unloading.exe").stdout
        self.assertEqual(printed, "call 1 of the plugin\r\n" * 3)

    def test_the_libraries(self):
        names = ("cublas", "cublasLt", "cufft", "curand", "cusolver", "cusparse")
        self.build("libraries.cu", "libraries", *(f"-l{name}" for name in names))
        self.assertIn("cuSOLVER 2 0.5 ", self.assert_prints_as_on_linux("libraries"))

    def test_a_kernels_printf_takes_four_bytes_for_long(self):
        # Unless the GPU is one of these, the driver compiles the PTX.
        cubins = [f"-gencode=arch=compute_{each},code=sm_{each}" for each in (80, 90, 100, 120)]
        builds = {
            "ptx": ["-arch=compute_75"],
            "cubin": ["-arch=sm_75", *cubins],
            "linked": ["-arch=sm_75", *cubins, "-rdc=true"],
            "debug": ["-arch=sm_75", *cubins, "-G"],
            "lz4": ["-arch=compute_75", "--compress-mode=speed"],
        }
        for name, options in builds.items():
            with self.subTest(name):
                self.build("printing.cu", name, *options)
                printed = self.assert_prints_as_on_linux(name, "printf")
                self.assertIn("before\n-7 1 4000000000 ee6b2800 text\n", printed)

    def test_a_kernels_assert_is_readable(self):
        self.build("printing.cu", "assert")
        done = self.windows("run", "assert.exe", "assert")
        self.assertEqual(done.stdout, "before\r\n0000000000000ABC\r\ncudaErrorAssert\r\n")
        self.assertRegex(
            done.stderr,
            r"printing\.cu:\d+: block: \[0,0,0\], thread: \[0,0,0\] "
            r'Assertion `value == 3 && "odd"` failed\.\r\n',
        )

    def test_compute_sanitizer_names_the_line_of_a_fault(self):
        self.build("printing.cu", "checked", "-lineinfo")
        lines = (SOURCES / "printing.cu").read_text().splitlines()
        line = next(n for n, text in enumerate(lines, 1) if "This is the fault" in text)
        checked = (
            "compute-sanitizer",
            "--error-exitcode=9",
            CUPORT,
            "windows",
            "run",
            "checked.exe",
        )
        self.assertIn("ERROR SUMMARY: 0 errors", self.call(*checked, "printf").stdout)
        report = self.call(*checked, "overrun", status=9).stdout
        self.assertRegex(
            report, rf"Invalid __global__ write of size 4 bytes\s.*printing\.cu:{line}"
        )
