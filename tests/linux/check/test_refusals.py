"""What MSVC refuses, and what newer libraries removed. GCC judges whether an edit is right."""

import random

from harness import CheckTest


class Mended(CheckTest):
    def assert_mended(self, name, source, *flags, suggestions=0):
        """There are findings, --fix leaves none, and the program prints what it did."""
        self.write(name, source)
        before = self.output_on_linux(name, *flags)
        self.assertTrue(before)
        self.assertTrue(self.findings())
        self.check("--fix")
        self.assertEqual(self.follow_suggestions(), suggestions)
        self.assertEqual(self.findings(), [], self.read(name)[:3000])
        self.assertEqual(self.output_on_linux(name, *flags), before)

    def test_designators_and_compound_literals(self):
        source = """
            #include <cstdio>
            struct Size { int rows, gap, columns; };
            struct Tile { Size size; float scale; };
            int cells(Size size) { return size.rows * size.columns + size.gap; }
            Size make() { return(struct Size){1, 2, 3}; }
            int main() {
              Tile tile = {.size = {.rows = 4, .columns = 32}, .scale = 1.5d};
              printf("%d %d %g %d", cells(tile.size), cells((Size){.gap = 5}), tile.scale,
                     cells(make()));
            }
        """
        self.assert_mended("a.cpp", source)

    def test_narrowing(self):
        source = """
            #include <cstdint>
            #include <cstdio>
            #include <vector>
            struct Grid { unsigned x; Grid(unsigned x) : x(x) {} };
            int main(int count, char**) {
              std::vector<float> corners(12);
              std::vector<int64_t> shape = {corners.size() / 3, 3, corners.size()};
              Grid grid{count + 1};
              printf("%d %d %u", int(shape[0]), int(shape[2]), grid.x);
            }
        """
        self.assert_mended("a.cpp", source)

    def test_division_by_zero_in_c_and_in_cxx(self):
        source = """
            #include <stdio.h>
            #define WORST (-1.0 / 0.0)
            int main(void) {
              float x = 1.f / 0;
              printf("%g %g %d", x, WORST, (int)sizeof(1.0f / 0.0f));
            }
        """
        for name in ("a.c", "a.cpp"):
            self.setUp()
            self.assert_mended(name, source)

    def test_long_literals_keep_their_bytes(self):
        chooser = random.Random(14)
        pieces = ["a", "7", " ", r"\n", r"\\", r"\"", r"\x41 ", r"\101", "\u00e9 "]
        plain = "".join(chooser.choices(pieces, k=20000))
        raw = "".join(chooser.choices([*pieces, "\n", ')"'], k=20000))
        source = f'#include <cstdio>\nint main() {{ puts("{plain}"); puts(R"k({raw})k"); }}\n'
        self.assert_mended("a.cpp", source.encode())

    def test_paths(self):
        source = """
            #include <cstdio>
            #include <filesystem>
            #include <fstream>
            #include <string>
            namespace fs = std::filesystem;
            void show(const std::string& name) { puts(name.c_str()); }
            int main() {
              const fs::path folder = "data";
              std::ifstream file(folder.c_str());
              std::string name = folder.filename();
              show(folder / name);
              printf("%s", folder.c_str());
            }
        """
        self.assert_mended("a.cpp", source, suggestions=3)
        self.assertIn("file(folder.c_str())", self.read("a.cpp"))

    def test_openmp_loops_in_c(self):
        source = """
            #include <stdio.h>
            int main(void) {
              int sum = 0, j = 100;
            #ifdef _OPENMP
            #pragma omp parallel for reduction(+ : sum)
            #endif
              for (int i = 0; i < 9; i++)
                if (i % 2) sum += i; else sum -= 1;
            #pragma omp parallel for reduction(+ : sum)
              for (int i = 0; i < 9; i++) { sum += i; }
              if (sum)
            #pragma omp parallel for reduction(+ : sum)
                for (int j = 0; j < 9; j++) sum += j;
              printf("%d %d", sum, j);
            }
        """
        self.assert_mended("a.c", source, "-fopenmp")

    def test_locals_that_windows_h_takes(self):
        source = """
            #ifdef _WIN32
            #include <windows.h>
            #endif
            #include <cstdio>
            float depth(float near, const float* far);
            float depth(float near, const float* far) { return *far - near; }
            int main() { float near = 1, far = 4; printf("%g", depth(near, &far)); }
        """
        self.assert_mended("a.cpp", source)


