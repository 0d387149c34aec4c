"""Translates GCC's options for cl.exe and link.exe. Options that are already MSVC's stay.

The command has the only other translator, and one table of test cases holds both.
"""

from __future__ import annotations

import itertools
import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from . import _tables

# Quotes, and a backslash before a comma, hold an item of -Xcompiler's list together.
_ITEM = re.compile(r"""(?:"[^"]*"?|'[^']*'?|\\,|[^, \t\r\n])+""")
_BEFORE_AN_OPTION = re.compile(r"[, \t\r\n]+(?=[-/])")
_QUOTING = "'\"\\"


@dataclass
class Translator:
    """Collects in `dropped` the options that have an effect with GCC and no equivalent."""

    dropped: list[str] = field(default_factory=list)

    def compiler_options(self, options: Iterable[str]) -> list[str]:
        """GCC's instruction sets add up, where MSVC obeys the last, so the widest goes last."""
        given = list(options)
        result: list[str] = []
        sets: list[str] = []
        for is_new, option in self._translate("compiler", given):
            (sets if is_new and _rank_of_set(option) else result).append(option)
        if sets:
            result.append("/" + max([*sets, *given], key=_rank_of_set)[1:])
        return result

    def nvcc_options(self, options: Iterable[str]) -> list[str]:
        """nvcc's own options are the same everywhere; those for its host compiler are not."""
        own, for_host = _split_nvcc_options(options)
        for option in self.compiler_options(for_host):
            if _rank_of_set(option):
                # PyTorch picks no GPU architectures once any option contains "arch".
                self.dropped.append(f"-Xcompiler {option}")
            elif option:
                is_whole = _ITEM.findall(option) == [option]
                own.append(f"-Xcompiler={option}" if is_whole else f'-Xcompiler="{option}"')
        return own

    def linker_options(self, options: Iterable[str]) -> list[str]:
        return [option for _, option in self._translate("linker", options)]

    def _translate(self, section: str, options: Iterable[str]) -> Iterator[tuple[bool, str]]:
        """Each of MSVC's options, after whether it takes the place of one of GCC's."""
        remaining = iter(options)
        for option in remaining:
            result, rest = _look_up(section, option)
            value, words = rest.lstrip(" "), [option]
            if "*" in result[-1] and not value:
                value = _value_of(option, remaining)
                words.append(value)
            if result == ["same"] or "" in words:
                yield from ((False, word) for word in words)
            elif result[0] == "lost":
                self.dropped.append(" ".join(words))
            elif result[0] != "needless" and (result != ["*.lib"] or libraries([value])):
                yield from ((True, each.replace("*", value)) for each in result)


def translate_extension(extension: Any, options: dict[str, list[str]]) -> None:
    """`options` are the extension's compile options, by the names that PyTorch gives them."""
    translator = Translator()
    options["cxx"] = translator.compiler_options(options["cxx"])
    for step in options.keys() & {"nvcc", "nvcc_dlink"}:
        options[step] = translator.nvcc_options(options[step])
    extension.extra_link_args = translator.linker_options(extension.extra_link_args)
    extension.libraries = libraries(extension.libraries)
    # A DLL has no search path, and setuptools refuses one.
    translator.dropped += [
        f"runtime_library_dirs={each}" for each in extension.runtime_library_dirs
    ]
    extension.runtime_library_dirs = []
    if translator.dropped:
        warnings.warn(
            f"cuport: {extension.name} is built without {' '.join(translator.dropped)}, "
            "for which there is no equivalent with MSVC.",
            stacklevel=1,
        )


def libraries(names: Iterable[str]) -> list[str]:
    return [name for name in names if _look_up("library", name)[0] != ["needless"]]


def _look_up(section: str, option: str) -> tuple[list[str], str]:
    """The result of the first row that matches, and what its `*` stands for."""
    for pattern, result in _tables.translations()[section]:
        if option.startswith(pattern[:-1]) if pattern.endswith("*") else option == pattern:
            return result, option[len(pattern) - 1 :]
    return ["same"], ""


def _rank_of_set(option: str) -> int:
    """0 for an option that is not one of MSVC's instruction sets; the wider ones rank higher."""
    sets = [pattern for pattern, _ in _tables.translations()["instruction sets"]]
    spelling = re.sub("^-", "/", option)
    return sets.index(spelling) + 1 if spelling in sets else 0


def _value_of(option: str, remaining: Iterator[str]) -> str:
    value = next(remaining, None)
    if value is None:
        raise ValueError(f"The option {option} is the last one, but needs a value.")
    return value


def _split_nvcc_options(options: Iterable[str]) -> tuple[list[str], list[str]]:
    """nvcc's own options, and its host compiler's."""
    own: list[str] = []
    for_host: list[str] = []
    remaining = iter(options)
    for option in remaining:
        name, *value = re.split(r"[= ]", option, maxsplit=1)
        [role], _ = _look_up("nvcc", name)
        if role == "list":
            for_host += _options_in(value[0] if value else _value_of(option, remaining))
        elif role == "host":
            for_host.append(option)
        else:
            own += [option, *itertools.islice(remaining, role == "skip" and not value)]
    return own, for_host


def _options_in(items: str) -> list[str]:
    """The quotes around "-O3 -g" are meant for a shell; those around "-I/a b" keep it whole."""
    options: list[str] = []
    for item in _ITEM.findall(items):
        bare = item.strip(_QUOTING)
        if item[0] not in _QUOTING:
            options.append(item)
        elif bare.startswith(("-Wa,", "-Wl,", "-Wp,")):
            options.append(bare)
        else:
            options += filter(None, _BEFORE_AN_OPTION.split(bare))
    return options or [""]
