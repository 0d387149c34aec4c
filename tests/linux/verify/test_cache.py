"""An unchanged file is not compiled again, and any change that matters is seen."""

import random
import subprocess
import unittest

from building import BuildTest
from project import ProjectTest

BAD = "void f(int n) { int values[n]; }\n"
LISTS = "cmake_minimum_required(VERSION 3.18)\nproject(p C)\nadd_library(a a.c)\n"


class Cache(ProjectTest):
    def setUp(self):
        super().setUp()
        source = '#include <h.h>\n#if __has_include("later.h") || defined(BAD)\n#error\n#endif\n'
        self.write({"src/a.cpp": source, "second/h.h": "", "first/other.h": ""})
        self.words = ("src", "-I", "first", "-I", "second")
        self.assertNotIn("(cached)", self.verify(*self.words)["log"])
        self.assertIn("(cached)", self.verify(*self.words)["log"])

    def test_sees_an_edited_header(self):
        self.write({"second/h.h": BAD})
        self.assertEqual(self.findings(*self.words), [("second/h.h", 1, "compile-error")])
        self.assertIn("failed (cached)", self.verify(*self.words, status=1)["log"])

    def test_sees_a_new_header_that_hides_an_old_one(self):
        self.write({"first/h.h": BAD})
        self.assertEqual(self.findings(*self.words), [("first/h.h", 1, "compile-error")])

    def test_sees_a_new_header_that_was_only_asked_about(self):
        self.write({"src/later.h": ""})
        self.verify(*self.words, status=1)

    def test_sees_a_missing_header_come(self):
        (self.folder / "second/h.h").unlink()
        self.assertEqual(self.findings(*self.words), [("src/a.cpp", 1, "missing-header")])
        self.write({"first/h.h": ""})
        self.verify(*self.words)

    def test_sees_other_flags_and_can_be_turned_off(self):
        self.verify(*self.words, "-DBAD", status=1)
        self.assertNotIn("cached", self.verify(*self.words, "--no-cache")["log"])

    def test_sees_a_header_that_only_device_code_includes(self):
        self.write({"k.cu": '#ifdef __CUDA_ARCH__\n#include "device.h"\n#endif\n', "device.h": ""})
        self.verify("k.cu")
        self.write({"device.h": "#error\n"})
        self.assertEqual(self.findings("k.cu"), [("device.h", 1, "compile-error")])


class Inputs(ProjectTest):
    """Each test changes an input that is not among the files which the compiler has read."""

    def test_a_header_whose_name_is_in_a_macro(self):
        self.write({"a.cpp": '#define H "later.h"\n#if __has_include(H)\n#include H\n#endif\n'})
        self.verify()
        self.write({"later.h": BAD})
        self.assertEqual(self.findings(), [("later.h", 1, "compile-error")])

    def test_response_files(self):
        self.write({"a.cpp": "#ifdef X\n#error\n#endif\n", "k.cu": '#include "a.cpp"\n'})
        for words in (["a.cpp", "--cl-flag=@flags"], ["k.cu", "--nvcc-flag=--options-file=flags"]):
            with self.subTest(words):
                self.write({"flags": "-DY"})
                self.verify(*words)
                self.write({"flags": "-DX"})
                self.verify(*words, status=1)

    def test_folders_outside_the_project_in_any_spelling(self):
        self.write({"p/a.cpp": "#include <deep/h.h>\n", "y/deep/h.h": "", "x/deep/other.h": ""})
        words = ("p", f"--cl-flag=/I{self.folder}/x", f"--cl-flag=/I{self.folder}/y")
        self.verify(*words)
        self.write({"x/deep/h.h": "#error\n"})
        self.verify(*words, status=1)

    def test_the_parent_of_a_linked_folder(self):
        self.write({"p/a.cpp": '#include "lib/api.h"\n', "l/in/api.h": '#include "../common.h"\n'})
        self.write({"l/common.h": ""})
        (self.folder / "p/lib").symlink_to("../l/in")
        self.folder /= "p"
        self.verify()
        self.write({"../l/common.h": "#error\n"})
        self.verify(status=1)

    def test_linuxs_include_variables_do_not_count(self):
        self.write({"p/a.cpp": "#include <mine.h>\n", "linux/mine.h": ""})
        variables = dict.fromkeys(("CPATH", "CPLUS_INCLUDE_PATH"), str(self.folder / "linux"))
        self.assertEqual(self.findings("p", **variables), [("p/a.cpp", 1, "missing-header")])


