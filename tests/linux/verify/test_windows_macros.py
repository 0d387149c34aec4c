"""What `cuport check` says of the macros of windows.h, against the compiler for Windows."""

import json
import unittest

from project import CUPORT, ROOT, ProjectTest

NAMES = [
    *("min", "max", "small", "interface", "hyper", "near", "far", "pascal", "IN", "OUT"),
    *("OPTIONAL", "ERROR", "DELETE", "CONST", "IGNORE", "ABSOLUTE", "RELATIVE", "TRANSPARENT"),
    *("OPAQUE", "DIFFERENCE", "NO_ERROR", "large", "WARNING"),
]
HEADERS = f"-I{ROOT}/compat/include"
WINDOWS = "#ifdef _WIN32\n#include <windows.h>\n#endif\n"
UNDEFINED = WINDOWS + "#include <cuport/undef_windows.hpp>\n"


class WindowsMacros(ProjectTest):
    def defined(self, start, *options):
        questions = "".join(f"#ifdef {name}\ntaken_{name}\n#endif\n" for name in NAMES)
        self.write({"ask.cpp": start + questions})
        words = self.call(
            CUPORT, "windows", "cl", *options, HEADERS, "/EP", "ask.cpp"
        ).stdout.split()
        return {name for name in NAMES if f"taken_{name}" in words}

    def reported(self, start, *options):
        members = "".join(f"int {name}(); " for name in NAMES)
        self.write({"a.cpp": f"{start}struct S {{ {members}}};\n"})
        command = (CUPORT, "check", "--no-toolkit", "--format=json", HEADERS, *options, "a.cpp")
        findings = json.loads(self.call(*command, status=1).stdout)["findings"]
        return {each["message"].split("`")[1]: each for each in findings}

    def test_reports_the_names_that_are_macros(self):
        self.assertEqual(set(self.reported(WINDOWS)), self.defined(WINDOWS))

    def test_reports_those_that_the_dropin_leaves(self):
        self.assertEqual(set(self.reported(WINDOWS, "--dropin")), self.defined(WINDOWS, "--dropin"))

    def test_reports_those_that_undef_windows_leaves(self):
        self.assertEqual(set(self.reported(UNDEFINED)), self.defined(UNDEFINED))

    def test_advises_undef_windows_only_where_it_helps(self):
        findings = self.reported(WINDOWS, "--dropin")
        advised = {name for name, each in findings.items() if "undef_windows" in each["advice"]}
        self.assertEqual(advised, set(findings) - self.defined(UNDEFINED))


if __name__ == "__main__":
    unittest.main()