class Reported(CheckTest):
    def test_each_fault_and_its_harmless_twin(self):
        self.write(
            "a.cpp",
            """
            #include <cstdint>
            #include <random>
            #include <vector>
            struct Packet { int size; char bytes[0]; };
            struct Broken { char bytes[0]; int size; };  // expect: zero-size-array
            template <int N> int first() { int a[N] = {}; return N; }  // expect: zero-size-array
            int none = first<0>();
            struct Pair { int a, b; };
            Pair only_warned(unsigned n) { return {n, 1}; }
            float scaled(float x) { return x * 1.0f / 0.0f; }
            using Byte = uint8_t;
            std::uniform_int_distribution<Byte> bytes;  // expect: random-type
            std::uniform_int_distribution<short> shorts;
            char* cast = (char*)"fine";
            char copy[] = "fine";
            char* lost = "text";  // expect: literal-to-char-pointer
            int table[3] = {[0] = 1};  // expect: gnu-extension
            namespace a { class Thing; void use(Thing*); }  // expect: class-struct
            namespace b { class Thing; }
            """,
        )
        self.write("b.cpp", "namespace a { struct Thing {}; }\nnamespace b { class Thing {}; }\n")
        self.assert_marked()

    def test_in_cuda(self):
        self.write(
            "a.cu",
            """
            template <class F> __global__ void run(F f) { f(); }
            template <class T> void choose() {
              if constexpr (sizeof(T) > 1) {
              } else {
                run<<<1, 1>>>([] __device__() {});  // expect: extended-lambda
              }
              run<<<1, 1>>>([] __device__() {});
            }
            static __global__ void inside() { [] __device__() {}(); }
            __global__ void infinite(float* x) { *x = 1.0f / 0.0f; }
            template <class T> __global__ void scale(T* __restrict__ const p) { *p *= 2; }
            #define MAKE(T) template __global__ void scale<T>(T* p);  // expect: restrict-mismatch
            MAKE(float);
            int on_host();
            __host__ __device__ int careful() {
            #ifndef __CUDA_ARCH__
              return on_host();
            #endif
              return 0;
            }
            __host__ __device__ int careless() { return on_host(); }  // expect: host-call
            """,
        )
        self.assert_marked()

    def test_the_macro_for_constants_must_come_in_time(self):
        self.write("settings.h", "#define _USE_MATH_DEFINES\n")
        use = "double turn() { return M_PI; }"
        late = f'#include <cmath>\n#include "settings.h"\n{use}  // expect: math-constant\n'
        self.write("late.cpp", late)
        self.write("early.cpp", f'#include "settings.h"\n#include <cmath>\n{use}\n')
        self.assert_marked()

    def test_a_comment_swallows_a_line_where_python_s_codec_says_so(self):
        chooser = random.Random(3)
        comments = ["".join(chooser.choices("\u4e00\u4e8c\u4e09a", k=4)) for _ in range(40)]
        lines = [f"// {comment}\nint x{i};\n" for i, comment in enumerate(comments)]
        self.write("a.cpp", "".join(lines).encode())
        found = {finding["line"] // 2 for finding in self.findings()}
        # A lead byte takes the letter with it, as it takes the line feed in cl's code page 936.
        swallowing = {
            index
            for index, comment in enumerate(comments)
            if not (comment + "z").encode().decode("gbk", "replace").endswith("z")
        }
        self.assertTrue(swallowing)
        self.assertLessEqual(swallowing, found)
        self.assertEqual([i for i in found if comments[i].isascii()], [])
        self.write("a.cpp", "".join(lines).replace("\n", "\r\n").encode())
        self.assertEqual(self.findings(), [])

    def test_pytorchs_tensor_is_a_class_whatever_the_model_says(self):
        self.write("a.cpp", "namespace at { class Tensor; }\n#include <ATen/ATen.h>\n")
        self.assertEqual(self.findings(), [])

    def test_thc(self):
        before = """
            #include <ATen/ATen.h>
            #include <THC/THC.h>
            void f(at::Tensor x, int n) {
              THCState* state = at::globalContext().lazyInitCUDA();
              AT_CHECK(n > 0, "empty");
              void* p = THCudaMalloc(state, at::cuda::ATenCeilDiv(n, 8));
              THCudaFree(state, p);
              auto type = x.type();
              AT_DISPATCH_FLOATING_TYPES(type, "f", [&] {});
            }
        """
        self.assert_fixed("a.cu", before, before.replace("AT_CHECK", "TORCH_CHECK"))
        self.follow_suggestions()
        for words in (
            "#include <ATen/cuda/CUDAContext.h>",
            "#include <ATen/ceil_div.h>",
            "CUDACachingAllocator::raw_alloc(at::ceil_div(n, 8));",
            "CUDACachingAllocator::raw_delete(p);",
            "(type.scalarType(), ",
        ):
            self.assertIn(words, self.read("a.cu"))
        self.assertEqual(
            [f["message"] for f in self.findings()], ["PyTorch 1.11 removed `THCState`"]
        )
