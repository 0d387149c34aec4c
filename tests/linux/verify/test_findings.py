"""What `cuport verify` reports, where, and with which exit status."""

import json
import unittest

from project import CUPORT, LINUX_NVCC, POW, ProjectTest

VLA = "void f(int n) { int values[n]; }\n"


class Findings(ProjectTest):
    def test_a_clean_project_passes_and_says_what_was_left_out(self):
        self.write({"k.cu": POW, "a.c": "int n;\n", "b.cpp": "int m;\n", "old/c.cpp": VLA})
        last_lines = self.call(CUPORT, "verify", "--exclude", "old").stderr.splitlines()[-3:]
        self.assertRegex(
            last_lines[0], "Compiled 3 files.*1 with nvcc.exe.*2 with clang-cl.*no errors"
        )
        self.assertEqual(last_lines[1], "Not compiled: 1 file (old/c.cpp).")
        self.assertIn("Only cl.exe can tell", last_lines[2])

    def test_an_error_in_a_shared_header_comes_once(self):
        template = "\ntemplate <class T> void f(T n) { T values[n]; }\n"
        user = '#include "../h.hpp"\nvoid {}() {{ f(1); f(1U); }}\n'
        self.write({"h.hpp": template, "s/a.cpp": user.format("a"), "s/b.cu": user.format("b")})
        self.assertEqual(self.findings(), [("h.hpp", 2, "compile-error")])

    def test_first_errors_do_not_hide_a_host_call(self):
        self.write({"k.cu": "#include <unistd.h>\nbool b = not true;\n" + POW})
        report = self.verify("--msvc=19.27", status=1)
        self.assertEqual([each["line"] for each in report["findings"]], [1, 2, 3])
        self.assertIn('__host__ function("pow<float, double', report["findings"][2]["message"])
        self.verify("--msvc=19.27", "--dropin")

    def test_an_error_in_microsofts_math_is_the_callers(self):
        self.write({"a.cpp": "#include <cmath>\n\nbool b = std::isnan(1);\n"})
        self.assertEqual(self.findings("--msvc=19.29"), [("a.cpp", 3, "compile-error")])

    def test_an_error_in_a_library_is_at_the_line_that_includes_it(self):
        self.write({"a.cpp": "#define cudaSuccess 1\n\n#include <cuda_runtime_api.h>\nint n;\n"})
        self.assertEqual(self.findings(), [("a.cpp", 3, "compile-error")])

    def test_an_error_in_a_third_partys_header_asks_for_a_patch_of_that_library(self):
        self.write({"theirs/table.h": VLA, "ours/a.cpp": "\n#include <table.h>\n"})
        library = self.folder / "theirs"
        self.folder /= "ours"
        report = self.verify(f"-I{library}", status=1)
        (finding,) = report["findings"]
        self.assertEqual((finding["file"], finding["line"]), ("a.cpp", 2))
        self.assertIn("patch that library", finding["advice"])
        self.assertNotIn("--fix", report["log"])

    def test_a_macro_that_breaks_a_header_of_the_sdk_is_at_its_definition(self):
        self.write({
            "names.h": "#define HARMLESS 1\n#define CC_STDCALL 2\n",
            "a.cpp": '#include "names.h"\n#include <windows.h>\n',
            "b.cpp": "#include <windows.h>\n#define CC_STDCALL 2\n",
        })  # fmt: skip
        self.assertEqual(self.findings(), [("names.h", 2, "compile-error")])

    def test_a_header_that_hides_one_of_the_systems_is_at_fault(self):
        self.write({"include/TIME.h": "struct Time {};\n", "a.cpp": "#include <ctime>\n"})
        self.assertEqual(self.findings("-Iinclude"), [("include/TIME.h", 0, "compile-error")])

    def test_what_cl_reads_otherwise_than_gcc_is_a_warning(self):
        self.write({"a.cpp": r"""
            const char* reset = "\e[0m";
            struct [[gnu::packed]] Row { char c; int i; };
            [[gnu::hot]] void f() {}
            """})  # fmt: skip
        self.assertEqual(self.findings(), [("a.cpp", n, "compile-warning") for n in (2, 3)])

    def test_a_warning_that_the_build_makes_an_error_says_so(self):
        self.write({"a.cpp": "int f(long long n) { return n; }\n"})
        (finding,) = self.verify("--cl-flag=/W4", "--cl-flag=/WX", status=1)["findings"]
        self.assertIn("/WX", finding["details"][0])

    def test_a_cure_is_advised_only_where_it_helps(self):
        self.write({
            "pi.cpp": "#include <cmath>\ndouble d = M_PI;\n", "vla.cpp": VLA,
            "typo.cpp": "int n = m;\n",
        })  # fmt: skip
        for source, cure, advice in (
            ("pi.cpp", "dropin", " Try --dropin."),
            ("vla.cpp", None, " Try `cuport check`."),
            ("typo.cpp", None, ""),
        ):
            with self.subTest(source):
                report = self.verify(source, status=1)
                self.assertEqual([each.get("cure") for each in report["findings"]], [cure])
                self.assertIn(f"more errors may follow these.{advice}\n", report["log"])

    def test_a_changed_value_is_a_warning_and_an_idiom_is_not(self):
        self.write({"k.cu": """\
            #include <cmath>
            enum Flags { kHigh = 0x100000000 };
            unsigned long mask = 0xFFFFFFFFFFULL;
            __global__ void k(long* n, float* x) {
              n[0] = 1L << 40;
              n[1] = 2000000000L * 4;
              x[0] = __shfl_sync(-1, x[0], 0) + __shfl_sync(~0, x[1], 0);
              x[1] = -INFINITY;
            }
            """})  # fmt: skip
        self.assertEqual(self.findings(), [("k.cu", n, "compile-warning") for n in (2, 3, 5, 6)])

    def test_a_message_of_any_length_is_read(self):
        self.write({"a.cpp": f"#error {'(1): x: ' * 200_000}\n"})
        self.assertEqual(self.findings(), [("a.cpp", 1, "compile-error")])

    def test_a_failure_of_the_stand_ins_is_no_finding(self):
        for text in ("#define __first_ +\n#include <vector>\n", "#include <syncstream>\n"):
            with self.subTest(text):
                self.write({"a.cpp": text, "b.cpp": VLA})
                report = self.verify("-std=c++20", status=2)
                self.assertEqual([each["file"] for each in report["findings"]], ["b.cpp"])
                gaps = [(each["kind"], each["file"]) for each in report["not_checked"]]
                self.assertEqual(gaps, [("stand-in", "a.cpp")])

    def test_a_name_that_only_the_stand_ins_lack_is_no_finding(self):
        zone = "#include <chrono>\nauto zone = std::chrono::current_zone();\n"
        gcd = "#include <algorithm>\nint n = std::__gcd(4, 6);\n"
        self.write({"a.cpp": zone, "k.cu": zone, "gcc.cpp": gcd})
        report = self.verify("-std=c++20", status=2)
        self.assertEqual([each["file"] for each in report["findings"]], ["gcc.cpp"])
        self.assertEqual([each["file"] for each in report["not_checked"]], ["a.cpp", "k.cu"])
        # Microsoft's library has no time zones before C++20 either.
        self.assertEqual(self.findings("-std=c++17", "a.cpp"), [("a.cpp", 2, "compile-error")])

    def test_a_library_of_this_machine_is_borrowed_and_linux_itself_is_not(self):
        self.write({"a.cpp": "#include <fmt/core.h>\n", "b.cpp": "#include <sys/mman.h>\n"})
        report = self.verify("--cl-flag=/utf-8", status=1)
        self.assertEqual(
            [(f["file"], f["rule"]) for f in report["findings"]], [("b.cpp", "missing-header")]
        )
        self.assertIn("fmt is this machine's", " ".join(report["notes"]))

    def test_has_the_formats_and_the_exit_statuses_of_check(self):
        self.write({"a b.cpp": "\n" + VLA})

        def printed(name):
            return self.call(CUPORT, "verify", f"--format={name}", "a b.cpp", status=1).stdout

        self.assertRegex(printed("text"), r"^a b\.cpp:2: error: .*\[compile-error\]\n +2 \| void f")
        self.assertRegex(printed("github"), r"^::error file=a b\.cpp,line=2")
        place = json.loads(printed("sarif"))["runs"][0]["results"][0]["locations"][0]
        self.assertEqual(place["physicalLocation"]["region"], {"startLine": 2})

    def test_a_doubt_is_listed_and_a_warning_can_be_let_pass(self):
        self.write(
            {"a.cpp": "long long n; int m[] = {n};\n", "b.c": "int f() { return usleep(1); }\n"}
        )
        gaps = self.verify("a.cpp")["not_checked"]
        self.assertEqual([(each["kind"], each["line"]) for each in gaps], [("narrowing", 1)])
        self.assertEqual(self.findings("b.c"), [("b.c", 1, "compile-warning")])
        self.verify("b.c", "--fail-on=error")

    def test_a_source_as_windows_saves_it_gives_the_same_finding(self):
        for name, encoding in (("bom", "utf-8-sig"), ("ansi", "cp1252")):
            text = "// größe\r\n" + VLA.replace("\n", "\r\n")
            for suffix in ("cpp", "cu"):
                (self.folder / f"{name}.{suffix}").write_bytes(text.encode(encoding))
        self.assertEqual([line for _, line, _ in self.findings()], [2] * 4)

    def test_says_how_to_compile_a_folder_that_the_build_leaves_out(self):
        entry = {"directory": str(self.folder), "file": "a.cpp", "command": "g++ -c a.cpp"}
        self.write({"compile_commands.json": json.dumps([entry]), "a.cpp": "", "more/b.cpp": ""})
        self.assertIn("--no-build-files", self.failure("verify", "more"))
        self.assertEqual(self.verify("--no-build-files", "more")["files"], ["more/b.cpp"])

    def test_refuses_bad_input(self):
        self.write({"notes.txt": "", "broken/compile_commands.json": "[{}]", "broken/a.c": ""})
        (self.folder / "empty").mkdir()
        for words, reason in (
            (["absent.cu"], "absent.cu does not exist"),
            (["notes.txt"], "not a source or a build file"),
            (["empty"], "no C, C++ or CUDA file"),
            (["broken"], "'file'"),
            (["-I", "absent", "empty"], "absent is not a folder"),
            (["-j", "0"], "not in range"),
        ):
            with self.subTest(words):
                self.assertIn(reason, self.failure("verify", *words))


@unittest.skipUnless(LINUX_NVCC, "this build has no nvcc")
class EmptyKernels(ProjectTest):
    def test_only_a_kernel_that_stores_on_linux_is_reported(self):
        self.write({"k.cu": """\
            #include <cstdint>
            __global__ void meant_to_be_empty() {}
            __global__ void fine(int* out) { *out = 1; }
            namespace {
            template <class T>
            __global__ void count(T* out, unsigned x) { *out = __builtin_popcount(x); }
            }
            void launch(std::int64_t* out) { count<<<1, 1>>>(out, 7); }
            """})  # fmt: skip
        home = {"CUDA_HOME": LINUX_NVCC.rsplit("/", 2)[0]}
        self.assertEqual(self.findings(**home), [("k.cu", 6, "empty-kernel")])
        self.verify("--dropin", **home)


if __name__ == "__main__":
    unittest.main()
