"""`cuport build` and `cuport test` on Makefiles that were written for Linux."""

import os
import signal
import time
import unittest
from pathlib import Path
from xml.etree import ElementTree

from building import HELLO, BuildTest, state_of
from project import CUPORT

LIBRARIES = {
    "include/factor.h": "#define FACTOR 2\n",
    "twice.c": '#include "factor.h"\nint twice(int n) { return FACTOR * n; }\n',
    "named.cpp": '#include <string>\nstd::string named(int n) { return "n"+std::to_string(n); }\n',
    "src/main.cpp": """\
        #include <cmath>
        #include <iostream>
        #include <nlohmann/json_fwd.hpp>
        extern "C" int twice(int);
        std::string named(int);
        int main(int count, char**) {
          if constexpr (sizeof(long) == 4) std::cout << named(twice(std::sqrt(9.*count))) << TEXT;
        }
        """,
}

KERNELS = {
    "scale.cu": "__device__ float scale(float x) { return 2 * x; }\n",
    "main.cu": """\
        #include <cstdio>
        #if defined(__CUDA_ARCH__) && __CUDA_ARCH__ != 900
        #error another architecture
        #endif
        __device__ float scale(float x);
        __global__ void kernel(float* x) { *x = scale(*x); }
        int main() { std::printf("%d %s", int(sizeof(long)), cudaGetErrorName(cudaSuccess)); }
        """,
}


def is_running(process):
    stat = Path(f"/proc/{process}/stat")
    return stat.exists() and stat.read_text().rpartition(")")[2].split()[0] != "Z"


