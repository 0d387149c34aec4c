"""Installs a wheel in Windows's Python, and runs the project's tests against it."""

from __future__ import annotations

import re
import time
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from ... import bridge
from ...disk import remove
from ...link import pe
from ...messages import Failure, counted, say
from ...toolchain import python_packages, wine
from ...toolchain.toolchain import with_linux_paths
from .. import junit
from ..steps import StepFailed
from ..system import Run
from . import environments, machine, pytorch_needs
from .building import Built
from .description import TEST_GROUPS, Description
from .machine import Ending, Machine
from .wheel import images_in, requirements_of

_USAGE_ERROR, _NO_TESTS = 4, 5
# What faulthandler prints as it ends a test that is late.
_LATE = re.compile(r"Timeout \(\d+:\d\d:\d\d\)!")


def _binaries(site: Path) -> Iterator[dict[str, str]]:
    """A .pyd without its PyInit_ function is for ctypes or for torch.ops.load_library."""
    for path in filter(pe.is_dll, images_in(site)):
        folders, stem = path.relative_to(site).parts[:-1], path.name.partition(".")[0]
        is_module = path.suffix == ".pyd" and f"PyInit_{stem}" in pe.exports(path)
        has_package = bool(folders) and (site / folders[0] / "__init__.py").is_file()
        yield {
            "name": str(path.relative_to(site)), "path": wine.windows_path(path),
            "module": ".".join([*folders, stem]) if is_module else "",
            "package": folders[0] if has_package else "",
        }  # fmt: skip


class Tests:
    """Those of one wheel, or of a project that has none, in one Python."""

    def __init__(self, run: Run, project: Description, built: Built) -> None:
        self._run, self._project, self._built = run, project, built
        self._wheel = Path(built.wheel) if built.wheel else None
        self._top = run.workspace.work / "python/installed"
        self._site = self._top / python_packages.SITE
        self._report = run.workspace.work / "python/junit.xml"
        self._windows = Machine(run, built.python, built.torch, self._requirements())
        self.suites: list[ElementTree.Element] = []

    def _requirements(self) -> list[str]:
        declared = requirements_of(self._wheel) if self._wheel else self._project.dependencies
        texts = [*declared, *self._project.for_tests(), *["torch"] * self._built.has_torch]
        texts += ["pytest-xdist"] * (self._run.request.test_jobs > 1)
        own = python_packages.normal_name(self._wheel.name.partition("-")[0]) if self._wheel else ""
        extras: set[str] = set()
        named = set(TEST_GROUPS)
        # One extra may name others through the project itself, which must not come from an index.
        while not named <= extras:
            extras |= named
            wanted = python_packages.applicable(texts, self._built.python, sorted(extras))
            named = {extra for each in wanted if each.name == own for extra in each.extras}
        return [each.text for each in wanted if each.name != own]

    def _install(self) -> list[str]:
        """Returns the DLLs that the wheel's binaries import."""
        remove(self._top)
        self._site.mkdir(parents=True)
        if self._wheel:
            python_packages.install(self._wheel, self._top)
        environments.write_launchers(self._top, self._windows.environment.interpreter)
        return [dll for each in images_in(self._top) for dll in pe.imports(each)]

    def run(self) -> None:
        run, request, folder = self._run, self._run.request, self._project.folder_of_tests
        windows, added = self._windows, self._built.added_dlls
        imported = self._install()
        if windows.needs:
            run.remarks.notes.append(pytorch_needs.CANNOT_TEST_CUDA)
        binaries = [each for each in _binaries(self._site) if Path(each["name"]).name not in added]
        workers = [f"--numprocesses={request.test_jobs}"] * (request.test_jobs > 1)
        job = {
            "kind": "tests", "junit": wine.windows_path(self._report), "binaries": binaries,
            "arguments": [*workers, *request.test_arguments], "seconds": request.test_timeout,
            "has_arguments": bool(request.test_arguments), "test_jobs": request.test_jobs,
            "installed": wine.windows_path(self._site), "imports_torch": bool(windows.needs),
            "sources": [wine.windows_path(folder / each) for each in ("", "src", "python")],
        }  # fmt: skip
        self._report.unlink(missing_ok=True)
        say(f"testing in {windows.name}")
        start = time.monotonic()
        gpus = machine.architectures(run, is_for_a_wheel=False)
        to_linux = bridge.provide(run.toolchain.toolkit, imported)
        ending = windows.do(job, folder, gpus, self._top, to_linux)
        has_only_imported = ending.facts.get("pytest") == _NO_TESTS
        failure = self._failure(ending, len(binaries))
        self._note_results(ending, failure, has_only_imported, time.monotonic() - start)
        if failure:
            is_late = ending.outcome.status is None or "--test-timeout" in failure
            raise StepFailed(f"{failure} ({windows.name})", ending.outcome.output, "test", is_late)
        if has_only_imported:
            run.remarks.notes.append(
                f"pytest found no tests, so {windows.name} only imported or loaded "
                f"{counted(len(binaries), 'extension')}."
            )

    def _failure(self, ending: Ending, binaries: int) -> str:
        request, (status, output) = self._run.request, ending.outcome
        test = ending.facts.get("test")
        if status is None:
            return f"the tests did not end within {request.timeout} s; --timeout sets this limit"
        if status != 0 and _LATE.search(output):
            limit = request.test_timeout
            return (
                f"{test or 'a test'} did not end within {limit} s; --test-timeout sets this limit"
            )
        if ending.has_crashed:
            if self._windows.needs and "Fatal Python error: Aborted" in output:
                self._run.remarks.advice.append(
                    "A call into torch_cuda.dll or c10_cuda.dll aborts here. Skip such a test "
                    "unless torch.cuda.is_available()."
                )
            return f"Python crashed in {test}" if test else "Python crashed outside any test"
        if ending.facts.get("pytest") == _USAGE_ERROR and request.test_arguments:
            raise Failure(f"pytest refused its arguments:\n{output[-2000:].strip()}")
        if status == _NO_TESTS:
            cause = "its arguments select none" if request.test_arguments else "there are none"
            nothing = "" if binaries else ", and no extension was built that could be imported"
            raise Failure(f"pytest ran no tests: {cause}{nothing}")
        if status != 0 and ending.facts.get("pytest") == _NO_TESTS:
            return f"{test or 'an extension'} cannot be imported"
        return "pytest failed" if status != 0 else ""

    def _note_results(
        self, ending: Ending, failure: str, has_no_tests: bool, seconds: float
    ) -> None:
        """What pytest could not report is one more case."""
        if self._report.exists() and not has_no_tests:
            text = with_linux_paths(self._report.read_bytes())
            self.suites += ElementTree.fromstring(text).iter("testsuite")
        if not self.suites or ending.has_crashed:
            case = ending.facts.get("test") if failure else "import"
            junit.write_one_case(
                self._report, case or "pytest", seconds, failure, ending.outcome.output
            )
            self.suites.append(ElementTree.parse(self._report).getroot())
        for each in self.suites:
            each.set("name", self._windows.name)
