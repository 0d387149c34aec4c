"""Gives an extension the drop-in, and the options that its compilers and its PyTorch take."""

from __future__ import annotations

import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from setuptools import Extension

from .. import get_include
from . import _msvc, _needs, _stale, _tables

_HEADER = "cuport/dropin.hpp"

# From PyTorch 2.9, nvcc and MSVC fail on code in compiled_autograd.h with
# "C2872: 'std': ambiguous symbol". The header leaves that code out when it sees USE_CUDA, which
# PyTorch's own build defines and its BuildExtension does not.
_CURE_FOR_C2872 = "-DUSE_CUDA"


@dataclass
class Adapter:
    is_msvc: bool
    librarian: str
    """lib.exe."""
    build_folder: Path
    host_call_errors: bool = True
    msvc_flags: bool = True
    without: Sequence[str] = ()

    def adapt(self, extension: Any, inline_code: str = "") -> None:
        options = _by_compiler(extension.extra_compile_args)
        _drop_stale_options(extension, options)
        for_nvcc = ["--pre-include", _HEADER]
        if self.host_call_errors:
            for_nvcc += self._dropin_options(_tables.NVCC_FLAGS, options)
        if self.is_msvc:
            _msvc.translate_extension(extension, options)
            # The translation has split -Xcompiler's lists, which may have hidden a standard.
            _drop_stale_options(extension, options)
            self._add_what_the_code_needs(extension, options, inline_code)
            conformance = (
                self._dropin_options(_tables.MSVC_FLAGS, options) if self.msvc_flags else []
            )
            for_cxx = [*conformance, f"/FI{_HEADER}"]
            for_nvcc += [f"-Xcompiler={option}" for option in conformance]
            if not _mentions_use_cuda(extension, options["nvcc"]):
                for_nvcc.append(_CURE_FOR_C2872)
        else:
            for_cxx = ["-include", _HEADER]

        # The project's own options come last, so that they win.
        options["cxx"] = for_cxx + options["cxx"]
        options["nvcc"] = for_nvcc + options["nvcc"]
        extension.extra_compile_args = options
        shadows = str(Path(get_include(), "cuport", "dropin"))
        extension.include_dirs = [*extension.include_dirs, get_include(), shadows]

    def _add_what_the_code_needs(
        self, extension: Extension, options: dict[str, list[str]], inline_code: str
    ) -> None:
        code = _needs.code_of(extension.sources, extension.include_dirs, inline_code)
        if "cudart" in extension.libraries:
            called = _needs.toolkit_libraries(code, extension.library_dirs)
            extension.libraries += [each for each in called if each not in extension.libraries]
        plain = {"/openmp", "-Xcompiler=/openmp"}
        if plain & {*options["cxx"], *options["nvcc"]} and _needs.is_beyond_openmp_2(code):
            for step in ("cxx", "nvcc"):
                options[step] = [f"{o}:llvm" if o in plain else o for o in options[step]]
            extension.extra_link_args += _needs.openmp_link_options(
                self.librarian, self.build_folder
            )

    def _dropin_options(self, table: str, own: dict[str, list[str]]) -> list[str]:
        """Those in `table`, less the unwanted ones and those that cl refuses beside `own`."""
        unwanted = {_name_of(each) for each in self._unwanted()}
        taken = _tables.options_beside(table, [option for each in own.values() for option in each])
        return [option for option in taken if _name_of(option) not in unwanted]

    def _unwanted(self) -> list[str]:
        unwanted = [self.without] if isinstance(self.without, str) else list(self.without)
        known = [*_tables.options(_tables.MSVC_FLAGS), *_tables.options(_tables.NVCC_FLAGS)]
        for option in unwanted:
            if _name_of(option) not in map(_name_of, known):
                raise ValueError(f"cuport: without: {option} is not one of {' '.join(known)}")
        return unwanted


def _name_of(option: str) -> str:
    """An option without its value, and without the slash or dash, which cl takes alike."""
    return option.partition("=")[0].lstrip("-/")


def _by_compiler(given: dict[str, list[str]] | list[str] | None) -> dict[str, list[str]]:
    """A copy of extra_compile_args, since extensions often share one."""
    if isinstance(given, dict):
        return {"cxx": [], "nvcc": [], **{name: list(each) for name, each in given.items()}}
    return {name: list(given or []) for name in ("cxx", "nvcc", "sycl")}


def _drop_stale_options(extension: Extension, options: dict[str, list[str]]) -> None:
    dropped: list[str] = []
    for step, given in options.items():
        # An extension that is not linked with PyTorch may keep any standard.
        is_for_pytorch = "c10" in extension.libraries
        kept = _stale.without_old_standard(given, dropped) if is_for_pytorch else given
        options[step] = _stale.without_old_architectures(kept, dropped)
    if dropped:
        warnings.warn(
            f"cuport: {extension.name} is built without {' '.join(dict.fromkeys(dropped))}, "
            "which this PyTorch or CUDA refuses.",
            stacklevel=1,
        )


def _mentions_use_cuda(extension: Extension, nvcc_options: list[str]) -> bool:
    macros = [name for name, _ in extension.define_macros] + extension.undef_macros
    return "USE_CUDA" in macros or any(
        re.fullmatch(r"-[DU]USE_CUDA(=.*)?", option) for option in nvcc_options
    )
