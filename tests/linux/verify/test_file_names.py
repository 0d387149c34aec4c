"""The compilers and the linker find files as Windows does."""

import unittest

from project import CUPORT, ProjectTest

ONCE = "#pragma once\nstruct Timer {};\n"


class FileNames(ProjectTest):
    def test_a_header_is_found_in_any_case_and_read_once(self):
        self.write({
            "Größe/platform/timer.h": ONCE + '#include "../PLATFORM/More.H"\n',
            "Größe/platform/more.h": "int more;\n",
            "a.cpp": '#include "Platform//Timer.h"\n#include <platform/timer.h>\n'
            "#include <WINDOWS.H>\n#if !__has_include(<PLATFORM/MORE.h>) || "
            "__has_include(<Platform/less.h>)\n#error\n#endif\nTimer timer;\n",
        })  # fmt: skip
        done = self.call(CUPORT, "windows", "cl", "-Zs", "-showIncludes", "-IgrÖße", "A.cpp")
        self.assertEqual(done.stderr, "")
        read = [line.split("file: ")[1] for line in done.stdout.splitlines()]
        own = [f"{self.folder}/Größe/platform/{name}.h" for name in ("timer", "more")]
        self.assertEqual(read[1:3], own)
        self.assertTrue(read[3].endswith("/windows.h"), read[3])

    def test_an_error_names_the_real_file(self):
        self.write(
            {"in/bad.h": '#include "Worse.h"\n', "in/worse.h": "#ifdef NOW\n#error\n#endif\n1;\n"}
        )
        self.write({"a.cpp": '#include "In/Bad.h"\n'})
        for option, line in (("-DNOW", 2), ("-DLATER", 4)):
            errors = self.windows("cl", "-Zs", option, "a.cpp", status=1)
            self.assertRegex(errors, rf"from \./in/bad.h:1:\n\./in/worse.h:{line}:\d+: error")

    def test_a_projects_header_hides_the_systems(self):
        self.write({"in/Time.h": ONCE, "a.c": "#include <time.h>\nclock_t now;\n"})
        self.windows("cl", "-Zs", "a.c")
        self.assertIn("clock_t", self.windows("cl", "-Zs", "-Iin", "a.c", status=1))

    def test_nvccs_dependencies_are_real_files(self):
        self.write({"in/timer.h": ONCE, "k.cu": '#include "IN/Timer.h"\n'})
        self.assertIn("in/timer.h", self.call(CUPORT, "windows", "nvcc", "-M", "k.cu").stdout)

    def test_a_library_is_found_in_any_case(self):
        self.write({
            "part.c": "int part(void) { return 0; }\n", "libs/other": "",
            "a.c": '#pragma comment(lib, "PART")\n#pragma comment(lib, "User32.Lib")\n'
            "int part(void); int main(void) { return part(); }\n",
        })  # fmt: skip
        self.windows("cl", "-c", "part.c")
        self.windows("lib", "-out:libs/part.lib", "part.obj")
        self.windows("cl", "a.c", "-link", "-libpath:LIBS")
        self.assertTrue((self.folder / "a.exe").is_file())

    def test_linuxs_variables_do_not_reach_clang(self):
        self.write(
            {"linux/only.h": "", "a.cpp": "#include <only.h>\n", "a.c": "#include <only.h>\n"}
        )
        self.write({"k.cu": "#include <only.h>\n", "sound.cpp": "int n;\n"})
        paths = dict.fromkeys(("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"), "linux")
        for words in (("cl", "-Zs", "a.cpp"), ("cl", "-Zs", "a.c"), ("nvcc", "-E", "k.cu")):
            self.assertIn("'only.h' file not found", self.windows(*words, status=None, **paths))
        options = {"CCC_OVERRIDE_OPTIONS": "+-Dn=1", "CL": "-Dn=2", "_CL_": "-Dn=3"}
        self.assertEqual(self.windows("cl", "-Zs", "sound.cpp", **options), "")


if __name__ == "__main__":
    unittest.main()
