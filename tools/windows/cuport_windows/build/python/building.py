"""One build of a project, in one Python with one PyTorch."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any, NamedTuple

from ...messages import Failure, say
from ...toolchain import wine
from ...toolchain.python_packages import normal_name
from ..journal import Journal
from ..steps import StepFailed
from ..system import Run
from ..tools.compiling import PLACEHOLDERS
from . import dlls, machine
from .description import Description, installed_here
from .machine import Ending, Machine
from .versions import Versions
from .wheel import Wheel

_MOST_ATTEMPTS = 8
_ONLY_OF_VISUAL_STUDIO = re.compile(r"(nmake|msbuild|devenv|ml64|dumpbin)(\.exe)?", re.IGNORECASE)
_CALL_OF_LOAD = re.compile(rb"(?:(?<![\w.])|cpp_extension\.)load(?:_inline)?\(")


class Built(NamedTuple):
    python: str
    torch: str
    wheel: str
    """Empty where none is made."""
    has_torch: bool
    """Whether the build had PyTorch installed."""
    added_dlls: list[str]


def _settings(options: list[str]) -> dict[str, Any]:
    """As with pip, a key that is repeated gets a list."""
    values: dict[str, list[str]] = {}
    for key, _, value in (each.partition("=") for each in options):
        values.setdefault(key, []).append(value)
    return {key: each[0] if len(each) == 1 else each for key, each in values.items()}


class Build:
    def __init__(self, run: Run, project: Description, versions: Versions) -> None:
        self._run, self._project, self._versions = run, project, versions
        self._file = run.workspace.origin

    def _do(self, job: dict[str, Any]) -> tuple[Machine, Ending]:
        """It starts again when the job turns out to need more than is installed."""
        run, project = self._run, self._project
        requirements = project.for_build()
        gpus = machine.architectures(run, is_for_a_wheel=not run.request.only_verifies)
        for _ in range(_MOST_ATTEMPTS):
            windows = Machine(run, *self._versions, requirements)
            say(f"building in {windows.name}")
            ending = windows.do({**job, "requirements": requirements}, project.folder, gpus)
            module = ending.facts.get("missing_module", "")
            providers = project.that_provide(module) or installed_here(module)
            more = {*ending.facts.get("requirements", ()), *providers}
            if more.issubset(requirements):
                break
            requirements = [*requirements, *sorted(more)]
        if ending.facts.get("has_default_gpus") and not run.request.only_verifies:
            run.remarks.notes.append(
                f"The kernels are for sm_{', sm_'.join(gpus)}; TORCH_CUDA_ARCH_LIST or --arch "
                "chooses others."
            )
        return windows, ending

    def _require_success(self, what: str, ending: Ending) -> None:
        step = ending.facts.get("step", "build")
        if tool := _ONLY_OF_VISUAL_STUDIO.fullmatch(ending.facts.get("missing_file", "")):
            raise Failure(
                f"{what} runs {tool[0]}, a part of Visual Studio for which cuport has no stand-in. "
                "It can build with setuptools, CMake or Ninja."
            )
        if module := ending.facts.get("missing_module"):
            self._run.remarks.advice.append(
                f"If {module} is a package that Windows has, add it to `requires` under "
                "[build-system] in pyproject.toml."
            )
        if ending.has_crashed:
            raise StepFailed(f"{what} crashed", ending.outcome.output, step)
        self._run.steps.check(what, ending.outcome, step)

    def _say_that_nothing_was_built(self, message: str, ending: Ending) -> None:
        if names := ending.facts.get("variables"):
            message += f" It reads these environment variables: {', '.join(names)}."
        if not self._run.request.only_verifies:
            raise Failure(message)
        self._run.remarks.add_gap("no-extension", self._file, message)

    def _add_problem(self, rule: str, message: str, details: list[str], **place: Any) -> None:
        problem = {"rule": rule, "file": str(self._file), "line": 0, **place}
        self._run.remarks.problems.append({**problem, "message": message, "details": details})

    def _warn_of_isolation(self) -> None:
        project = self._project
        declared = [each for each in project.declared_for_build if normal_name(each) == "torch"]
        if declared and "@" not in declared[0]:
            text = (project.folder / "pyproject.toml").read_text("utf-8", "replace")
            found = re.search(rf"(?<![\w-]){re.escape(declared[0])}[\"']", text)
            self._add_problem(
                "isolated-cpu-torch",
                "pip's isolated build takes torch from PyPI, whose wheel for Windows has no CUDA",
                ["Those who build it on Windows must install a CUDA build of PyTorch first, and "
                 "give pip --no-build-isolation."],
                file=str(self._file.with_name("pyproject.toml")),
                line=text.count("\n", 0, found.start()) + 1 if found else 0,
            )  # fmt: skip

    def verify_script(self) -> None:
        script, name = self._project.script, self._project.script.name
        _, ending = self._do({"kind": "script", "script": name})
        loads, calls = ending.facts.get("loads", 0), len(_CALL_OF_LOAD.findall(script.read_bytes()))
        if ending.facts.get("has_failed"):
            raise StepFailed(f"load() failed in {name}", ending.outcome.output)
        # What follows the last call may fail only because its module is not really loaded.
        if loads < max(calls, 1) or ending.outcome.status is None:
            self._require_success(name, ending)
        if not loads:
            message = f"Importing {name} does not call load(), so it builds nothing."
            self._say_that_nothing_was_built(message, ending)
        elif ending.outcome.status != 0:
            self._run.remarks.notes.append(
                f"{name} stopped after its calls of load(), which here load nothing; `cuport test` "
                "runs the rest."
            )

    def _run_back_end(self, folder: Path) -> tuple[Machine, Ending]:
        project, settings = self._project, _settings(self._run.request.options)
        if project.back_end.startswith("scikit_build_core.build"):
            # In its own temporary folder, no compile would be found in the cache again.
            settings.setdefault("build-dir", f"Z:{folder}/build")
        windows, ending = self._do({
            "kind": "back_end", "back_end": project.back_end, "script": project.script.name,
            "back_end_path": project.back_end_path, "settings": settings or None,
            "output": wine.windows_path(folder),
        })  # fmt: skip
        if ending.facts.get("has_cuda"):
            self._warn_of_isolation()
        what = project.script.name if project.script.is_file() else project.back_end
        self._require_success(what, ending)
        return windows, ending

    def _complete(self, wheel: Wheel, windows: Machine) -> list[str]:
        """Adds the DLLs that the wheel lacks, and returns their names."""
        if wheel.linuxs:
            message = f"the wheel would have {wheel.name_of(wheel.linuxs[0])}, which is Linux's"
            raise StepFailed(message, step="package")
        checker = dlls.Checker(self._run, windows, wheel)
        faults = list(checker.faults())
        for message, names in faults:
            self._add_problem("missing-import", message, names)
        if faults:
            raise StepFailed("the wheel would not load on Windows", step="package")
        checker.add_to_the_wheel()
        return [each.name for each in checker.added]

    def wheel(self, folder: Path) -> Built:
        """`folder` is for this build alone."""
        request = self._run.request
        folder.mkdir(parents=True)
        windows, ending = self._run_back_end(folder)
        wheel = Wheel(folder / ending.facts["wheel"], folder / "unpacked")
        added = self._complete(wheel, windows)
        # The tests may build an extension with load(), and a placeholder is no DLL.
        is_excused = request.command == "test" or (self._run.workspace.work / PLACEHOLDERS).exists()
        journal = Journal(self._run.workspace.work)
        if not wheel.images and journal.has_an_unbuilt_source():
            raise StepFailed(f"{self._file.name} went on without its extension")
        if not (wheel.images or is_excused):
            message = f"{self._file.name} builds no extension as it stands."
            self._say_that_nothing_was_built(message, ending)
        file = "" if request.only_verifies else str(wheel.pack(folder / "finished"))
        return Built(self._versions.python, windows.torch_version, file, bool(windows.needs), added)
