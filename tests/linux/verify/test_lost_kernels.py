"""Kernels that nvcc.exe compiles to less than their source says."""

import os
import re
import unittest
from unittest import mock

from cuport_windows.build import kernels
from project import ProjectTest

# cl.exe would refuse the builtins in the host's copy of a function.
FOR_THE_HOST = """\
#ifndef __CUDA_ARCH__
#define __builtin_popcount int
#define __builtin_clz int
#define __builtin_ctz int
#define __builtin_expect(x, expected) (x)
#define __builtin_assume void
#define __builtin_unreachable void
#endif
"""
HELPERS = """\
#include <array>
#include <cassert>
#include <cmath>
#include <cstdlib>
#include <cuda/std/bit>
#include <intrin.h>
#include <stdexcept>
#include <thrust/complex.h>
#include <thrust/execution_policy.h>
#include <thrust/sort.h>
#define BOTH template <int = 0> __host__ __device__
int host(int);
struct OnHost { OnHost(); int operator()(int x) const { return x; } };
struct Empty { int operator()(int x) const { return x; } };
__host__ __device__ inline bool is_host() { return false; }
"""
# Each is the body of a function of `int x`, which one kernel calls.
BODIES = {
    "builtin": "return __builtin_ctz(x);",
    "builtin_after_its_intrinsic": "return __builtin_popcount(x);",
    "one_branch": "if (x > 5) return 0; return __builtin_clz(x);",
    "intrinsic": "return __popcnt(x);",
    "host_function": "return host(x);",
    "constructor": "OnHost object; return x;",
    "empty_class": "return apply(Empty{}, x);",
    "host_overload": "return std::isnan(float(x));",
    "c_function": "return rand() + x;",
    "member": "return Both<>{}.call(x, 1);",
    "true_argument": "return either(x, true);",
    "changed_argument": "return changing(x, false);",
    "chosen_case": "switch (sizeof(x)) { case 4: return host(x); default: return x; }",
    "after_a_switch": "switch (sizeof(x)) { case 4: break; default: return x; } return host(x);",
    "after_a_loop": "for (int i = 0; i < x; ++i) if (i == 9) return 0; return host(x);",
    "after_a_label": "if (x) goto on; return 0; on: return host(x);",
    "after_an_assert": "assert(x); return host(x);",
    "plain": "return on_device(x) + __builtin_expect(x, 0);",
    "hints": "__builtin_assume(x > 0); if (x == 3) __builtin_unreachable(); return x;",
    "false_constant": "if (sizeof(x) == 8) return host(x); return x;",
    "early_return": "if (sizeof(x) == 4) return x; return host(x);",
    "other_case": "switch (sizeof(x)) { case 4: return x; default: return host(x); }",
    "false_argument": "return either(x, false);",
    "false_function": "return is_host() ? host(x) : x;",
    "false_operand": "return x + (is_host() && host(x));",
    "throws": "return checked(x);",
    "aborts": "if (x < 0) { host(x); abort(); } return x;",
    "library_check": "return std::array<int, 2>{1, 2}.at(x);",
    "pointer": "int (*call)(int) = twice; return call(x);",
    "cccl": "int v[] = {x, 1, 2}; thrust::sort(thrust::seq, v, v + 3); "
    "return v[0] + abs(thrust::complex<float>(x, 1)) + cuda::std::popcount(unsigned(x));",
}
CALLED = """\
template <class F> __host__ __device__ int apply(F f, int x) { return f(x); }
BOTH int either(int x, bool on_host) { if (on_host) return host(x); return x; }
BOTH int changing(int x, bool on_host) { on_host = !on_host; return on_host ? host(x) : x; }
template <int = 0> struct Both { __host__ __device__ int call(int x, int) { return host(x); } };
constexpr int checked(int x) { return x < 0 ? throw std::runtime_error("host(1)") : x; }
__host__ __device__ int on_device(int x) {
#ifdef __CUDA_ARCH__
  __assume(x > 0);
  x = __popc(x) + fdividef(x, 3);
#endif
  return x;
}
__host__ __device__ int twice(int x) { return 2 * x; }
BOTH int never_in_a_kernel(int x) { return host(x) + __builtin_ctz(x); }
int on_the_host() { return never_in_a_kernel(1); }
"""


