"""What each rule reports, and the look-alikes that it must not."""

import csv

from harness import ROOT, CheckTest


class Math(CheckTest):
    def test_reports_exactly_the_calls_that_fail_with_windows_nvcc(self):
        with (ROOT / "tests/windows/overloads.tsv").open() as table:
            rows = list(csv.DictReader(table, delimiter="\t"))
        lines = ["#include <cmath>"]
        for number, row in enumerate(rows):
            types = row["arguments"].split(",")
            parameters = ", ".join(f"{type_} a{i}" for i, type_ in enumerate(types))
            call = f"{row['function']}({', '.join(f'a{i}' for i in range(len(types)))})"
            lines.append(f"__global__ void k{number}(double* p, {parameters}) {{ *p = {call}; }}")
        self.write("calls.cu", "\n".join(lines))
        failing = {n + 2 for n, row in enumerate(rows) if "error" in (row["19.27"], row["19.44"])}
        found = {f["line"] for f in self.findings() if f["rule"] == "math-overload"}
        self.assertEqual([lines[n - 1] for n in sorted(found ^ failing)], [])

    def test_tells_host_from_device_code(self):
        self.write(
            "a.cu",
            """
            #include <cmath>
            #define BOTH __host__ __device__
            float on_host(float x, int n) { return pow(x, 0.5) * 2.0 + sqrt(n); }
            BOTH double both(int n) { return sqrt(n); }  // expect: math-overload
            struct S {
              __device__ bool f(float x) { return std::isnan(x); }  // expect: math-overload
            };
            void launch(int n) {
              auto host = [](int i) { return log2(i); };
              auto device = [] __device__(int i) { return log2(i); };  // expect: math-overload
            }
            __global__ void k(double* p, int n) {
              *p = [&] { return ceil(n); }();  // expect: math-overload
              *p = sqrt(double(n)) + sqrtf(n) + pow(*p, 2) + abs(n);
            }
            """,
        )
        self.assert_marked()

    def test_sees_into_templates_macros_and_inactive_branches(self):
        self.write(
            "a.cu",
            """
            #define ROOT(x) sqrt(x)  // expect: math-overload
            template <class T> __device__ T unused(T* p) {
              T fine = sqrt(p[0]) + pow(p[0], T(0.5)) + fmax(p[0], p[1]);
              return pow(p[0] + fine, -0.5);  // expect: math-overload silent-double
            }
            template <class N>
            __device__ double digits(N n) { return log10(n); }  // expect: math-overload
            __global__ void k(double* p, int n) {
              *p = ROOT(n) + digits(n);
            #ifdef EXTRA
              *p = exp(n);  // expect: math-overload
            #endif
            }
            """,
        )
        self.assert_marked()

    def test_warns_of_float_math_that_runs_in_double(self):
        self.write(
            "a.cu",
            """
            __global__ void k(float* p, double* d, int n) {
              p[0] = p[0] * 0.5;  // expect: silent-double
              p[1] += 1.0 / 3;  // expect: silent-double
              p[2] = p[2] * 0.5f + float(0.1) + (p[0] > 0.5 ? 1 : 2);
              p[3] = 0.25;
              d[0] = d[0] * 0.5 + p[0] * d[1] + n * 0.5;
              p[4] = pow(p[0], 2);  // expect: host-dependent-type
              p[5] = floor(p[0]) + floorf(p[1]);  // expect: math-intrinsic
            }
            """,
        )
        self.assert_marked()

    def test_leaves_other_libraries_and_the_projects_own_functions_alone(self):
        self.write(
            "a.cu",
            """
            namespace mine {
            __device__ float pow(float, double);
            __device__ int sqrt(int n) { return n; }
            }
            struct V { float x; };
            __device__ V fabs(V v) { return v; }
            __device__ int log2(int n) { return n; }  // expect: dropin-clash
            __global__ void k(float* p, int n, Unknown u) {
              *p = mine::pow(*p, 0.5) + mine::sqrt(n) + log2(n);
              *p = sqrt(u);
            }
            """,
        )
        self.assert_marked()

    def test_reads_an_extension_without_pytorchs_headers(self):
        self.write("setup.py", "CUDAExtension('x', ['a.cu'])\n")
        self.write(
            "a.cu",
            """
            #include <torch/extension.h>
            #include <cuda_fp16.h>
            template <class scalar_t>
            __global__ void k(torch::PackedTensorAccessor32<scalar_t, 2> a) {
              a[0][0] = fmax(a[0][1], 0);  // expect: math-overload silent-double
            }
            __device__ __half twice(__half h) { return h + h; }  // expect: half-operator
            void run(torch::Tensor t) {
              const int n = t.size(0);
              float scratch[n];  // expect: variable-length-array
              t.data_ptr<long>();  // expect: long-width
            }
            """,
        )
        self.assert_marked()


