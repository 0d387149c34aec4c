"""`cuport port` takes small projects to a green `verify`, and their programs to Linux's answers."""

import json
import sys

from building import BuildTest
from project import CUPORT

# MSVC has none of M_PI, uint, `and` and <unistd.h> by itself.
LINUX_ONLY = """
    #include <cmath>
    #include <unistd.h>
    int answer() { uint turns = 100; return turns > 0 and usleep(1) == 0 ? int(turns * M_PI) : 0; }
    """
MAIN = '#include <cstdio>\nint answer();\nint main() { std::printf("%d\\n", answer()); }\n'
# GCC's default is C++17, in which its library keeps auto_ptr. MSVC's is C++14.
DEFAULT_STANDARD = """
    #include <memory>
    #include <optional>
    static std::optional<int> nothing;
    static std::auto_ptr<int> pointer;
    """
KERNEL = "__global__ void k(float* x) { *x = pow(*x, -0.5) * M_PI; }\n"


class Port(BuildTest):
    def commit(self):
        self.call("git", "init", "-q")
        self.call("git", "add", "-A")
        self.call("git", "-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "-qm.")

    def port(self, *words, status=0):
        self.commit()
        return self.cuport(
            "port", "--no-toolkit", *words, status=status, CUPORT_PYTHON=sys.executable
        )

    def test_cmake_with_gccs_options_in_every_place(self):
        self.write({
            "CMakeLists.txt": """
                cmake_minimum_required(VERSION 3.10)
                set(CMAKE_CUDA_ARCHITECTURES 52 86)
                project(x CXX CUDA)
                set(CMAKE_CXX_FLAGS "-O3 -Wextra")
                set(CMAKE_CUDA_FLAGS "-Xcompiler -Wextra,-fPIC -gencode arch=compute_61,code=sm_61")
                set(CMAKE_EXE_LINKER_FLAGS "${CMAKE_EXE_LINKER_FLAGS} -Wl,--as-needed -lm")
                add_definitions(-Wshadow -DWIDTH=4)
                add_library(options INTERFACE)
                target_compile_options(options INTERFACE -Wundef
                  $<$<COMPILE_LANGUAGE:CUDA>:--use_fast_math;-Xcompiler=-Wconversion>
                  "$<$<CONFIG:Release>:SHELL:-Wcast-qual -DFROM_OPTIONS>")
                add_subdirectory(rt)
                add_executable(app main.cpp k.cu)
                set_target_properties(app PROPERTIES COMPILE_FLAGS "-Wformat -DFROM_FLAGS")
                set_source_files_properties(main.cpp PROPERTIES COMPILE_FLAGS -Wvla)
                target_link_libraries(app rt options debug dl optimized m -lpthread)
                """,
            "rt/CMakeLists.txt": """
                string(APPEND CMAKE_CXX_FLAGS " -Wswitch -funsigned-char")
                add_library(rt SHARED answer.cpp)
                target_link_libraries(rt PUBLIC m)
                install(TARGETS rt EXPORT all DESTINATION lib)
                install(EXPORT all DESTINATION lib)
                """,
            "rt/answer.cpp": LINUX_ONLY + 'static_assert(char(-1) > 0, "");\n',
            "main.cpp": MAIN + """
                #if WIDTH != 4 || !FROM_OPTIONS || !FROM_FLAGS
                #error
                #endif
                #if defined(_WIN32) && !defined(WIN32)
                #error
                #endif
                """,
            "k.cu": KERNEL,
        })  # fmt: skip
        said = self.port()
        self.assertIn("Compiled 3 files", said)
        self.assertIn("## Add a build for Windows", said)
        self.assertIn("`cl.exe` has not compiled this", said)
        status = self.call("git", "status", "--porcelain").stdout
        self.assertEqual(status, " M CMakeLists.txt\n?? third_party/\n")

        # A second run takes the uncommitted port as it is, and still reports.
        patch = self.call("git", "diff").stdout
        self.assertIn("What changed\n  Nothing.", self.cuport("port", "--no-toolkit"))
        self.assertEqual(self.call("git", "diff").stdout, patch)
        self.cuport("build", "-o", "out")
        self.assertEqual(self.output_of("out/app.exe"), "314")

    def test_findcuda_of_an_old_project(self):
        self.write({
            "CMakeLists.txt": """
                cmake_minimum_required(VERSION 2.8)
                project(old)
                find_package(CUDA REQUIRED)
                set(CMAKE_CXX_FLAGS "-std=c++11 -Wextra -fPIC")
                set(CMAKE_CXX_FLAGS_RELEASE -O3)
                set(CUDA_SEPARABLE_COMPILATION ON)
                list(APPEND CUDA_NVCC_FLAGS -ccbin /usr/bin/gcc-6 --compiler-options -Wshadow)
                list(APPEND CUDA_NVCC_FLAGS "-gencode arch=compute_30,code=sm_30")
                cuda_add_executable(app main.cpp answer.cpp k.cu OPTIONS -arch=sm_35)
                target_link_libraries(app m rt)
                """,
            "answer.cpp": LINUX_ONLY, "main.cpp": MAIN, "k.cu": KERNEL,
        })  # fmt: skip
        self.assertIn("Compiled 3 files", self.port())

    def test_a_build_that_names_no_standard_gets_that_of_gcc(self):
        opening = "cmake_minimum_required(VERSION 3.10)\n"
        sources = {"a.cpp": DEFAULT_STANDARD + "int main() {}\n", "k.cu": DEFAULT_STANDARD + KERNEL}
        builds = {
            "language/CMakeLists.txt": opening + """
                project(x CXX CUDA)
                add_executable(app a.cpp k.cu)
                target_compile_features(app PRIVATE cxx_std_11)
                add_library(later later.cpp)
                target_compile_features(later PRIVATE cxx_std_20)
                add_subdirectory(named)
                """,
            "findcuda/CMakeLists.txt": opening + """
                project(x CXX)
                find_package(CUDA REQUIRED)
                cuda_add_executable(app a.cpp k.cu)
                """,
            "make/Makefile": "all:\n\tnvcc -c a.cpp\n\tnvcc -c k.cu\n",
        }  # fmt: skip
        self.write({
            **builds,
            "language/later.cpp": "template <class T> concept Any = true;\n",
            "language/named/CMakeLists.txt": """
                string(APPEND CMAKE_CUDA_FLAGS " -std=c++17")
                add_library(named k.cu)
                """,
            "language/named/k.cu": "#include <optional>\nstd::optional<int> nothing;\n",
        })  # fmt: skip
        for build in builds:
            folder = build.partition("/")[0]
            self.write({f"{folder}/{name}": code for name, code in sources.items()})
        self.assertIn("Compiled 8 files", self.port())

    def test_make_and_what_is_left_by_hand(self):
        self.makefile("""
            FLAGS = -arch=sm_60 -Xcompiler "-Wextra -fPIC"
            LIBS = -lm
            app: main.cpp answer.obj k.cu
            > nvcc $(FLAGS) -o $@ $^ $(LIBS)
            answer.obj: answer.cpp
            > cl -nologo -c $<
            """)
        forking = "#include <unistd.h>\nint answer() { return fork(); }\n"
        self.write({"answer.cpp": forking, "main.cpp": MAIN, "k.cu": KERNEL})
        said = self.port(status=1)
        self.assertIn("1. compile-error (1 error of `verify`): answer.cpp:2", said)
        self.assertIn("## Start a port to Windows", said)

        # The settings cannot bring the drop-in from outside the project's build.
        self.write({"answer.cpp": LINUX_ONLY, "cuport.toml": "dropin = true\n"})
        done = self.call(CUPORT, "port", "--no-toolkit", "--format=json")
        self.assertEqual(json.loads(done.stdout)["findings"], [])
        self.assertIn("Linked 1 file (app.exe)", done.stderr)
        self.assertNotIn("has not adopted the drop-in", done.stderr)

    def test_a_submodule_that_is_not_checked_out_is_named(self):
        self.write({
            "lib/lib.h": "inline int answer() { return 0; }\n",
            "CMakeLists.txt": """
                cmake_minimum_required(VERSION 3.20)
                project(x CXX)
                include_directories(lib)
                add_executable(app main.cpp)
                """,
            "main.cpp": "#include <lib.h>\nint main() { return answer(); }\n",
            ".gitmodules": '[submodule "lib"]\npath = lib\nurl = ./lib\n',
        })  # fmt: skip
        inner = ["git", "-C", "lib", "-c", "user.name=a", "-c", "user.email=a@example.com"]
        for words in (["init", "-q"], ["add", "-A"], ["commit", "-qm."]):
            self.call(*inner, *words)
        self.commit()
        self.call("git", "submodule", "init")
        self.call("git", "submodule", "absorbgitdirs")
        self.call("git", "submodule", "deinit", "--all")
        printed = self.cuport("port", "--no-toolkit", status=1)
        self.assertIn("not checked out: lib. Run `git submodule update --init", printed)
        self.call("git", "submodule", "update", "--init", "--recursive")
        self.assertNotIn("not checked out", self.cuport("port", "--no-toolkit"))

    def test_setup_py_without_pytorch(self):
        self.write({
            "setup.py": """
                from setuptools import Extension, setup
                module = Extension("m", ["m.cpp"], extra_compile_args=["-Wextra"], libraries=["m"])
                setup(name="m", version="1", ext_modules=[module])
                """,
            "m.cpp": LINUX_ONLY + DEFAULT_STANDARD + 'extern "C" void* PyInit_m() { return 0; }\n',
        })  # fmt: skip
        said = self.port()
        self.assertIn("Linked 1 file", said)
        self.assertNotIn("with PyTorch", said)

    def test_pytorchs_setup_py_and_load_with_refused_architectures(self):
        opening = 'import os\nos.environ["TORCH_CUDA_ARCH_LIST"] = "3.0+PTX;Pascal;7.5"\n'
        self.write({
            "ext/setup.py": opening + (
                "from setuptools import setup\n"
                "from torch.utils.cpp_extension import BuildExtension, CUDAExtension\n"
                'options = {"nvcc": ["-Xcompiler", "-std=c++14", "-Xcompiler=-Wextra"]}\n'
                'module = CUDAExtension("m", ["k.cu"], extra_compile_args=options)\n'
                'setup(name="m", ext_modules=[module], cmdclass={"build_ext": BuildExtension})\n'
            ),
            "ext/k.cu": KERNEL + 'extern "C" void* PyInit_m() { return nullptr; }\n',
            "jit/ops.py": opening + (
                "from torch.utils import cpp_extension\n"
                'source = os.path.join(os.path.dirname(__file__), "j.cu")\n'
                'cpp_extension.load("j", [source], extra_ldflags=["-lm"], is_python_module=False)\n'
            ),
            "jit/j.cu": KERNEL,
        })  # fmt: skip
        self.assertIn("Compiled 2 files", self.port("--torch=2.10.0"))
