"""Has a build compile in parallel, and go on after an error where all errors are wanted."""

from __future__ import annotations

import contextlib
import copy
import importlib
import traceback
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from .job import JOB, note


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
