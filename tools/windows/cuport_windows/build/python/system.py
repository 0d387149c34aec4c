"""The steps for a Python project, for each version of Python and of PyTorch."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

from ...messages import Failure, say
from ...toolchain import wine
from ...toolchain.python_packages import normal_name
from ..mirror import remove
from ..steps import StepFailed
from ..system import Run, System
from ..tools.compiling import PLACEHOLDERS
from . import dlls, machine, versions, wheel
from .description import Description
from .machine import Ending, Machine
from .testing import Tests
from .versions import Versions

_MOST_ATTEMPTS = 8
_CALL_OF_LOAD = re.compile(rb"(?:(?<![\w.])|cpp_extension\.)load(?:_inline)?\(")


class _Built(NamedTuple):
    python: str
    torch: str
    wheel: str
    """Empty for a project that makes none."""
    is_built_with_torch: bool
    added_dlls: list[str]


def _settings(options: list[str]) -> dict[str, Any]:
    """As with pip, a key that is repeated gets a list."""
    values: dict[str, list[str]] = {}
    for key, _, value in (each.partition("=") for each in options):
        values.setdefault(key, []).append(value)
    return {key: each[0] if len(each) == 1 else each for key, each in values.items()}


def _name_of(python: str, torch: str) -> str:
    return f"Windows's Python {python}" + (f" with PyTorch {torch}" if torch else "")


class Python(System):
    # setuptools does not know which headers an object depends on.
    is_incremental = False

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._folder = run.workspace.work / "python"
        self._record = self._folder / "built.json"
        self._file = run.request.build_file or run.request.root

    def _describe(self) -> Description:
        if self.run.request.targets:
            raise Failure(f"--target does not apply to {self._file}; see --config-setting")
        return Description(self.run.workspace)

    def _note(self, note: str) -> None:
        if note not in self.run.remarks.notes:
            self.run.remarks.notes.append(note)

    def _add_gap(self, message: str, ending: Ending) -> None:
        names = ending.facts.get("variables")
        reads = f" It reads these environment variables: {', '.join(names)}." if names else ""
        if not self.run.request.only_verifies:
            raise Failure(message + reads)
        gap = {"kind": "no-extension", "file": self._file, "message": message + reads}
        self.run.remarks.gaps.append({**gap, "is_failure": True})

    def _add_problem(self, rule: str, message: str, details: list[str], **place: Any) -> None:
        problem = {"rule": rule, "file": self._file, "line": 0, **place}
        if all(each["message"] != message for each in self.run.remarks.problems):
            self.run.remarks.problems.append({**problem, "message": message, "details": details})

    def _do(
        self, project: Description, wanted: Versions, job: dict[str, Any]
    ) -> tuple[Machine, Ending]:
        """It starts again when the job turns out to need more than is installed."""
        run, requirements = self.run, project.for_build()
        gpus = machine.architectures(run, is_for_a_wheel=not run.request.only_verifies)
        for _ in range(_MOST_ATTEMPTS):
            windows = Machine(run, *wanted, requirements)
            torch = windows.needs.torch if windows.needs else None
            if torch:
                run.remarks.torch = {"torch": torch.version, "torch_exports": str(torch.exports)}
            say(f"building in {_name_of(wanted.python, torch.version if torch else '')}")
            ending = windows.do({**job, "requirements": requirements}, project.folder, gpus)
            module = ending.facts.get("missing_module", "")
            more = {*ending.facts.get("requirements", ()), *project.that_provide(module)}
            if more.issubset(requirements):
                break
            requirements = [*requirements, *sorted(more)]
        if ending.facts.get("has_default_gpus") and not run.request.only_verifies:
            self._note(
                f"The kernels are for sm_{', sm_'.join(gpus)}; TORCH_CUDA_ARCH_LIST or --arch "
                "chooses others."
            )
        return windows, ending

    def _require_success(self, what: str, ending: Ending) -> None:
        (status, output), step = ending.outcome, ending.facts.get("step", "build")
        if status is None:
            late = (
                f"{what} did not end within {self.run.request.timeout} s; --timeout sets this limit"
            )
            raise StepFailed(late, output, step, timed_out=True)
        if module := ending.facts.get("missing_module"):
            self.run.remarks.advice.append(
                f"If {module} is a package that Windows has, add it to `requires` under "
                "[build-system] in pyproject.toml."
            )
        if status != 0 or ending.has_crashed:
            raise StepFailed(
                f"{what} {'crashed' if ending.has_crashed else 'failed'}", output, step
            )

    def _warn_of_isolation(self, project: Description) -> None:
        declared = [each for each in project.declared_for_build if normal_name(each) == "torch"]
        if declared and "@" not in declared[0]:
            text = (project.folder / "pyproject.toml").read_text("utf-8", "replace")
            found = re.search(rf"(?<![\w-]){re.escape(declared[0])}[\"']", text)
            self._add_problem(
                "isolated-cpu-torch",
                "pip's isolated build takes torch from PyPI, whose wheel for Windows has no CUDA",
                ["Those who build it on Windows must install a CUDA build of PyTorch first, and "
                 "give pip --no-build-isolation."],
                file=str(Path(self._file).with_name("pyproject.toml")),
                line=text.count("\n", 0, found.start()) + 1 if found else 0,
            )  # fmt: skip

    def _verify_script(self, project: Description, wanted: Versions) -> None:
        _, ending = self._do(project, wanted, {"kind": "script", "script": project.script.name})
        loads, name = ending.facts.get("loads", 0), project.script.name
        calls = len(_CALL_OF_LOAD.findall(project.script.read_bytes()))
        if ending.facts.get("has_failed"):
            raise StepFailed(f"load() failed in {name}", ending.outcome.output)
        # What follows the last call may fail only because its module is not really loaded.
        if loads < max(calls, 1) or ending.outcome.status is None:
            self._require_success(name, ending)
        if not loads:
            self._add_gap(f"Importing {name} does not call load(), so it builds nothing.", ending)

    def _build_wheel(self, project: Description, wanted: Versions, folder: Path) -> _Built:
        request, settings = self.run.request, _settings(self.run.request.options)
        if project.back_end.startswith("scikit_build_core.build"):
            # In its own temporary folder, no compile would be found in the cache again.
            settings.setdefault("build-dir", f"Z:{folder}/build")
        (folder / "made").mkdir(parents=True)
        job = {
            "kind": "back_end", "back_end": project.back_end, "script": project.script.name,
            "back_end_path": project.back_end_path, "settings": settings or None,
            "output": wine.windows_path(folder / "made"),
        }  # fmt: skip
        windows, ending = self._do(project, wanted, job)
        if ending.facts.get("has_cuda"):
            self._warn_of_isolation(project)
        name = Path(self._file).name
        self._require_success(name if project.script.is_file() else project.back_end, ending)
        made = wheel.Wheel(folder / "made" / ending.facts["wheel"], folder / "unpacked")
        if made.linuxs:
            message = f"the wheel would have {made.name_of(made.linuxs[0])}, which is Linux's"
            raise StepFailed(message, step="package")
        has_linked = (self.run.workspace.work / PLACEHOLDERS).exists()
        if not (made.images or has_linked or request.command == "test"):
            self._add_gap(f"{name} builds no extension as it stands.", ending)
        checker = dlls.Checker(self.run, windows, made)
        faults = list(checker.faults())
        for message, names in faults:
            self._add_problem("missing-import", message, names)
        if faults:
            raise StepFailed("the wheel would not load on Windows", step="package")
        checker.add_to_the_wheel()
        has_torch, added = bool(windows.needs), [each.name for each in checker.added]
        is_wanted = not request.only_verifies and (made.images or request.command == "test")
        file = str(made.pack(folder / "finished")) if is_wanted else ""
        return _Built(wanted.python, windows.torch_version, file, has_torch, added)

    def _restore_the_copy(self) -> None:
        """What one build has left must not get into the next one's wheel."""
        self.run.mirror.forget()
        remove(self.run.workspace.copy)
        self.run.mirror.update(self.run.mirror.changes())

    def build(self) -> None:
        request, project = self.run.request, self._describe()
        remove(self._folder)
        built: list[_Built] = []
        if not project.makes_a_wheel and request.command == "build":
            raise Failure(
                f"{self._file} makes no wheel. A script that calls load() is built by "
                "`cuport verify`, and by `cuport test` when its tests run."
            )
        for number, wanted in enumerate(versions.chosen(request, project)):
            serving = [
                each
                for each in built
                if each.wheel and wheel.serves(Path(each.wheel).name, wanted.python)
                and (each.torch == wanted.torch or not (each.is_built_with_torch and wanted.torch))
            ]  # fmt: skip
            if serving:
                torch = wanted.torch or serving[0].torch
                built.append(serving[0]._replace(python=wanted.python, torch=torch))
                continue
            if number:
                self._restore_the_copy()
            if project.makes_a_wheel:
                built.append(self._build_wheel(project, wanted, self._folder / str(number)))
            elif request.only_verifies:
                self._verify_script(project, wanted)
            else:
                built.append(_Built(*wanted, "", False, []))
        self._folder.mkdir(exist_ok=True)
        self._record.write_text(json.dumps(built))

    def _built(self) -> list[_Built]:
        return [_Built(*each) for each in json.loads(self._record.read_bytes())]

    def products(self) -> dict[str, Path]:
        """A wheel's name does not say which PyTorch it is for, so each of several has a folder."""
        built = [each for each in self._built() if each.wheel]
        several = len({each.torch for each in built if each.is_built_with_torch}) > 1
        return {
            f"torch-{each.torch}/" * several + Path(each.wheel).name: Path(each.wheel)
            for each in built
        }

    def test(self) -> None:
        project, failures = self._describe(), []
        suites = ElementTree.Element("testsuites")
        for each in self._built():
            has_torch = each.is_built_with_torch or bool(self.run.request.torch)
            name = _name_of(each.python, each.torch if has_torch else "")
            tests = Tests(self.run, project, Path(each.wheel) if each.wheel else None, name)
            try:
                tests.run(
                    each.python, each.torch, ["torch"] * each.is_built_with_torch, each.added_dlls
                )
            except StepFailed as failure:
                failures.append(failure)
            suites.extend(tests.suites)
        ElementTree.ElementTree(suites).write(self.run.workspace.report, "UTF-8", True)
        if failures:
            raise failures[0]
