"""The bridge that NVIDIA's cuda.h gives, over a driver that needs no GPU."""

from __future__ import annotations

import ctypes
import random
import re

from bridged import CXX, SOURCES, STOPPED, BridgeTest, toolkit

IMAGES = {
    "a.ptx": ["-ptx"],
    "a.cubin": ["-cubin"],
    "relocatable.cubin": ["-cubin", "-rdc=true"],
    "zstd.fatbin": ["-fatbin", "-Xfatbin=-compress-all"],
    "lz4.fatbin": ["-fatbin", "-Xfatbin=-compress-all", "--compress-mode=speed"],
}


def random_conversion(chance: random.Random) -> str:
    flags = "".join(chance.sample("-+ 0#", chance.randrange(3)))
    width, precision = chance.choice(["", "3", "14"]), chance.choice(["", ".5"])
    return f"%{flags}{width}{precision}l{chance.choice('diuxXo')}"


def formats_in(image: bytes) -> list[tuple[int, bytes]]:
    """Each starts with its number in angle brackets. PTX spells a string as a list of numbers."""
    lists = re.findall(rb"= \{([\d, ]+)\}", image)
    spelled = (bytes(int(number) for number in each.split(b",")) for each in lists)
    found = re.findall(rb"<(\d+)> (%[^\n]*)\n", b"".join([image, *spelled]))
    return [(int(number), text) for number, text in found]


def glibc_prints(text: bytes, *values: object) -> bytes:
    printed = ctypes.create_string_buffer(200)
    ctypes.CDLL(None).snprintf(printed, len(printed), text, *values)
    return printed.value


class MockDriver(BridgeTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        headers = f"-I{toolkit().folder / 'include'}"
        driver, caller = cls.folder / "libcuda.so.1", SOURCES / "mock_driver_caller.cpp"
        shared = ("-shared", "-fPIC", "-pthread", "-U_FORTIFY_SOURCE", "-Wl,-z,now")
        cls.call(CXX, headers, *shared, SOURCES / "mock_driver.cpp", "-o", driver)
        cls.call(CXX, headers, caller, driver, "-o", "caller")
        cls.windows("nvcc", "-std=c++17", caller, "-lcuda", "-o", "caller.exe")
        cls.variables = {"LD_LIBRARY_PATH": str(cls.folder)}

    def test_entry_points_graph_nodes_and_callbacks_that_wait_for_each_other(self):
        self.assertIn(
            "first node\n1 1 1\nsecond node\n", self.assert_prints_as_on_linux("caller", "same")
        )

    def test_an_entry_point_that_the_headers_lack_stops_with_its_name_when_called(self):
        done = self.windows("run", "caller.exe", "cuFromTheFuture", status=STOPPED)
        self.assertEqual(done.stdout, "cuFromTheFuture: 0 1\r\n")
        self.assertIn("cuFromTheFuture is not forwarded", done.stderr)

    def test_a_kernels_output_is_formatted_by_windows_in_order_with_the_hosts(self):
        done = self.windows("run", "caller.exe", "print")
        kernel = f"kernel -1   2.50 00000000000000AB {2**64 - 1} 100%"
        self.assertEqual(done.stdout, f"before\r\n{kernel}\r\nafter\r\n")
        self.assertEqual(done.stderr, "Assertion `x == 3` failed.\r\n")

    def test_the_program_can_exit_during_a_callback(self):
        self.windows("run", "caller.exe", "exit", status=7)

    def test_formats_in_device_code_take_four_bytes_for_long(self):
        chance = random.Random(21)
        formats = [
            f"{random_conversion(chance)} %%ld %lld {random_conversion(chance)}" for _ in range(60)
        ]
        calls = (f'printf("<{n}> {text}\\n", x, 1LL, x);' for n, text in enumerate(formats))
        kernel = f"#include <cstdio>\n__global__ void k(long x) {{ {' '.join(calls)} }}"
        (self.folder / "k.cu").write_text(kernel)
        for name, options in IMAGES.items():
            self.windows("nvcc", "-w", *options, "k.cu", "-o", name)
        done = self.windows("run", "caller.exe", "load", *IMAGES)
        self.assertEqual(done.stdout.split(), ["copied"] * len(IMAGES))

        # The upper half of each argument is rubbish, which a conversion of four bytes ignores.
        given, wide = ctypes.c_long(0x5555 << 32 | 12345), ctypes.c_longlong(1 << 40)
        for name in IMAGES:
            with self.subTest(name):
                found = formats_in((self.folder / f"{name}.loaded").read_bytes())
                self.assertEqual(len(found), len(formats) * (2 if "fatbin" in name else 1))
                for number, text in found:
                    meant = (ctypes.c_long(12345), wide, ctypes.c_long(12345))
                    self.assertEqual(
                        glibc_prints(text, given, wide, given),
                        glibc_prints(formats[number].encode(), *meant),
                    )

    def test_other_code_and_damaged_code_reach_the_driver_as_they_are(self):
        (self.folder / "k.cu").write_text('__device__ char text[] = "%ld";')
        self.windows("nvcc", "-fatbin", "k.cu", "-o", "silent.fatbin")
        whole = (self.folder / "silent.fatbin").read_bytes()
        chance, names = random.Random(21), ["silent.fatbin"]
        for number in range(200):
            damaged = bytearray(whole)
            # The first 16 bytes say how much may be read.
            for _ in range(20):
                damaged[chance.randrange(16, len(whole))] = chance.choice([0, 1, 127, 255])
            names.append(f"{number}.fatbin")
            (self.folder / names[-1]).write_bytes(damaged)
        done = self.windows("run", "caller.exe", "load", *names)
        self.assertEqual(done.stdout.splitlines(), ["as given"] * len(names))