class Make(BuildTest):
    def test_builds_libraries_and_a_program_that_its_recipes_run(self):
        self.folder /= "my $projéct"
        self.write(LIBRARIES)
        self.makefile("""
            CC = /usr/bin/gcc
            CXX = g++-12
            CFLAGS = -O2 -fPIC -Wall -Wshadow -std=c99 -I include -I/usr/include -MMD -MP
            all: bin/app said.txt
            libtwice.a: twice.o
            > $(AR) rcs $@ $^ && ranlib $@
            lib/libnamed.so.1: named.cpp
            > mkdir -p lib && $(CXX) -shared -Wl,-soname,libnamed.so.1 $< -o $@
            > ln -sf libnamed.so.1 lib/libnamed.so
            bin/app: src/main.cpp libtwice.a lib/libnamed.so.1
            > mkdir -p bin
            > c++ '-DTEXT=" a b"' $< -L. -ltwice -L lib -lnamed -lm -lpthread -Wl,-rpath,lib -oapp
            > strip app && cp app bin/
            said.txt: bin/app
            > bin/app > $@ && echo overwritten > named.cpp && touch -r twice.c named.cpp
            check: said.txt
            > ./app.exe | grep -x "$(WANTED) a b" && grep "$(WANTED)" said.txt
            -include twice.d
            """)
        self.call("cc", "-c", "-Iinclude", "twice.c")
        before = state_of(self.folder)
        self.cuport("build", "-o", "../out")
        self.assertEqual(state_of(self.folder), before)
        names = {"app.exe", "libnamed.dll", "libnamed.lib", "twice.lib"}
        self.assertEqual(self.names_in("../out"), names)
        self.assertEqual(self.output_of("../out/app.exe"), "n6 a b")
        self.assertNotIn(b"exec", (self.folder / "../out/app.exe").read_bytes()[:64])

        *said, in_the_cache = self.call(CUPORT, "build").stdout.splitlines()
        self.assertRegex("".join(said), "^make: Nothing to be done for 'all'.$")
        self.assertEqual(self.names_in(in_the_cache), names)

        self.write({"include/factor.h": "#define FACTOR 3\n"})
        os.utime(self.folder / "include/factor.h", (1, 1))
        self.cuport("test", "--", "WANTED=n9")
        self.cuport("test", "--junit", "../a/r.xml", "--", "WANTED=n6", status=1)
        report = ElementTree.parse(self.folder / "../a/r.xml")
        self.assertEqual(report.find("testcase/failure").get("message"), "`make check` failed")

    def test_nvcc_compiles_separably_however_it_is_named(self):
        self.write({f"project/{name}": text for name, text in KERNELS.items()})
        self.makefile("""
            CUDA_PATH ?= /nowhere
            FLAGS = -gencode arch=compute_52,code=sm_52 -O2 -Xcompiler -fPIC,-Wextra -ccbin g++
            app: main.cu libscale.a
            > /usr/local/cuda/bin/nvcc $(FLAGS) -rdc=true $< -o $@ \\
            > -L. -lscale -L$(CUDA_PATH)/lib64 -lcudart
            libscale.a: scale.cu
            > $(CUDA_PATH)/bin/nvcc $(FLAGS) -I/usr/local/cuda/include -MMD -MP -dc $<
            > grep -q '^scale.o *: *scale.cu' scale.d && ar rcs $@ scale.o
            """, "project/Makefile")  # fmt: skip
        self.write({"bin/nvidia-smi": "#!/bin/sh\necho 9.0\n"})
        (self.folder / "bin/nvidia-smi").chmod(0o755)
        path = f"{self.folder}/bin:{os.environ['PATH']}"
        self.cuport("build", "project", "--arch=native", "-o", "out", PATH=path)
        self.assertEqual(self.names_in("out"), {"app.exe", "cudart64_13.dll", "scale.lib"})
        self.assertEqual(self.output_of("out/app.exe"), "4 cudaSuccess")

    def test_code_for_one_gpu_alone_keeps_its_architecture(self):
        self.write({"k.cu": """
            #if defined(__CUDA_ARCH__) && !defined(__CUDA_ARCH_FEAT_SM90_ALL)
            #error Hopper's own instructions are lost
            #endif
            int main() {}
            """})  # fmt: skip
        self.makefile("""
            all:
            > nvcc -gencode=arch=compute_90a,code=sm_90a k.cu -o alone
            > nvcc -gencode=arch=compute_80,code=sm_80 -gencode=arch=compute_90a,code=sm_90a -c k.cu
            """)  # fmt: skip
        self.cuport("build", "--arch=sm_90")

    def test_a_header_that_the_makefile_does_not_list_rebuilds(self):
        self.write({"a.c": '#include "a.h"\nint main(void) { return N; }', "a.h": "#define N 0"})
        self.makefile("a: a.c\n> cc a.c -o a\ntest: a\n> ./a")
        self.cuport("test")
        self.write({"a.h": "#define N 1"})
        self.cuport("test", status=1)

    def test_a_change_of_options_or_of_the_makefile_rebuilds(self):
        self.write({"top/src/a.c": '#include "../common/main.h"\n'})
        self.write({"top/common/main.h": "int main(void) { return !(VALUE + _MSC_VER == SUM); }\n"})
        rules = "a: a.c\n> cc -DVALUE=$(VALUE) -DSUM=1945 a.c -o a\ntest: a\n> ./a"
        self.makefile(f"VALUE = 1\n{rules}", "top/src/Makefile")
        (self.folder / "top/src/test").mkdir()
        self.cuport("test", "top/src", "--msvc=19.44")
        self.cuport("test", "top/src", "--msvc=19.43", status=1)
        self.cuport("test", "top/src", "--msvc=19.43", "--make-option=VALUE=2")
        self.makefile(f"VALUE = 0\n{rules}", "top/src/Makefile")
        self.cuport("test", "top/src", "--msvc=19.44", status=1)

    def test_names_what_is_missing_and_takes_it_from_a_prefix(self):
        self.write({"dep/dep.c": "int dep(void) { return 0; }\n"})
        self.makefile("libdep.so: dep.c\n> cc -shared dep.c -o $@", "dep/Makefile")
        self.cuport("build", "dep", "-o", "dep/out")
        self.write({"app/a.c": "#include <dep.h>\nint main(void) { return dep(); }\n"})
        self.makefile("a: a.c\n> cc $(CURDIR)/a.c -ldep -o a\ntest: a\n> ./a", "app/Makefile")
        for name in ("include", "lib", "bin"):
            (self.folder / "prefix" / name).mkdir(parents=True)
        words = ["test", "app", "--prefix=prefix", "-o", "out"]
        said = self.cuport(*words, status=1)
        self.assertRegex(said, r"(?s)needs the header dep\.h for Windows.*--prefix")
        self.assertIn(f"{self.folder}/app/a.c:1", said)
        self.write({"prefix/include/dep.h": "int dep(void);\n"})
        self.assertIn("needs the library dep.lib", self.cuport(*words, status=1))
        (self.folder / "dep/out/libdep.lib").rename(self.folder / "prefix/lib/dep.lib")
        self.assertIn("a.exe needs the DLL libdep.dll", self.cuport(*words, status=1))
        (self.folder / "dep/out/libdep.dll").rename(self.folder / "prefix/bin/libdep.dll")
        self.cuport(*words)
        self.assertEqual(self.names_in("out"), {"a.exe", "libdep.dll"})

    def test_programs_of_one_name_keep_their_folders_and_microsofts_tools_are_there(self):
        self.write({"x/a.c": HELLO, "y/a.c": "int main(void) { return 3; }\n"})
        self.makefile("""
            WORKS := $(shell echo 'int n;' | cc -x c -c - -o /dev/null && cc -dumpmachine)
            test:
            > $(MAKE) -C x a && cd y && cl /nologo a.c && { ./a.exe; test $$? = 3; }
            > test $(WORKS) = x86_64-pc-windows-msvc && cc -MM x/a.c | grep '^a.o: x/a.c'
            """)
        self.assertEqual(self.cuport("test", "-o", "out").count("\na.o: x/a.c"), 1)
        self.assertEqual(self.names_in("out"), {"x/a.exe", "y/a.exe"})

    def test_the_dropin_supplies_what_windows_lacks(self):
        self.write({"a.c": "#include <unistd.h>\nint main(void) { return getpid() == 0; }\n"})
        self.makefile("test: a\n> ./a")
        self.assertRegex(self.cuport("test", status=1), "unistd.h.*The drop-in cures it")
        self.cuport("test", "--dropin")

    def test_having_no_tests_or_building_nothing_is_an_error(self):
        self.write({"a.c": HELLO, "test/data": "", "check.c": HELLO})
        self.makefile("a: a.c")
        self.assertIn("has no target `test` or `check`", self.cuport("test", status=2))
        self.makefile("help:\n> @echo usage\ntest:\n> @echo none yet")
        self.assertIn("compiled nothing", self.cuport("build", status=1))
        self.assertIn("ran no program", self.cuport("test", status=2))

    def test_a_linux_compiler_that_slips_through_is_an_error(self):
        self.write({"a.c": HELLO, "make.sh": "PATH=/usr/bin:/bin cc a.c -o a\n"})
        self.makefile("a:\n> sh make.sh")
        self.assertIn(f"made {self.folder}/a for Linux", self.cuport("build", status=1))


