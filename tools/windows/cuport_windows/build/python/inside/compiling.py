"""Has a build compile in parallel, and go on after an error where all errors are wanted."""

from __future__ import annotations

import contextlib
import copy
import importlib
import os
import subprocess
import traceback
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from .job import JOB, note


def _going_on(command: Any) -> Any:
    if not isinstance(command, (list, tuple)) or not command:
        return command
    program, words = Path(command[0]).stem.lower(), [os.fspath(each) for each in command[1:]]
    if program == "ninja" and {"--version", "-t"}.isdisjoint(words):
        return [*command, "-k0"]
    if program == "cmake" and words[:1] == ["--build"]:
        return [*command, *["--"] * ("--" not in words), "-k0"]
    return command


def have_ninja_go_on() -> None:
    popen: Any = subprocess.Popen
    start = popen.__init__
    popen.__init__ = lambda self, args, *more, **named: start(self, _going_on(args), *more, **named)


def _compile_in_parallel(compiler: Any) -> None:
    """setuptools' own method compiles one source after another, and stops at the first error."""
    one_by_one = compiler.compile

    def compile_all(self: Any, sources: Any, *more: Any, **named: Any) -> list[str]:
        def compile_one(source: Any) -> Any:
            # The method appends to one of the lists that it is given.
            keywords = {name: copy.copy(value) for name, value in named.items()}
            return one_by_one(self, [source], *map(copy.copy, more), **keywords)

        if not self.initialized:
            self.initialize()
        with ThreadPoolExecutor(JOB["jobs"]) as pool:
            futures = [pool.submit(compile_one, each) for each in sources]
            try:
                return [made for each in futures for made in each.result()]
            finally:
                pool.shutdown(cancel_futures=not JOB["goes_on"])

    compiler.compile = compile_all


def _build_every_extension(build_ext: Any) -> None:
    build_all, excusing = build_ext.build_extensions, build_ext._filter_build_errors
    errors: list[Exception] = []

    @contextlib.contextmanager
    def putting_errors_off(self: Any, extension: Any) -> Iterator[None]:
        try:
            with excusing(self, extension):
                yield
        except Exception as error:
            if not JOB["goes_on"]:
                raise
            print(f"{extension.name}:", *traceback.format_exception_only(type(error), error))
            errors.append(error)

    def build_extensions(self: Any) -> None:
        errors.clear()
        note(step="build")
        build_all(self)
        if errors:
            raise errors[0]

    build_ext._filter_build_errors = putting_errors_off
    build_ext.build_extensions = build_extensions


def adjust_setuptools() -> None:
    _compile_in_parallel(type(importlib.import_module("distutils.ccompiler").new_compiler()))
    _build_every_extension(importlib.import_module("distutils.command.build_ext").build_ext)
