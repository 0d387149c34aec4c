"""The script nvcc-msvc, and the way in which the other tests read PTX."""

import os
import subprocess
import unittest

from harness import hosts, ptx


class NvccMsvc(unittest.TestCase):
    def test_compiles_for_windows_as_asked(self):
        source = """
            static_assert(_MSC_VER == 1929 && _MSVC_LANG == 201402 && __cplusplus == 199711, "");
            __global__ void copy(long* values) { values[1] = values[0]; }"""
        (kernel,) = ptx.kernels(hosts.build("19.29", source, ["-std=c++14"]).ptx).values()
        self.assertRegex(kernel, r"st\.global\.[ub]32\s+\[%rd\d+\+4\]")

    def test_bad_arguments_get_a_clear_error(self):
        for arguments, variables, words in (
            (["--msvc=18", "-ptx", "a.cu"], {}, "19.20 to 19.51"),
            (["-ccbin", "g++", "-ptx", "a.cu"], {}, "-ccbin"),
            (["-ptx", "a.cu"], {"CUPORT_MSVC_STL": "no/such/folder"}, "no/such/folder"),
        ):
            with self.subTest(words):
                command, environment = [hosts.NVCC_MSVC, *arguments], os.environ | variables
                run = subprocess.run(command, env=environment, capture_output=True, text=True)
                self.assertEqual(run.returncode, 2)
                self.assertIn(words, run.stderr)


class DependenceCheck(unittest.TestCase):
    def test_tells_a_computed_result_from_a_constant_one(self):
        source = """extern "C" __global__ void k(const float* in, float* out) {
            out[0] = sqrtf(*in); out[64] = sqrtf(2); }"""
        self.assertEqual(
            ptx.stores(ptx.kernels(hosts.build("gcc", source).ptx)["k"]), [True, False]
        )


if __name__ == "__main__":
    unittest.main()
