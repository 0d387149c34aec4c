"""Libraries, exports, requirements and stale options, in each kind of build file."""

import ast

import tomllib
from harness import CheckTest

CUBLAS = "#include <cublas_v2.h>\nvoid bind(cublasHandle_t h) { cublasSetStream(h, 0); }\n"


class Scripts(CheckTest):
    def test_a_jit_script_needs_its_library_until_it_adopts_the_dropin(self):
        self.write("k.cu", CUBLAS)
        self.write("other.cu", "void start() { cuInit(0); }\n")
        head = "import sys\nfrom torch.utils.cpp_extension import load\n"
        call = 'sources = ["k.cu"]\nload("demo", sources, extra_cflags=["-O3", "-std=c++14"])\n'
        self.write("loader.py", head + call)
        found = {each["rule"]: each for each in self.findings()}
        self.assertEqual(set(found), {"missing-library", "gcc-flag", "stale-option"})
        self.assertEqual({each["cure"] for each in found.values()}, {"dropin"})
        self.assertRegex(found["missing-library"]["message"], "with cublas.lib, for `[^`]+`$")
        adopts = 'if sys.platform == "win32":\n    from cuport_dropin import load\n'
        self.write("loader.py", head + adopts + call)
        self.assertEqual(self.findings(), [])

    def test_a_library_that_is_named_is_not_missing(self):
        self.write("k.cu", CUBLAS + "void start() { cuInit(0); }\n")
        script = "from torch.utils.cpp_extension import CUDAExtension\n"
        self.write("setup.py", script + 'CUDAExtension("x", ["k.cu"], libraries=["cuda"])\n')
        [finding] = self.findings()
        self.assertRegex(finding["message"], "with cublas.lib, for `[^`]+`$")

    def test_the_code_in_a_string_is_checked(self):
        self.write(
            "loader.py",
            """
            from torch.utils.cpp_extension import load_inline
            code = "int f(at::Tensor t) { return *t.data_ptr<long>(); }"  # expect: long-width
            load_inline("demo", code)
            """,
        )
        self.assert_marked()

    def test_each_fault_and_its_harmless_twin(self):
        self.write(
            "setup.py",
            """
            import os
            CUDA = {"lib64": "x"}
            folder = CUDA["lib64"]
            other = os.path.join(cuda_home, "lib64")  # expect: library-folder
            packages = ["triton"]
            text = open("README.md").read()  # expect: default-encoding
            data = open("weights", "rb").read()
            nvcc = ["-gencode=arch=compute_61,code=sm_61"]  # expect: stale-option
            setup(install_requires=[
                "triton>=2",  # expect: linux-requirement
                "uvloop; sys_platform != 'win32'",
                "tritonclient",
            ])
            """,
        )
        self.write("README.md", "Größe")
        self.write("requirements.txt", "numpy\ntriton==3.0  # expect: linux-requirement\n")
        self.write(
            "pyproject.toml",
            '[project]\ndependencies = [\n  "uvloop",  # expect: linux-requirement\n]\n',
        )
        self.write("binding.py", "import ctypes\nn = ctypes.c_long(1)  # expect: ctypes-long\n")
        self.write("zipped.py", "from gzip import open\nopen('a.gz')\n")
        self.assert_marked()


class Suggestions(CheckTest):
    def follow(self, *arguments):
        """Makes the suggested edits, each of which is within one line. No finding may be left."""
        for finding in reversed(self.findings(*arguments)):
            [edit] = finding["suggestion"]
            lines = self.read(finding["file"]).split("\n")
            line = lines[edit["line"] - 1]
            edited = line[: edit["column"] - 1] + edit["text"] + line[edit["end_column"] - 1 :]
            lines[edit["line"] - 1] = edited
            self.write(finding["file"], "\n".join(lines).encode())
        self.assertEqual(self.findings(*arguments), [])

    def test_windows_gets_its_own_triton_in_each_kind_of_list(self):
        self.write("requirements.txt", "triton >= 3  # Kernels.\nuvloop")
        self.write("pyproject.toml", 'project = {name = "é", dependencies = ["triton>=3"]}')
        self.write("setup.py", "setup(install_requires=['triton>=3'], setup_requires='uvloop')")
        self.follow()
        wanted = ["triton>=3; sys_platform != 'win32'", "triton-windows; sys_platform == 'win32'"]
        project = tomllib.loads(self.read("pyproject.toml"))["project"]
        self.assertEqual(project["dependencies"], wanted)
        given = eval(self.read("setup.py"), {"setup": dict})["install_requires"]
        self.assertEqual([each.replace('"', "'") for each in given], wanted)
        self.assertEqual(
            self.read("requirements.txt").splitlines(),
            [
                'triton >= 3; sys_platform != "win32"',
                'triton-windows; sys_platform == "win32"  # Kernels.',
                'uvloop; sys_platform != "win32"',
            ],
        )

    def test_an_encoding_is_added_to_each_form_of_call(self):
        calls = 'open("A")\nopen(("A"))\nopen(\n    "A",\n)\n(HERE / "A").read_text()\n'
        self.write("A", "Größe")
        self.write("setup.py", calls)
        self.follow()
        for statement in ast.parse(self.read("setup.py")).body:
            self.assertEqual([each.arg for each in statement.value.keywords], ["encoding"])

    def test_an_encoding_that_cannot_stop_the_build_is_reported_only_when_asked_for(self):
        self.write("VERSION", "1.0")
        self.write("setup.py", 'open("VERSION")\n')
        self.assertEqual(self.findings(), [])
        self.assertEqual(len(self.findings("--enable=default-encoding")), 1)


class Builds(CheckTest):
    def test_linuxs_libraries_are_told_from_the_projects_own_targets(self):
        self.write("rt/CMakeLists.txt", "add_library(rt STATIC rt.cpp)\n")
        self.write(
            "CMakeLists.txt",
            """
            add_subdirectory(rt)
            set(NEEDED dl)  # expect: linux-library
            set(LIBS c)
            target_link_libraries(app PRIVATE rt ${NEEDED})
            target_link_libraries(app PRIVATE m)  # expect: linux-library
            target_link_libraries(m PRIVATE $<$<NOT:$<PLATFORM_ID:Windows>>:pthread>)
            """,
        )
        self.assert_marked()
