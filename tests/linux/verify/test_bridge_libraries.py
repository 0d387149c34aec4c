"""The bridge over NVIDIA's own libraries, which see no GPU."""

from __future__ import annotations

import os
import sys
from pathlib import Path

from bridged import CXX, SOURCES, BridgeTest, toolkit
from cuport_windows import bridge
from cuport_windows.messages import Failure

LIBRARIES = ("cudart", "cublas", "cublasLt", "curand")

_PRINT_CHOICE = """
from cuport_windows import bridge
from cuport_windows.toolchain import cuda
variables = bridge.provide(cuda.provide(cuda.DEFAULT_RELEASE), ["cudart64_13.dll"]).variables
print(variables["CUPORT_LINUX_cudart"])
"""

_LOAD_RUNTIME = """
#include <stdio.h>
#include <windows.h>
int main(void) {
  int version = 0;
  const HMODULE runtime = LoadLibraryA("cudart64_13.dll");
  ((int (*)(int*))GetProcAddress(runtime, "cudaRuntimeGetVersion"))(&version);
  return printf("%d", version / 1000) < 0;
}
"""


class NoGpu(BridgeTest):
    def test_cuda_answers_as_it_does_on_linux(self):
        source = SOURCES / "no_gpu.cu"
        self.windows("nvcc", source, *(f"-l{name}" for name in LIBRARIES), "-o", "no_gpu.exe")
        imported = ["cudart64_13.dll", "cublas64_13.dll", "curand64_10.dll"]
        variables = bridge.provide(toolkit(), imported).variables
        files = [variables[f"CUPORT_LINUX_{name}"].split(":")[-1] for name in LIBRARIES]
        headers = (f"-I{folder}" for folder in toolkit().include_folders())
        search = (f"-Wl,-rpath,{Path(file).parent}" for file in files)
        self.call(CXX, *headers, "-xc++", source, "-xnone", *files, *search, "-o", "no_gpu")
        printed = self.assert_prints_as_on_linux("no_gpu", CUDA_VISIBLE_DEVICES="-1")
        self.assertRegex(printed, "^cudaError(NoDevice|InsufficientDriver)")
        self.assertIn("cuBLAS: CUBLAS_STATUS_NOT_INITIALIZED", printed)
        self.assertIn("cuRAND: 0 ", printed)

    def test_the_driver_api_finds_no_device(self):
        self.windows("nvcc", SOURCES / "no_driver.cpp", "-lcuda", "-o", "no_driver.exe")
        self.assertEqual(
            self.windows("run", "no_driver.exe", CUDA_VISIBLE_DEVICES="-1").stdout.splitlines(),
            [
                "CUDA_ERROR_NO_DEVICE: no CUDA-capable device is detected",
                "CUDA_ERROR_NOT_INITIALIZED: initialization error",
            ],
        )


class LinuxLibraries(BridgeTest):
    def chosen_runtime(self, version: int) -> Path:
        home = self.folder / str(version)
        for name, text in {
            "include/cuda_runtime_api.h": f"#define CUDART_VERSION  {version}\n",
            "lib64/libcudart.so.13": "",
        }.items():
            (home / name).parent.mkdir(parents=True)
            (home / name).write_text(text)
        return Path(
            self.call(sys.executable, "-c", _PRINT_CHOICE, CUDA_HOME=str(home)).stdout.strip()
        )

    def test_the_machines_toolkit_is_taken_only_if_its_version_fits(self):
        for version, fits in {13000: True, 13020: True, 12090: False, 14000: False}.items():
            with self.subTest(version):
                chosen = self.chosen_runtime(version)
                self.assertTrue(chosen.is_file())
                self.assertEqual(self.folder in chosen.parents, fits)

    def test_a_library_that_is_not_imported_is_downloaded_at_its_first_call(self):
        (self.folder / "load.c").write_text(_LOAD_RUNTIME)
        (self.folder / "empty.c").write_text("int main(void) { return 0; }")
        for name in ("load", "empty"):
            self.windows("cl", f"{name}.c")
        self.windows("run", "empty.exe")
        # This cache has all that the user's has, but none of Linux's libraries.
        cache = self.folder / "a cache"
        cache.mkdir()
        for part in toolkit().folder.parent.iterdir():
            if "-linux-" not in part.name:
                (cache / part.name).symlink_to(part)
        alone = {"CUPORT_WINDOWS_CACHE": str(cache), "CUDA_HOME": os.devnull}
        self.windows("run", "empty.exe", **alone)
        self.assertEqual(list(cache.glob("*-linux-*")), [])
        self.assertEqual(self.windows("run", "load.exe", **alone).stdout, "13")
        self.assertEqual(
            [each.name for each in cache.glob("*-linux-*")], ["cuda-13.0-linux-cudart"]
        )

    def test_a_program_of_another_release_is_refused(self):
        with self.assertRaisesRegex(Failure, "imports cudart64_12.dll, which is not of CUDA 13.0"):
            bridge.provide(toolkit(), ["kernel32.dll", "cudart64_12.dll"])
