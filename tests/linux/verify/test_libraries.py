"""The stand-in headers hold the libraries that users build on, and add no warnings."""

import os
import unittest

from project import CUPORT, INPUTS, ProjectTest

STANDARD_LIBRARY = INPUTS / "standard_library.cpp"
PTX = ("-ptx", "-std=c++17")
WITHOUT_WARNINGS = ("-c", "-Werror", "all-warnings", "-Xcompiler", "/MD")


class Libraries(ProjectTest):
    def test_the_standard_library(self):
        # The oracle: this is standard C++.
        self.call(
            os.environ["CXX"], "-std=c++20", "-DSTANDARD=20", "-fsyntax-only", STANDARD_LIBRARY
        )
        for year in (14, 17):
            with self.subTest(year):
                options = (f"-std:c++{year}", f"-DSTANDARD={year}", "-EHsc")
                self.assertEqual(self.windows("cl", "-Zs", *options, STANDARD_LIBRARY), "")
        options = ("-x", "cu", "-std=c++20", "-DSTANDARD=20")
        self.windows("nvcc", *WITHOUT_WARNINGS, *options, STANDARD_LIBRARY)

    def test_thrust_and_cub(self):
        self.windows(
            "nvcc", *WITHOUT_WARNINGS, "-std=c++17", "-DNDEBUG", INPUTS / "thrust_and_cub.cu"
        )

    def test_what_cuda_13_removed_compiles_after_the_fix(self):
        self.write({"k.cu": (INPUTS / "before_cuda_13.cu").read_text()})
        self.assertIn("CTA_SYNC", self.windows("nvcc", *PTX, "k.cu", status=None))
        self.call(CUPORT, "check", "--fix", "--fail-on=error", "k.cu")
        self.windows("nvcc", *PTX, "k.cu")

    def test_a_library_of_the_toolkit_comes_when_it_is_included(self):
        self.write({"k.cu": "#include <nvtx3/nvToolsExt.h>\nvoid f() { nvtxRangePop(); }\n"})
        self.windows("nvcc", *WITHOUT_WARNINGS, "k.cu")

    def test_pytorch_compiles_and_an_instance_that_it_lacks_is_found(self):
        self.write({
            "setup.py": """
                from setuptools import setup
                from torch.utils.cpp_extension import BuildExtension, CUDAExtension

                setup(ext_modules=[CUDAExtension("a.b", ["module.cpp", "kernel.cu"])],
                      cmdclass={"build_ext": BuildExtension})
                """,
            "module.cpp": """\
                #include <torch/csrc/utils/pybind.h>

                void fill(const at::Tensor& x);
                long first(const at::Tensor& x) {
                  return *x.data_ptr<int64_t>() +
                         *x.data_ptr<long>();
                }
                PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("a", fill).def("b", first); }
                """,
            "kernel.cu": """
                #include <ATen/core/Tensor.h>
                #include <c10/cuda/CUDAStream.h>

                __global__ void ones(c10::Half* x) { *x = 1; }
                void fill(const at::Tensor& x) {
                  ones<<<1, 1, 0, c10::cuda::getCurrentCUDAStream()>>>(x.data_ptr<c10::Half>());
                }
                """,
        })  # fmt: skip
        self.assertEqual(self.findings("--torch=2.10"), [("module.cpp", 6, "missing-export")])


if __name__ == "__main__":
    unittest.main()