class LostKernels(ProjectTest):
    def compile(self, source, *options):
        self.write({"k.cu": source, "host.h": FOR_THE_HOST, "kept/empty": ""})
        keep = ("--keep", "--keep-dir", "kept")
        self.windows("nvcc", "-c", "k.cu", "-w", "-include", "host.h", *keep, *options)

    def lost(self, source, *options):
        self.compile(source, *options)
        return kernels.lost(self.folder / "kept", self.folder)

    def test_are_those_whose_store_is_missing_from_the_ptx(self):
        source = HELPERS + CALLED
        for name, body in BODIES.items():
            source += (
                f"BOTH int {name}(int x) {{ {body} }}\n"
                f'extern "C" __global__ void k_{name}(int* p) {{ p[1] = {name}(*p); }}\n'
            )
        found = self.lost(source, "-std=c++17", "--expt-relaxed-constexpr")
        ptx = (self.folder / "kept/k.ptx").read_text()
        bodies = dict(re.findall(r"\.entry (k_\w+)(.*?)^\}", ptx, re.DOTALL | re.MULTILINE))
        emptied = {name for name, body in bodies.items() if "st.global" not in body}
        # These keep the store of their other path.
        in_part = {"k_one_branch", "k_after_a_loop", "k_after_a_label"}
        self.assertGreater(len(emptied), 10)
        self.assertEqual({each["name"] for each in found}, emptied | in_part)

    def test_names_the_projects_line_for_each_architecture(self):
        self.write({"größe/count.h": """\
            template <class T> __device__ T count(T x) {
            #if __CUDA_ARCH__ >= 800
              return __builtin_popcountll(x);
            #endif
              return 0;
            }
            """})  # fmt: skip
        source = """\
            #include "größe/count.h"
            namespace { template <class T> __global__ void k(T* p) { *p = count(*p); } }
            void launch(int* p, short* q) { k<<<1, 1>>>(p); k<<<1, 1>>>(q); }
            """
        both = [f"-gencode=arch=compute_{each},code=sm_{each}" for each in (75, 80)]
        (loss,) = self.lost(source, *both)
        self.assertEqual((loss["file"], loss["line"]), (f"{self.folder}/größe/count.h", 3))
        self.assertIn("k<int>` reaches a call of `__builtin_popcountll`", loss["message"])

    def test_a_loss_inside_a_downloaded_header_is_at_the_projects_call(self):
        header = f"{self.folder}/cache/wheel-torch-2.10.0/include/count.h"
        self.write({header: "__device__ inline int count(int x) { return __builtin_ctz(x); }\n"})
        self.compile(f'#include "{header}"\n__global__ void k(int* p) {{ *p = count(*p); }}\n')
        with mock.patch.dict(os.environ, CUPORT_WINDOWS_CACHE=str(self.folder / "cache")):
            (loss,) = kernels.lost(self.folder / "kept", self.folder)
        self.assertEqual((loss["file"], loss["line"]), (f"{self.folder}/k.cu", 2))

    def test_only_builtins_count_where_a_call_is_indirect(self):
        source = """\
            int host(int);
            struct Shape {
              __host__ __device__ virtual int bits(int x) { return __builtin_popcount(x); }
              __host__ __device__ virtual int print(int x) { return host(x); }
            };
            __global__ void make(Shape** p) { *p = new Shape; }
            __device__ int for_another_file(int x) { return __builtin_ctz(x); }
            template <class T> __host__ __device__ T unreached(T x) { return __builtin_clz(x); }
            int on_the_host() { return unreached(1); }
            """
        found = [(each["name"], each["line"]) for each in self.lost(source, "-rdc=true")]
        self.assertEqual(found, [("Shape::bits", 3), ("for_another_file", 7)])


if __name__ == "__main__":
    unittest.main()
