"""Builds with CMake and Ninja, and tests with CTest."""

from __future__ import annotations

from ..messages import Failure, say
from ..toolchain.toolchain import PROGRAM
from .file_kinds import is_header
from .mirror import Changes
from .steps import StepFailed, need
from .system import Run, System

_TOOLCHAIN_FILE = str(PROGRAM / "cmake/toolchain.cmake")
_SAYS_THAT_THERE_ARE_NO_TESTS = ("No tests were found!!!", "No test configuration file found!")


class CMake(System):
    def __init__(self, run: Run) -> None:
        super().__init__(run)
        need("cmake", "ninja-build")
        # Through the environment, these reach the projects that this one configures in its turn.
        self._steps = run.steps.with_variables(
            CMAKE_TOOLCHAIN_FILE=_TOOLCHAIN_FILE, CMAKE_GENERATOR="Ninja"
        )
        self._folder = run.workspace.build
        self._is_configured = run.workspace.work / "configured"

    def survives(self, changes: Changes) -> bool:
        """Ninja does not know that file(READ) has read a header, as for its version."""
        has_header = any(map(is_header, changes.edited))
        if changes.added or changes.removed or changes.overwritten or has_header:
            self._is_configured.unlink(missing_ok=True)
        return True

    def build(self) -> None:
        request = self.run.request
        if not self._is_configured.exists():
            self._configure()
        command = ["cmake", "--build", ".", "--parallel", str(request.jobs)]
        command += ["--target", *request.targets] if request.targets else []
        command += ["--", "-k", "0"] if request.only_verifies else []
        self._steps.require("the build", command, self._folder)

    def _configure(self) -> None:
        say("configuring with CMake")
        self._folder.mkdir(exist_ok=True)
        source = self.run.workspace.build_file.parent
        # On Windows, WIN32 is true ahead of project() too, where no toolchain file has been read.
        command = [
            "cmake", "-S", str(source), "-B", ".", "-Wno-dev", "-DWIN32=1",
            "-DCMAKE_BUILD_TYPE=Release", *self.run.request.options,
        ]  # fmt: skip
        self._steps.require("CMake", command, self._folder, step="configure")
        self._is_configured.touch()

    def test(self) -> None:
        request = self.run.request
        command = [
            "ctest", "--output-on-failure", "--no-tests=error",
            "--timeout", str(request.test_timeout), "--parallel", str(request.test_jobs),
            "--output-junit", str(self.run.workspace.report), *request.test_arguments,
        ]  # fmt: skip
        # A test that starts within the limit has its own time, and CTest a moment to report it.
        limit = request.timeout + 2 * request.test_timeout
        status, output = self._steps.run(command, self._folder, limit)
        if status is None:
            late = f"CTest did not end within {limit} s; --timeout sets this limit"
            raise StepFailed(late, output, "test")
        if any(line in _SAYS_THAT_THERE_ARE_NO_TESTS for line in output.splitlines()):
            cure = (
                "its arguments select none" if request.test_arguments else "the project adds none"
            )
            raise Failure(
                f"CTest found no tests: {cure}. A project needs enable_testing() and add_test(), "
                "and may have an option that turns them on (--cmake-option=-DNAME=ON)."
            )
        if status != 0:
            late = f"; a test has {request.test_timeout} s, which --test-timeout sets"
            raise StepFailed("the tests failed" + late * ("(Timeout)" in output), output, "test")