class Names(CheckTest):
    def test_reports_what_msvc_lacks(self):
        self.write(
            "a.cpp",
            """
            #include <unistd.h>  // expect: missing-header
            #include <sys/types.h>
            #define HASH <tr1/functional>  // expect: missing-header
            #if 0
            #include <dirent.h>
            #elif defined(A) and defined(B)  // expect: word-operator
            #include HASH
            #endif
            // and or not uint M_PI long
            const char* words = "and or not uint M_PI long";
            bool f(bool a) { return not a; }  // expect: word-operator
            double g() { return M_PI; }  // expect: math-constant
            uint h(int* __restrict__ p);  // expect: posix-type gnu-builtin
            int i(unsigned n) { return __builtin_clz(n); }  // expect: gnu-builtin
            int j(void** p) { return posix_memalign(p, 8, 8); }  // expect: posix-function
            #if __cplusplus >= 201703L  // expect: cplusplus-value
            #endif
            #ifdef __cplusplus
            #endif
            """,
        )
        self.assert_marked()

    def test_says_which_names_the_dropin_supplies_or_clashes_with(self):
        self.write("third_party/cuport/math/dropin/unistd.h", "")
        self.write("third_party/cuport/math/dropin/bits/std_abs.h", "")
        self.write("own.cpp", "const double M_PI = 3.14;\ntypedef int ssize_t;\n")
        self.write("bare.cpp", "void f() { nanosleep(0, 0); }\n")
        self.write(
            "a.cpp",
            """
            #include <unistd.h>
            #include <sys/ioctl.h>
            void f() { nanosleep(0, 0); }
            __int128 wide;
            """,
        )
        found = [(f["file"], f["rule"], f["cured_by_dropin"]) for f in self.findings()]
        expected = [("a.cpp", "missing-header", True), ("a.cpp", "missing-header", False)]
        expected += [("a.cpp", "posix-function", True), ("a.cpp", "gnu-builtin", False)]
        expected += [("bare.cpp", "posix-function", False)]
        self.assertEqual(found, expected + [("own.cpp", "dropin-clash", False)] * 2)

    def test_warns_where_a_64_bit_value_passes_through_a_long(self):
        self.write(
            "a.cpp",
            """
            #include <stdint.h>
            #include <stdlib.h>
            int f(const char* digits) {
              int64_t wide = atol(digits);  // expect: host-dependent-type
              int narrow = atol(digits);
              narrow += labs(wide);  // expect: host-dependent-type
              return labs(narrow);
            }
            """,
        )
        self.assert_marked()

    def test_accepts_a_projects_own_cures(self):
        self.write(
            "own.h",
            """
            #define _USE_MATH_DEFINES
            #include <ciso646>
            #ifdef _WIN32
            #define NOMINMAX
            #include <windows.h>
            #undef small
            typedef unsigned uint;
            #endif
            """,
        )
        self.write(
            "a.cu",
            """
            #include "own.h"
            #include <math.h>
            struct S { int max(); };
            __device__ __inline__ uint f(bool small, int* __restrict__ p) { return small and M_PI; }
            """,
        )
        self.assert_marked()

    def test_windows_macros_matter_only_where_windows_h_is_included(self):
        self.write("plain.cpp", "bool small; struct S { int max(); };\n")
        self.write("platform.h", "#ifdef _WIN32\n#include <Windows.h>\n#endif\n")
        self.write(
            "a.cpp",
            """
            #include "platform.h"
            enum Level { ERROR };  // expect: windows-macro
            float near;  // expect: windows-macro
            struct S { int max(); };  // expect: windows-macro
            int f(S s) { return (s.max)() + max(1, 2); }
            """,
        )
        self.assert_marked()

    def test_skips_what_windows_never_compiles(self):
        self.write("posix.h", "#include <unistd.h>\nlong a;\n")
        self.write(
            "a.cpp",
            """
            #ifndef _WIN32
            #include "posix.h"
            void f(int n) { int a[n]; }
            #else
            long for_windows;
            #endif
            #if defined(__GNUC__) && FAST
            #define HAS_GNU
            int b __attribute__((unused));
            #elif SLOW
            uint c;  // expect: posix-type
            #endif
            #ifdef HAS_GNU
            uint d;
            #endif
            #if defined(_MSC_VER) || FAST
            #else
            uint e;
            #endif
            #if defined(__linux__) || FAST
            uint g;  // expect: posix-type
            #endif
            #if __has_include(<dirent.h>)
            #include <dirent.h>
            #endif
            #if defined(USE_ROCM) || HAVE_SYS_MMAN_H
            uint h;
            #endif
            #if defined(MY_OS_LINUX) || defined(__APPLE__)
            uint i;  // expect: posix-type
            #endif
            #if WITH_MAC_UNITS && ROBOT_ARM && !defined(SLIDING_WIN)
            uint j;  // expect: posix-type
            #endif
            """,
        )
        self.assert_marked()


