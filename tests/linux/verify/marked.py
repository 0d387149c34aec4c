"""Compiles a file whose lines end with the number of the error that cl.exe gives there."""

from __future__ import annotations

import re
import textwrap

from project import ProjectTest


class MarkedTest(ProjectTest):
    def said(self, name: str, *options: str, status: int | None) -> dict[int, set[str]]:
        """The numbers of the errors on each line. clang's own errors have none."""
        errors = self.windows("cl", "-Zs", *options, name, status=status)
        found: dict[int, set[str]] = {}
        for line, number in re.findall(rf"(?m)^{name}:(\d+):\d+: error: (C\d+|.*)", errors):
            found.setdefault(int(line), set()).add(number)
        return found

    def check(self, name: str, text: str, *options: str) -> None:
        """A line without a mark such as `// C2099` must pass."""
        self.write({name: text})
        lines = dict(enumerate(textwrap.dedent(text).splitlines(), start=1))
        marks = {n: set(re.findall(r"// (C\d{4})", line)) for n, line in lines.items()}
        found = self.said(name, *options, status=1 if any(marks.values()) else 0)
        wrong = [
            (line, found.get(n)) for n, line in lines.items() if found.get(n, set()) != marks[n]
        ]
        self.assertEqual(wrong, [])
