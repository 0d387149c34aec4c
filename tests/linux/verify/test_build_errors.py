"""A build that stops, an option that a compiler refuses, and a build that leaves its work out."""

import unittest

from project import CUPORT, ProjectTest

MAIN = "int main(void) { return 0; }\n"
KERNEL = "__global__ void k(float* x) { *x = 1; }\n"


def cmake(languages, *lines):
    """The first of the lines is the file's third."""
    return "\n".join(
        ["cmake_minimum_required(VERSION 3.18)", f"project(p {languages})", *lines, ""]
    )


class Stops(ProjectTest):
    def only_finding(self, *words):
        (finding,) = self.verify(*words, status=1)["findings"]
        return finding

    def assert_finding(self, finding, place, rule, words):
        self.assertEqual((f"{finding['file']}:{finding['line']}", finding["rule"]), (place, rule))
        self.assertIn(words, finding["message"])

    def test_a_refusal_of_windows_is_at_its_line_in_any_cmake_file(self):
        self.write({
            "CMakeLists.txt": cmake("NONE", 'include("my cmake/only.cmake")'),
            "my cmake/only.cmake": 'if(WIN32)\n  message(FATAL_ERROR "Penguins only")\nendif()\n',
            "a.c": MAIN,
        })  # fmt: skip
        report = self.verify(status=1)
        (finding,) = report["findings"]
        self.assert_finding(finding, "my cmake/only.cmake:2", "build-error", "Penguins only")
        self.assertEqual(
            [(g["kind"], g["file"]) for g in report["not_checked"]], [("not-reached", "a.c")]
        )

    def test_a_missing_package_is_named_at_the_projects_own_call(self):
        for package, line in (
            ("Absent", "find_package(Absent REQUIRED)"),
            ("GIF", "find_package(GIF REQUIRED)"),
        ):
            with self.subTest(package):
                self.write({"CMakeLists.txt": cmake("C", line), "a.c": MAIN})
                finding = self.only_finding()
                self.assert_finding(
                    finding, "CMakeLists.txt:3", "build-error", f"needs `{package}`"
                )
                self.assertIn("--prefix", finding["advice"])

    def test_a_missing_source_is_at_the_line_that_names_it(self):
        lines = ("add_executable(app", "  a.c", "  win/compat.c)")
        self.write({"c/CMakeLists.txt": cmake("C", *lines), "c/a.c": MAIN})
        self.assert_finding(
            self.only_finding("c"), "c/CMakeLists.txt:5", "missing-source", "win/compat.c"
        )
        makefile = "# gone.c is old.\nSOURCES = a.c gone.c\napp: $(SOURCES)\n\tgcc $^ -o $@\n"
        self.write({"m/Makefile": makefile, "m/a.c": MAIN})
        self.assert_finding(self.only_finding("m"), "m/Makefile:2", "missing-source", "gone.c")

    def test_a_missing_source_counts_where_the_build_ignores_the_error(self):
        self.write({"Makefile": "all:\n\tgcc -c a.c\n\t-gcc -c gone.c\n", "a.c": MAIN})
        self.assert_finding(self.only_finding(), "Makefile:3", "missing-source", "gone.c")

    def test_a_make_that_stops_in_a_loop_over_folders_counts(self):
        self.write({
            "Makefile": "all:\n\tfor d in a b; do $(MAKE) -C $$d; done\n",
            "a/Makefile": "\n$(error Penguins only)\n", "b/Makefile": "b.o:\n", "b/b.c": MAIN,
        })  # fmt: skip
        self.assert_finding(self.only_finding(), "a/Makefile:2", "build-error", "Penguins only")

    def test_make_stops_at_its_own_error_and_at_a_recipe_of_a_folder_below(self):
        self.write(
            {"a.c": MAIN, "Makefile": "CC = gcc\nifndef KEY\n$(error KEY is not set)\nendif\n"}
        )
        self.assert_finding(self.only_finding(), "Makefile:3", "build-error", "KEY is not set")
        self.write({
            "Makefile": "CC = gcc\nall:\n\t$(MAKE) -C tables\n",
            "tables/Makefile": "\ntable.h:\n\t@echo the generator is broken; exit 3\n",
        })  # fmt: skip
        finding = self.only_finding()
        self.assert_finding(finding, "tables/Makefile:3", "build-error", "table.h")
        self.assertIn("the generator is broken", finding["details"])

    def test_python_stops_at_the_last_frame_that_is_the_projects(self):
        self.write({
            "setup.py": "import helper\nfrom setuptools import Extension, setup\n"
                        "setup(name='p', ext_modules=[Extension('p', ['a.c'])])\n",
            "helper.py": "import json\n\njson.loads('{')\n", "a.c": MAIN,
        })  # fmt: skip
        self.assert_finding(self.only_finding(), "helper.py:3", "build-error", "JSONDecodeError")
        self.write({"helper.py": "import absent_module\n"})
        self.assert_finding(
            self.only_finding(), "helper.py:1", "build-error", "needs `absent_module`"
        )

    def test_a_compile_error_is_the_only_finding_of_the_build_that_it_stops(self):
        self.write({"Makefile": "app: a.o\n\tgcc a.o -o app\n", "a.c": "\nint broken = ;\n"})
        self.assertEqual(self.findings(), [("a.c", 2, "compile-error")])

    def test_a_build_that_runs_out_of_time_has_no_verdict(self):
        self.write({"Makefile": "app: a.c\n\tsleep 600\n\tgcc a.c -o app\n", "a.c": MAIN})
        report = self.verify("--timeout=1", status=2)
        self.assertEqual(report["findings"], [])
        self.assertIn("timeout", [gap["kind"] for gap in report["not_checked"]])