class Language(CheckTest):
    def test_reports_gnu_syntax_and_preprocessor_differences(self):
        self.write(
            "a.cpp",
            """
            #define PAIR(a, b) a + b
            #define EXPAND(x) x
            #define FORWARD(...) PAIR(__VA_ARGS__)  // expect: old-preprocessor
            #define RESCANNED(...) EXPAND(PAIR(__VA_ARGS__))
            #define LOG(args...) print(args)  // expect: gnu-extension
            struct P { int x; };
            void take(P);
            const wchar_t* name = L"é";  // expect: source-encoding
            template <int N> void fixed() { const int m = 4; int a[N], b[m]; }
            int f(int n, void* p) {
              int a[2][n];  // expect: variable-length-array
              int b = ({ n; });  // expect: gnu-extension
              int c = n ?: 1;  // expect: gnu-extension
              P d = {.x = 1};  // expect: gnu-extension
              p = p + 1;  // expect: gnu-extension
              asm("nop");  // expect: gnu-extension
              take({1});
            #pragma omp parallel for  // expect: openmp-version
              for (unsigned i = 0; i < 4; ++i) {}
            #pragma omp parallel for reduction(+ : n)
              for (int i = 0; i < 4; ++i) {}
              take({
            #ifdef ONE
                1
            #endif
              });
              return EXPAND(
            #ifdef ONE  // expect: directive-in-macro
                1 +
            #endif
                2);
            }
            """,
        )
        self.assert_marked()

    def test_reports_constants_and_toolkit_changes(self):
        self.write(
            "a.cu",
            """
            const float kRead = 2;  // expect: const-float-in-device
            const float kHostOnly = 2;
            constexpr float kConstant = 2;
            __constant__ const float kOnDevice = 2;
            const int kInteger = 2;
            __device__ float f() {
              const float local = 1;
              return kRead + kConstant + kOnDevice + kInteger + local;
            }
            template <int N> int g(int);
            int h(int n) {
              return [&] {
                constexpr int kLocal = 1;  // expect: constexpr-in-lambda
                static constexpr int kStatic = 1;
                return [&] { return g<kLocal>(n) + g<kStatic>(kHostOnly); }();
              }();
            }
            #if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600
            __device__ double atomicAdd(double* address, double value) { return value; }
            #endif
            struct Timer { int clockRate; };
            int rate(cudaDeviceProp properties, Timer timer) {
              cudaThreadSynchronize();  // expect: toolkit-change
              int own = timer.clockRate;
              return properties.clockRate;  // expect: toolkit-change
            }
            """,
        )
        self.assert_marked()

    def test_compares_restrict_across_files(self):
        self.write(
            "a.cpp",
            "int f(int* __restrict p) { return *p; }\nint g(int* __restrict p) { return 0; }\n",
        )
        self.write("a.h", "int f(int* q);  // expect: restrict-mismatch\nint g(int* __restrict);\n")
        self.assert_marked()


class BuildFiles(CheckTest):
    def test_reports_gccs_flags_that_reach_cl(self):
        self.write(
            "setup.py",
            """
            '''Built with -fopenmp.'''
            import sys
            extra = {
                "cxx": ["-O3", "-DNAME"],  # expect: gcc-flag
                "nvcc": ["-O3", "-std=c++17", "-Wno-deprecated-gpu-targets", "-ftz=true"],
            }
            extra["nvcc"] += ["-Xcompiler", "-fPIC"]  # expect: gcc-flag
            extra["nvcc"].append("-Xcompiler=-Wextra")  # expect: gcc-flag
            if sys.platform == "win32":
                extra["cxx"] += ["/openmp"]
            else:
                extra["cxx"] += ["-fopenmp"]
            cxx_flags = ["-O3"]
            if IS_WINDOWS:
                cxx_flags = ["/O2"]
            cflags = ["/O2"] if sys.platform == "win32" else ["-O3"]
            Extension(extra_compile_args=["-std=c++17"])  # expect: gcc-flag
            """,
        )
        self.write(
            "CMakeLists.txt",
            """
            add_compile_options(-Wextra)  # expect: gcc-flag
            set(CMAKE_CXX_FLAGS "${CMAKE_CXX_FLAGS} -fopenmp")  # expect: gcc-flag
            set(CMAKE_CUDA_FLAGS "${CMAKE_CUDA_FLAGS} -O3")
            list(APPEND CUDA_NVCC_FLAGS -Xcompiler=-fPIC)  # expect: gcc-flag
            target_compile_options(x PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wextra>)
            if(NOT MSVC)
              add_compile_options(-fPIC)
            endif()
            message("try -fopenmp")
            """,
        )
        self.assert_marked()
