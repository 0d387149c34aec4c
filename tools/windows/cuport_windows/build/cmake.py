"""Builds with CMake and Ninja, and tests with CTest."""

from __future__ import annotations

from ..messages import Failure, say
from ..toolchain.toolchain import PROGRAM
from . import request
from .mirror import Changes
from .steps import StepFailed, Steps, need

_TOOLCHAIN_FILE = str(PROGRAM / "cmake/toolchain.cmake")
_SAYS_THAT_THERE_ARE_NO_TESTS = ("No tests were found!!!", "No test configuration file found!")


class CMake:
    def __init__(self, steps: Steps, build: request.Build) -> None:
        need("cmake", "ninja-build")
        # Through the environment, these reach the projects that this one configures in its turn.
        self._steps = steps.with_variables(
            CMAKE_TOOLCHAIN_FILE=_TOOLCHAIN_FILE, CMAKE_GENERATOR="Ninja"
        )
        self._build = build
        self._folder = steps.workspace.build
        self._is_configured = steps.workspace.work / "configured"

    def survives(self, changes: Changes) -> bool:
        """Whether the last build can be brought up to date. Ninja sees edits by itself."""
        if changes.added or changes.removed or changes.overwritten:
            self._is_configured.unlink(missing_ok=True)
        return True

    def build(self) -> None:
        if not self._is_configured.exists():
            self._configure()
        targets = ["--target", *self._build.targets] if self._build.targets else []
        command = ["cmake", "--build", ".", "--parallel", str(self._build.jobs), *targets]
        self._steps.require("the build", command, self._folder)
        # What a target that is gone has left must not be taken for a product.
        self._steps.require("tidying", ["ninja", "-t", "cleandead"], self._folder, is_shown=False)

    def build_for_tests(self) -> None:
        self.build()

    def _configure(self) -> None:
        say("configuring with CMake")
        self._folder.mkdir(exist_ok=True)
        source = self._steps.workspace.build_file.parent
        command = [
            "cmake", "-S", str(source), "-B", ".", "-Wno-dev",
            "-DCMAKE_BUILD_TYPE=Release", *self._build.options,
        ]  # fmt: skip
        self._steps.require("CMake", command, self._folder)
        self._is_configured.touch()

    def test(self, tests: request.Tests) -> None:
        command = [
            "ctest", "--output-on-failure", "--no-tests=error", "--timeout", str(tests.seconds),
            "--parallel", str(tests.jobs), "--output-junit", str(tests.junit), *tests.arguments,
        ]  # fmt: skip
        # A test that starts within the limit has its own time, and CTest a moment to report it.
        limit = self._steps.seconds + 2 * tests.seconds
        status, output = self._steps.run(command, self._folder, limit)
        if status is None:
            raise StepFailed(f"CTest did not end within {limit} s; --timeout sets this limit")
        if any(line in _SAYS_THAT_THERE_ARE_NO_TESTS for line in output.splitlines()):
            cure = "its arguments select none" if tests.arguments else "the project adds none"
            raise Failure(
                f"CTest found no tests: {cure}. A project needs enable_testing() and add_test(), "
                "and may have an option that turns them on (--cmake-option=-DNAME=ON)."
            )
        if status != 0:
            late = f"; a test has {tests.seconds} s, which --test-timeout sets"
            raise StepFailed("the tests failed" + late * ("(Timeout)" in output))
