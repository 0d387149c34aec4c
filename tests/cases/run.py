#!/usr/bin/env python3
"""Shows each reproducer failing without its cure and passing with it, as manifest.ini says.

Exits with 0 if all is as the manifest says, with 1 if not, and with 2 if it could not run.
"""

from __future__ import annotations

import argparse
import configparser
import operator
import re
import sys
import tempfile
from pathlib import Path

import toolchains
from toolchains import Toolchain

HERE = Path(__file__).resolve().parent
TOOLCHAINS = ("g++", "nvcc", "windows-nvcc", "clang-cl", "msvc")
SETTINGS = ("cure", "standard", "nvcc-flags", "parts", "needs", "ptx", "reported", "host-only")
COMPARISONS = {"<": operator.lt, "==": operator.eq, ">=": operator.ge}
EXPECTATION = re.compile(r"works|unsure|fails(?: if (?P<condition>[^:]+))?: (?P<pattern>.+)")


class UnexpectedError(Exception):
    """A case did not do what the manifest says."""


def read_manifest(path: Path) -> configparser.ConfigParser:
    manifest = configparser.ConfigParser(interpolation=None, delimiters=("=",))
    manifest.read_string(path.read_text())
    unlisted = {source.stem for source in path.parent.glob("*.cu")} ^ set(manifest.sections())
    if unlisted:
        raise ValueError(f"{path.name} and the .cu files differ in: {', '.join(sorted(unlisted))}")
    for name in manifest.sections():
        for key, value in manifest[name].items():
            is_expectation = key in TOOLCHAINS and (not value or EXPECTATION.fullmatch(value))
            if not is_expectation and key not in SETTINGS:
                raise ValueError(f"[{name}]: cannot read `{key} = {value}`")
        if manifest[name].get("cure") not in ("dropin", "edit"):
            raise ValueError(f"[{name}]: `cure` must be dropin or edit")
    return manifest


def parse_version(text: str) -> toolchains.Version:
    major, minor = text.split(".")
    return int(major), int(minor)


def holds(condition: str | None, toolchain: Toolchain) -> bool:
    """A condition such as `msvc < 19.28 or cuda >= 13.0`. A part that is absent meets it."""
    if not condition:
        return True
    if " or " in condition:
        return any(holds(each, toolchain) for each in condition.split(" or "))
    part, comparison, version = condition.split()
    if part not in toolchain.versions:
        return True
    return bool(COMPARISONS[comparison](toolchain.versions[part], parse_version(version)))


def failure(
    case: configparser.SectionProxy, toolchain: Toolchain, source: Path, *, dropin: bool
) -> str | None:
    """The output of the step that failed, if one did."""
    with tempfile.TemporaryDirectory() as folder:
        build = toolchains.Build(
            source,
            dropin,
            Path(folder),
            standard=case.getint("standard", 14),
            nvcc_flags=case.get("nvcc-flags", "").split(),
            parts=case.getint("parts", 1),
            ptx=case.get("ptx", ""),
            host_only=case.getboolean("host-only", False),
        )
        try:
            toolchain.attempt(build)
        except toolchains.FailedError as error:
            return str(error)
    return None


def check(case: configparser.SectionProxy, toolchain: Toolchain, folder: Path) -> str:
    """What happened, in a few words."""
    expected = EXPECTATION.fullmatch(case[toolchain.name])
    assert expected
    source = folder / f"{case.name}.cu"

    red = failure(case, toolchain, source, dropin=False)
    if expected["pattern"] and holds(expected["condition"], toolchain):
        if red is None:
            raise UnexpectedError("works without its cure")
        if not re.search(expected["pattern"], red):
            raise UnexpectedError(f"fails, but not with `{expected['pattern']}`:\n{red}")
    elif red is not None and expected[0] != "unsure":
        raise UnexpectedError(f"should have no fault here:\n{red}")
    before = "works" if red is None else "fails"

    if not holds(case.get("needs"), toolchain):
        return f"{before}; the cure needs {case['needs']}"
    by_edit = case["cure"] == "edit"
    cured = folder / "fixed" / source.name if by_edit else source
    green = failure(case, toolchain, cured, dropin=not by_edit)
    if green is not None:
        raise UnexpectedError(f"fails with its cure:\n{green}")
    return f"{before}; passes {'once edited' if by_edit else 'with the drop-in'}"


def choose(name: str, msvc: str, cuda: str) -> Toolchain:
    if name == "g++":
        return toolchains.Gcc()
    if name == "nvcc":
        return toolchains.Nvcc()
    if name == "windows-nvcc":
        return toolchains.WindowsNvcc(parse_version(msvc), parse_version(cuda))
    if name == "clang-cl":
        return toolchains.ClangCl()
    return toolchains.Msvc()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--toolchain", required=True, choices=TOOLCHAINS)
    parser.add_argument("--msvc", default="19.44", help="the version that windows-nvcc models")
    parser.add_argument("--cuda", default="13.0", help="the release of windows-nvcc")
    parser.add_argument("--manifest", type=Path, default=HERE / "manifest.ini")
    parser.add_argument("cases", nargs="*", metavar="CASE", help="default: all that it can show")
    arguments = parser.parse_args()
    try:
        manifest = read_manifest(arguments.manifest)
        toolchain = choose(arguments.toolchain, arguments.msvc, arguments.cuda)
    except (OSError, ValueError, configparser.Error) as error:
        parser.error(str(error))

    shown = [name for name in manifest.sections() if manifest[name].get(toolchain.name)]
    for name in set(arguments.cases) - set(shown):
        parser.error(f"{toolchain.name} has no case {name}; it has {', '.join(shown)}")

    names = arguments.cases or shown
    unexpected = 0
    for name in names:
        try:
            outcome = check(manifest[name], toolchain, arguments.manifest.resolve().parent)
        except UnexpectedError as error:
            outcome = f"UNEXPECTED: {error}"
            unexpected += 1
        print(f"{name:28}{outcome}", flush=True)
    print(f"{toolchain.name}: {len(names) - unexpected} of {len(names)} cases are as expected")
    return 1 if unexpected or not names else 0


if __name__ == "__main__":
    sys.exit(main())
