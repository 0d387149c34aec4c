"""What the tests of `cuport build` and `cuport test` share."""

from __future__ import annotations

import os
import subprocess
from pathlib import Path

from project import CUPORT, ProjectTest

HELLO = '#include <stdio.h>\nint main(void) { printf("hello %d\\n", (int)sizeof(long)); }\n'


def state_of(top: Path) -> dict[str, tuple[int, int, int]]:
    """Any write changes it."""
    paths = [Path(folder, name) for folder, *both in os.walk(top) for name in ("", *both[1])]
    return {str(each): ((s := each.lstat()).st_mode, s.st_size, s.st_ctime_ns) for each in paths}


class BuildTest(ProjectTest):
    def cuport(self, *words: str | Path, status: int = 0, **variables: str) -> str:
        """Both streams."""
        done = self.call(CUPORT, *words, status=status, **variables)
        return done.stdout + done.stderr

    def makefile(self, text: str, name: str = "Makefile") -> None:
        """In `text`, a recipe's line starts with `> `."""
        lines = (line.strip() for line in text.splitlines())
        self.write(
            {name: "".join(line.replace("> ", "\t", line[:1] == ">") + "\n" for line in lines)}
        )

    def names_in(self, folder: str) -> set[str]:
        """Without the runtime's DLLs, which every program has."""
        top = self.folder / folder
        names = {str(each.relative_to(top)) for each in top.rglob("*") if each.is_file()}
        return {
            name for name in names if not Path(name).name.startswith((".", "vcruntime", "msvcp"))
        }

    def output_of(self, program: str) -> str:
        return self.call(CUPORT, "windows", "run", program).stdout.strip()

    def start(self, *words: str) -> subprocess.Popen[str]:
        process = subprocess.Popen(
            [CUPORT, *words], cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
            text=True,
        )  # fmt: skip
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process
