"""Reads the PTX of planes_probe.cu, whose path is the argument.

An optimiser that splits a 16-byte access leaves every result right, so no other test notices.
"""

import re
import sys
import unittest
from pathlib import Path

LOADS_IN_A_BATCH = 4
PARTIALS_IN_A_BATCH = 4


def vector_accesses(kind, code):
    return len(re.findall(rf"\b{kind}\.global[\w.:]*\.(?:v4\.[ubf]32|v2\.[ubf]64)\b", code))


class Planes(unittest.TestCase):
    def kernels(self):
        """Each one's name and code, and whether it reduces too. It then also moves partials."""
        entries = Path(sys.argv[1]).read_text().split(".entry ")[1:]
        found = {each.split("(")[0]: each for each in entries}
        self.assertEqual(len(found), 16)
        return [(name, code, "reduce_and" in name) for name, code in found.items()]

    def test_every_piece_is_one_load(self):
        for name, code, reduces in self.kernels():
            expected = 2 * LOADS_IN_A_BATCH + PARTIALS_IN_A_BATCH if reduces else LOADS_IN_A_BATCH
            with self.subTest(name):
                self.assertEqual(vector_accesses("ld", code), expected)

    def test_every_piece_is_one_store(self):
        for name, code, reduces in self.kernels():
            inputs = 2 if "backward_pass" in name else 1
            with self.subTest(name):
                self.assertEqual(vector_accesses("st", code), LOADS_IN_A_BATCH // inputs + reduces)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
