"""python_pip.py PIP QUESTION: answers, in JSON, what needs pip or the libraries inside it.

PIP is the folder of the one release of pip that this program is written for. python_packages.py
runs it, and describes the questions.
"""

from __future__ import annotations

import contextlib
import importlib
import json
import sys
from pathlib import Path
from typing import Any


def _pips(module: str) -> Any:
    return importlib.import_module(f"pip.{module}")


def _markers_of_windows(python: str) -> dict[str, str]:
    # The first patch releases are often excluded, and conda-forge has a late one.
    full_version = f"{python}.99"
    return {
        "implementation_name": "cpython", "implementation_version": full_version, "os_name": "nt",
        "platform_machine": "AMD64", "platform_python_implementation": "CPython",
        "platform_release": "10", "platform_system": "Windows", "platform_version": "10.0.19045",
        "python_full_version": full_version, "python_version": python, "sys_platform": "win32",
    }  # fmt: skip


def toml(file: str) -> Any:
    return _pips("_vendor.tomli").loads(Path(file).read_text(encoding="utf-8-sig"))


def allowed(specifier: str, versions: list[str]) -> list[str]:
    return list(_pips("_vendor.packaging.specifiers").SpecifierSet(specifier).filter(versions))


def applicable(requirements: list[str], python: str, extras: list[str]) -> list[list[Any]]:
    environments = [{**_markers_of_windows(python), "extra": each} for each in ("", *extras)]
    found = []
    for each in map(_pips("_vendor.packaging.requirements").Requirement, requirements):
        if not each.marker or any(map(each.marker.evaluate, environments)):
            each.marker = None
            name = _pips("_vendor.packaging.utils").canonicalize_name(each.name)
            found.append([name, str(each.specifier), str(each), sorted(each.extras)])
    return found


def download(python: str, words: list[str]) -> list[str]:
    """pip's --platform chooses the wheels, but leaves the markers those of this machine."""
    _pips("_vendor.packaging.markers").default_environment = lambda: _markers_of_windows(python)
    preparer = _pips("_internal.operations.prepare").RequirementPreparer
    save, chosen = preparer.save_linked_requirement, []

    def save_and_note(self: Any, requirement: Any) -> None:
        save(self, requirement)
        chosen.append(str(requirement.link.filename))

    preparer.save_linked_requirement = save_and_note
    target = ["--platform=win_amd64", f"--python-version={python}.99", "--only-binary=:all:"]
    with contextlib.redirect_stdout(sys.stderr):
        status = _pips("_internal.cli.main").main(["download", *target, *words])
    if status != 0:
        sys.exit(status)
    return chosen


if __name__ == "__main__":
    sys.path.insert(0, sys.argv[1])
    try:
        print(json.dumps(globals()[sys.argv[2]](*json.load(sys.stdin)), default=str))
    except ValueError as error:
        sys.exit(str(error))