class Verdicts(BuildTest):
    """What `verify` says of a Makefile."""

    def notes(self, *words, **variables):
        return " ".join(self.verify(*words, **variables)["notes"])

    def test_a_branch_for_windows_is_built_as_it_is_written(self):
        self.write({"app.cu": "int main() { return WIDTH; }\n"})
        self.makefile("include flags.mk\napp: app.cu\n> nvcc $(FLAGS) app.cu -o app")
        flags = "ifdef OS # Windows\nFLAGS = {}\nelse\nFLAGS = -DWIDTH=0 -Xcompiler -Wextra\nendif"
        self.makefile(flags.format("-DWIDTH=0"), "flags.mk")
        self.assertIn("branch for Windows was built", self.notes())
        self.makefile(flags.format("-DWIDTH=0 -Xcompiler -Wshadow"), "flags.mk")
        self.assertEqual([rule for _, _, rule in self.findings()], ["build-option"])
        self.assertIn("commands for Linux were built", self.notes("--make-option=OS="))

    def test_a_branch_for_windows_may_use_the_commands_of_cmd(self):
        self.write({"src/a.c": HELLO})
        rules = r"""
            ifeq ($(OS), Windows_NT)
            $(shell if not exist out\x mkdir out\x)
            CC := $(if $(shell where cl 2> nul),cl,absent)
            endif
            a: src/a.c
            > $(CC) /nologo src\a.c /Foout\x\a.obj /link /OUT:$@.exe && copy /Y $@.exe out\b.exe
            > if exist out\b.exe (del /q out\b.exe) && ! test -e out/b.exe && $(LAST)
            """
        self.makefile(rules)
        self.verify("--make-option=LAST=true")
        report = self.verify("--make-option=LAST=xcopy", status=2)
        self.assertRegex(report["not_checked"][0]["message"], "xcopy.*--make-option=OS=")

    def test_cuport_flags_gives_a_recipe_those_for_windows(self):
        self.write({"a.c": HELLO})
        self.makefile(f"a: a.c\n> '{CUPORT}' flags nvcc | grep permissive- && cc a.c -o a")
        self.verify()

    def test_a_test_for_windows_counts_only_in_a_makefile_that_is_read(self):
        self.write({"a.c": HELLO})
        self.makefile("ifeq ($(OS),Windows_NT)\nendif", "vendor/Makefile")
        self.makefile("a: a.c\n> test -z '$(OS)' && cc -fwrapv a.c -Wl,--wrap,f -o a")
        notes = self.notes(OS="Windows_NT")
        self.assertRegex(notes, "commands for Linux.*no equivalent: -Wl,--wrap,f -fwrapv")

    def test_every_source_of_a_line_is_compiled_and_a_stale_architecture_fails(self):
        wrong = "int n = M_PI;\n"
        self.write({"a.cpp": wrong, "b.cpp": wrong, "k.cu": "int main() { return WIDTH; }\n"})
        self.makefile("""
            SM = 52
            all: app tool
            app: k.cu
            > nvcc -arch sm_$(SM) -DWIDTH=4 -o app k.cu
            tool:
            > g++ -o tool a.cpp b.cpp
            """)
        found = self.verify(status=1)["findings"]
        self.assertEqual([each["file"] for each in found], ["Makefile", "a.cpp", "b.cpp"])
        self.assertIn("52", found[0]["message"])

    def test_a_build_that_ignores_an_error_delivers_nothing(self):
        self.write({"a.c": HELLO, "b.c": "#error\n"})
        self.makefile("all:\n> cc a.c -o a\n> -cc b.c -o b")
        self.assertIn("b.c:1: error", self.cuport("build", "-o", "out", status=1))
        self.assertEqual(self.names_in("out"), set())

    def test_the_sources_of_a_line_that_links_are_compiled_once(self):
        self.write({"a.c": "int f(void);\nint main(void) { return f(); }\n", "f.c": ""})
        self.makefile("a: a.c f.c\n> cc a.c f.c -o a")
        self.assertEqual(self.findings(), [("a.c", 2, "undefined-symbol")])
        self.write({"f.c": "int f(void) { return 0; }\n"})
        self.assertRegex(self.verify()["log"], r"a\.c: ok \(cached\)")


