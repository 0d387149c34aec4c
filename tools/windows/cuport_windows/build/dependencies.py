"""Reads in a failed build's output what it lacked, and says how to supply that."""

from __future__ import annotations

import re

from ..toolchain import dropin

HOW_TO_SUPPLY = (
    "Linux's libraries cannot be linked into a Windows program. Get a Windows build, as from "
    "conda-forge's win-64 (its folder Library) or vcpkg's x64-windows, and give --prefix FOLDER, "
    "where FOLDER has include/, lib/ and bin/."
)

_SIGNS = {
    "package": r"package configuration file provided by\s+\"([^\"]+)\"|Error at .*\n\s*Could NOT "
    r"find (\S+)|Package '?([^\s']+?)'?,?(?: required by .*)? (?:was )?not found",
    "header": r"fatal error: '([^']+)' file not found",
    "library": r"could not open '([^']+)'|but they are set to NOTFOUND\.\n.*\n(\w+)"
    r"|Could not find (\w+) using the following",
}
_OF_POSIX = re.compile(
    r"(unistd|pthread|dlfcn|dirent|getopt|strings|libgen|alloca|semaphore|poll|termios|sched)\.h"
    r"|(sys|arpa|netinet|linux)/.*"
)


def _parts_of_the_c_runtime() -> list[str]:
    """The libraries of Linux's for which Windows has none, and needs none."""
    table = (dropin.find().data_folder / "gcc-to-msvc.txt").read_text(encoding="utf-8")
    return table.partition("\n[library]\n")[2].partition("=>")[0].split()


def advice_for(output: str, has_dropin: bool) -> list[str]:
    missing = dict.fromkeys(
        (kind, "".join(filter(None, match.groups())))
        for kind, sign in _SIGNS.items()
        for match in re.finditer(sign, output)
    )
    posix = [name for kind, name in missing if kind == "header" and _OF_POSIX.fullmatch(name)]
    libraries = [name for kind, name in missing if kind == "library"]
    built_in = [n for n in libraries if n.removesuffix(".lib") in _parts_of_the_c_runtime()]
    others = [f"the {kind} {name}" for kind, name in missing if name not in posix + built_in]
    advice = []
    if posix:
        cure = "" if has_dropin else "--dropin supplies the commonest of POSIX's headers; "
        advice.append(
            f"Windows has no {', '.join(posix)}. {cure}`cuport check` says what to use instead."
        )
    if built_in:
        advice.append(f"do not link {', '.join(built_in)} on Windows, which has no such library")
    if re.search(r"no\s+GPU\s+was\s+detected|Unsupported gpu architecture", output):
        advice.append("--arch names the GPU to build for, whatever the build says: --arch=sm_86")
    if re.search(r"\.\./.*(not found|No such file)|No rule to make target '\.\./", output):
        advice.append("if the build reads above the folder that was copied, name more with --root")
    if others:
        advice.append(f"the build needs {', '.join(others)} for Windows. {HOW_TO_SUPPLY}")
    return advice