class Builds(BuildTest):
    def test_a_header_that_cmake_no_longer_makes_is_gone(self):
        uses = LISTS + "target_include_directories(a PRIVATE ${CMAKE_BINARY_DIR})\n"
        makes = "configure_file(c.h.in c.h)\n"
        self.write({"a.c": '#include "c.h"\n', "c.h.in": "", "CMakeLists.txt": uses + makes})
        self.verify()
        self.write({"CMakeLists.txt": uses + "add_library(b b.c)\n" + makes, "b.c": ""})
        self.assertIn("a.c: ok (cached)", self.verify()["log"])
        self.write({"CMakeLists.txt": uses})
        self.assertEqual(self.findings(), [("a.c", 1, "missing-header")])

    def test_a_variable_that_the_build_reads(self):
        self.makefile("a.o: a.c\n> gcc $(MINE) -c a.c")
        self.write({"a.c": "#ifdef X\n#error\n#endif\n"})
        self.verify(MINE="-DY")
        self.assertNotIn("scratch", self.verify(MINE="-DY", UNREAD="1")["log"])
        self.verify(MINE="-DX", status=1)

    def test_a_variable_that_a_script_of_the_build_reads(self):
        self.write({
            "Makefile": "all: a.o b.o\nb.c:\n\tsh tools/write.sh >b.c\n", "a.c": "",
            "tools/write.sh": 'echo "int b = $MINE;"',
        })  # fmt: skip
        self.verify(MINE="1")
        self.verify(MINE="unknown", status=1)

    def test_a_file_that_the_build_file_reads_itself(self):
        reads = """
            file(STRINGS VERSION a)
            file(STRINGS limits.csv b)
            file(STRINGS version.h c REGEX [0-9])
            string(REGEX MATCH [0-9] c "${c}")
            add_definitions(-DSUM=${a}+${b}+${c})
            """
        makefile = (
            "SUM := $(shell cat VERSION)+$(file <limits.csv)+$(shell tr -cd 0-9 <version.h)\n"
            "all: a.o version.h\na.o: a.c\n\tgcc -DSUM=$(SUM) -c a.c\n"
        )
        source = '#include "version.h"\n#if SUM\n#error\n#endif\n'
        self.write({"CMakeLists.txt": LISTS + reads, "Makefile": makefile, "a.c": source})
        texts = {"VERSION": "{}\n", "limits.csv": "{}\n", "version.h": "#define V {}\n"}
        for build_file in ("CMakeLists.txt", "Makefile"):
            self.write({name: text.format(0) for name, text in texts.items()})
            self.verify(build_file)
            for name, text in texts.items():
                with self.subTest(build_file=build_file, name=name):
                    self.write({name: text.format(1)})
                    try:
                        self.verify(build_file, status=1)
                    finally:
                        self.write({name: text.format(0)})
                    self.verify(build_file)

    def test_an_input_that_its_own_rule_does_not_name(self):
        self.makefile("""
            all: a.o b.o
            a.o: a.c h.h
            > gcc -c a.c
            b.o:
            > gcc -c -DB b.c
            """)
        sound = {"a.c": '#include "h.h"\n', "b.c": '#include "h.h"\n', "h.h": ""}
        for name in ("h.h", "b.c"):
            with self.subTest(name):
                self.write(sound)
                self.verify()
                self.write({name: "#ifdef B\n#error\n#endif\n"})
                self.assertEqual(self.findings(), [(name, 2, "compile-error")])

    def test_a_library_outside_the_project(self):
        self.write({"p/a.c": "int f(void);\nint main(void) { return f(); }\n", "x/lib/f.lib": ""})
        self.write({"f.c": "int NAME(void) { return 0; }\n"})
        for option, words in (("", ["--prefix=x"]), (f"-L{self.folder}/x/lib", [])):
            self.write({"p/Makefile": f"a: a.c\n\tgcc a.c {option} -lf -o a\n"})
            for name, status in (("f", 0), ("g", 1)):
                with self.subTest(option=option, name=name):
                    self.windows("cl", "/c", f"/DNAME={name}", "f.c")
                    self.windows("lib", "f.obj", "/out:x/lib/f.lib")
                    self.verify("p", *words, status=status)

    def test_any_file_of_a_prefix(self):
        lists = LISTS + "find_file(F flags.txt)\nfile(READ ${F} X)\nadd_definitions(${X})\n"
        self.write({"p/CMakeLists.txt": lists, "p/a.c": "#ifdef X\n#error\n#endif\n"})
        for flags, status in (("-DY", 0), ("-DX", 1)):
            self.write({"x/include/flags.txt": flags})
            self.verify("p", "--prefix=x", status=status)

    def test_any_changes_of_headers_give_the_verdict_of_gcc(self):
        folders = ("p/first", "outside", "p/last")
        words = ["-Ifirst", f"-I{self.folder}/outside", "-Ilast"]
        self.makefile(f"a.o: a.c\n> gcc {' '.join(words)} -c a.c", "p/Makefile")
        self.write({f"{each}/keep": "" for each in folders})
        self.write({"p/a.c": "#include <h.h>\n#if __has_include(NEXT)\n#include NEXT\n#endif\n"})
        self.write({"p/last/h.h": "#define NEXT <i.h>\n"})
        self.folder /= "p"
        chance, verdicts = random.Random(3), set()
        for step in range(12):
            path = self.folder.parent / chance.choice(folders) / chance.choice(["h.h", "i.h"])
            text = chance.choice([None, None, "", "", "#error\n"])
            path.unlink(missing_ok=True)
            if text is not None:
                path.write_text("#define NEXT <i.h>\n" + text)
            is_refused = subprocess.call(
                ["gcc", "-fsyntax-only", *words, "a.c"], cwd=self.folder, stderr=subprocess.DEVNULL
            )
            verdicts.add(is_refused)
            with self.subTest(step):
                self.verify(status=is_refused)
        self.assertEqual(verdicts, {0, 1})


if __name__ == "__main__":
    unittest.main()