class Limits(BuildTest):
    def write_a_build_that_waits(self):
        """It is half done, and has a daemon, until the file `go` exists."""
        self.write({"p/a.c": HELLO})
        self.makefile(f"""
            a: made.c
            > cc made.c -o a
            made.c:
            > echo half > $@; setsid sleep 600 & echo $$! > {self.folder}/daemon; echo waiting; \\
            > until test -e {self.folder}/go; do sleep 0.1; done; cp a.c $@
            test: a
            > ./a && sleep 600
            """, "p/Makefile")  # fmt: skip

    def start_until_it_waits(self):
        process = self.start("build", "p")
        self.assertIn("waiting\n", process.stdout)
        return process

    def assert_the_daemon_ends(self):
        daemon = (self.folder / "daemon").read_text().strip()
        for _ in range(600):
            if not is_running(daemon):
                return
            time.sleep(0.1)
        self.fail("the build's child is still running")

    def test_a_hung_build_or_test_ends_with_its_children(self):
        self.write_a_build_that_waits()
        said = self.cuport("build", "p", "--timeout=2", status=1)
        self.assertIn("The build did not end within 2 s", said)
        self.assert_the_daemon_ends()
        self.write({"go": ""})
        said = self.cuport("test", "p", "--test-timeout=1", status=1)
        self.assertIn("`make test` did not end within 1 s", said)

    def test_a_run_that_was_killed_is_taken_up_by_one_that_waited_for_it(self):
        self.write_a_build_that_waits()
        first = self.start_until_it_waits()
        second = self.start("build", "p", "-o", "out")
        self.assertIn("waiting for another run", second.stdout.readline())
        first.send_signal(signal.SIGKILL)
        self.assertIn("waiting\n", second.stdout)
        self.write({"go": ""})
        self.assertEqual(second.wait(), 0)
        self.assert_the_daemon_ends()
        self.assertEqual(self.output_of("out/a.exe"), "hello 4")


class Usage(BuildTest):
    def test_says_what_to_do(self):
        self.write({"py/setup.py": "", "two/a/Makefile": "", "file": "", "c/CMakeLists.txt": ""})
        for words, message in (
            (["build", "absent"], "absent does not exist"),
            (["build", "file"], "is not a source or a build file"),
            (["test", "two"], "has no CMakeLists.txt, no Makefile"),
            (["build", "c", "--make-option=A=1"], "--make-option does not apply"),
            (["build", "c", "-o", "file/out"], "/file is not a folder"),
            (["test", "c", "--junit", "py"], "py is a folder"),
            (["build", "c", "--prefix", "absent"], "absent is not a folder"),
            (["build", "c", "-j0"], "not in range"),
            (["build", "c", "--arch=90"], "such as sm_90"),
        ):
            with self.subTest(words):
                self.assertIn(message, self.failure(*words))


if __name__ == "__main__":
    unittest.main()
