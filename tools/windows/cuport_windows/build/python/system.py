"""The steps for a Python project, for each version of Python and of PyTorch."""

from __future__ import annotations

import json
from pathlib import Path
from xml.etree import ElementTree

from ...disk import remove
from ...messages import Failure
from ..steps import StepFailed
from ..system import Run, System
from . import versions, wheel
from .building import Build, Built
from .description import Description
from .testing import Tests
from .versions import Versions


def _serves(built: Built, wanted: Versions) -> bool:
    fits_torch = not (built.has_torch and wanted.torch) or built.torch == wanted.torch
    return bool(built.wheel) and fits_torch and wheel.serves(Path(built.wheel).name, wanted.python)


class Python(System):
    # setuptools does not know which headers an object depends on.
    is_incremental = False

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._folder = run.workspace.work / "python"
        self._record = self._folder / "built.json"

    def _restore_the_copy(self) -> None:
        """What one build has left must not get into the next one's wheel."""
        self.run.mirror.forget()
        remove(self.run.workspace.copy)
        self.run.mirror.update(self.run.mirror.changes())

    def build(self) -> None:
        request, project = self.run.request, Description(self.run.workspace)
        if not project.makes_a_wheel and request.command == "build":
            raise Failure(
                f"{self.run.workspace.origin} makes no wheel. A script that calls load() is built "
                "by `cuport verify`, and by `cuport test` when its tests run."
            )
        remove(self._folder)
        self._folder.mkdir()
        built: list[Built] = []
        for number, wanted in enumerate(versions.chosen(request, project)):
            if earlier := next((each for each in built if _serves(each, wanted)), None):
                torch = wanted.torch or earlier.torch
                built.append(earlier._replace(python=wanted.python, torch=torch))
                continue
            if number:
                self._restore_the_copy()
            build = Build(self.run, project, wanted)
            if project.makes_a_wheel:
                built.append(build.wheel(self._folder / str(number)))
            elif request.only_verifies:
                build.verify_script()
            else:
                built.append(Built(*wanted, wheel="", has_torch=True, added_dlls=[]))
        self._record.write_text(json.dumps(built))

    def _built(self) -> list[Built]:
        return [Built(*each) for each in json.loads(self._record.read_bytes())]

    def products(self) -> dict[str, Path]:
        """A wheel's name does not say which PyTorch it is for, so each of several has a folder."""
        built = [each for each in self._built() if each.wheel]
        several = len({each.torch for each in built if each.has_torch}) > 1
        return {
            f"torch-{each.torch}/" * several + Path(each.wheel).name: Path(each.wheel)
            for each in built
        }

    def test(self) -> None:
        project, failures = Description(self.run.workspace), []
        suites = ElementTree.Element("testsuites")
        for built in self._built():
            tests = Tests(self.run, project, built)
            try:
                tests.run()
            except StepFailed as failure:
                failures.append(failure)
            suites.extend(tests.suites)
        ElementTree.ElementTree(suites).write(self.run.workspace.report, "UTF-8", True)
        if failures:
            raise failures[0]