class Options(ProjectTest):
    def test_each_refused_option_comes_once_at_the_line_that_has_it(self):
        self.write({
            "CMakeLists.txt": cmake(
                "C CUDA", "set(VERSION 61)", "include(flags.cmake)", "add_library(p a.c b.c k.cu)",
                'set_target_properties(p PROPERTIES CUDA_ARCHITECTURES "61;86")'),
            "flags.cmake": "# -Wextra is GCC's.\n"
                           "add_compile_options($<$<COMPILE_LANGUAGE:C>:-Wextra>)\n",
            "a.c": "int a;\n", "b.c": "int b;\n", "k.cu": KERNEL,
        })  # fmt: skip
        expected = [("CMakeLists.txt", 6, "build-option"), ("flags.cmake", 2, "build-option")]
        self.assertEqual(self.findings(), expected)

    def test_a_refused_option_is_found_in_a_makefile_of_any_usual_name(self):
        self.write({
            "Makefile": "include Makefile.common\na.obj: a.c\n\tcl $(CFLAGS) -c a.c\n",
            "Makefile.common": "# -Wextra is GCC's.\nCFLAGS = -Wextra\n",
            "a.c": "int a;\n",
        })  # fmt: skip
        self.assertEqual(self.findings(), [("Makefile.common", 2, "build-option")])

    def test_an_architecture_that_fails_cmakes_own_probe_is_at_its_line(self):
        lines = ("set(CMAKE_CUDA_ARCHITECTURES 52)", "enable_language(CUDA)", "add_library(p k.cu)")
        self.write({"CMakeLists.txt": cmake("NONE", *lines), "k.cu": KERNEL})
        self.assertEqual(self.findings(), [("CMakeLists.txt", 3, "build-option")])

    def test_an_option_of_the_command_line_comes_once_and_one_that_is_ignored_is_a_note(self):
        self.write({"a.c": "int a;\n", "b.c": "int b;\n"})
        report = self.verify("--cl-flag=-Wextra", "--cl-flag=-fopenmp", status=1)
        self.assertEqual([each["rule"] for each in report["findings"]], ["build-option"])
        self.assertIn("-fopenmp, which it ignores (D9002)", " ".join(report["notes"]))


class WhatWasBuilt(ProjectTest):
    def test_a_build_that_compiles_nothing_has_no_verdict(self):
        self.write({"CMakeLists.txt": cmake("NONE"), "a.c": MAIN})
        gaps = self.verify(status=2)["not_checked"]
        self.assertIn("nothing-compiled", [gap["kind"] for gap in gaps])

    def test_a_build_that_leaves_out_all_of_its_cuda_does_not_pass(self):
        self.write({"Makefile": "a.o: a.c\n\tgcc -c a.c\n", "a.c": MAIN, "k.cu": KERNEL})
        self.assertEqual(self.findings(), [("Makefile", 0, "not-built")])
        self.verify("--exclude=k.cu")

    def test_dropin_says_when_the_build_itself_lacks_it(self):
        self.write({"Makefile": "a.o: a.c\n\tgcc -c a.c\n", "a.c": "int a;\n"})
        words = "has not adopted the drop-in"
        self.assertIn(words, self.call(CUPORT, "verify", "--dropin").stderr)
        self.assertNotIn(words, self.call(CUPORT, "verify", "--dropin", "--no-build-files").stderr)

    def test_an_error_in_an_assertion_is_one_of_the_debug_build(self):
        source = "#include <assert.h>\nint main(void) { assert(undeclared); return 0; }\n"
        self.write({"CMakeLists.txt": cmake("C", "add_executable(app a.c)"), "a.c": source})
        (finding,) = self.verify(status=1)["findings"]
        self.assertEqual((finding["line"], finding["rule"]), (2, "compile-error"))
        self.assertIn("in a Debug build", finding["message"])


if __name__ == "__main__":
    unittest.main()
