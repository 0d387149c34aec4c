"""Finds kernels that compile, and lose all or part of their work.

Where device code calls a function that only the host has, nvcc drops the call, what uses its
result, and often the branch that leads to it. It may warn, but it also warns of functions that no
kernel calls, and it says nothing of GCC's builtins. So the calls are followed from each kernel.
"""

from __future__ import annotations

import functools
import os
import re
import sys
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple, TypedDict

from ..cl.command_lines import linux_path
from ..toolchain import cache, headers, programs
from .device_code import Call, DeviceCode

# The code generator has these without a declaration. Some are builtins without their prefix.
_OF_THE_COMPILER = re.compile(
    r"mem(set|cpy)|(__)?assume(_aligned)?|unreachable|__(builtin_|nv|cxa_|cuda_local_var_)\w+"
)
# These builtins work too, but only once CUDA's intrinsic has been called earlier in the file.
_AFTER_THE_INTRINSIC = {
    "popcount": "__popc", "popcountll": "__popcll", "clz": "__clz", "clzll": "__clzll",
}  # fmt: skip
_LONGEST_PREFIX = 400
_IN_NAMESPACE_STD = re.compile(r"_ZN?[KRO]*St")
# Python's usual limit allows a chain of only about 300 `else if` or operators.
_DEEPEST_RECURSION = 20_000


class Loss(TypedDict):
    name: str
    """The kernel, or a device function that is reached through a pointer or from another file."""
    file: str
    line: int
    message: str


class _Path(NamedTuple):
    """A chain of calls, of which only the ends and one place matter."""

    start: str
    call: Call
    place: tuple[str, int]
    """The last call that is written in the project's own code."""


def _leading_to(code: DeviceCode, targets: set[str]) -> set[str]:
    """The functions and tables from which a target may be reached. Only those are parsed."""
    users = defaultdict(list)
    mentions = {name: function.mentions for name, function in code.functions.items()}
    for name, mentioned in {**mentions, **code.tables}.items():
        for each in mentioned:
            users[each].append(name)
    found: set[str] = set()
    pending = list(targets)
    while pending:
        new = set(users[pending.pop()]) - found
        found |= new
        pending += new
    return found


def _is_a_librarys(caller: str, file: str) -> bool:
    below = os.path.relpath(os.path.abspath(file), cache.root())
    # All that the cache holds is the toolchain's, but for the private copies of projects.
    is_toolchains = not below.startswith(("../", "builds/")) or file.startswith(f"{headers.OWN}/")
    return is_toolchains or _IN_NAMESPACE_STD.match(caller) is not None


def _works_after_all(code: DeviceCode, caller: str, callee: str) -> bool:
    if callee not in _AFTER_THE_INTRINSIC:
        return False
    for name, function in code.functions.items():
        if _AFTER_THE_INTRINSIC[callee] in function.mentions:
            return True
        if name == caller:
            break
    return False


def _paths(code: DeviceCode, starts: list[str], targets: set[str]) -> Iterator[_Path]:
    leading = _leading_to(code, targets) & code.functions.keys()
    pending = deque(
        _Path(each, Call(each, (), "", 0), ("", 0)) for each in starts if each in leading
    )
    calls_of = functools.cache(code.calls)
    seen = set()
    while pending:
        path = pending.popleft()
        for call in calls_of(path.call.name, path.call.constants):
            is_lost = call.name in targets and not _works_after_all(code, path.call.name, call.name)
            if not is_lost and call.name not in leading:
                continue
            file = linux_path(call.file.replace("\\\\", "/"))
            keeps_place = path.place[0] and _is_a_librarys(path.call.name, file)
            longer = _Path(path.start, call, path.place if keeps_place else (file, call.line))
            if (key := (call.name, call.constants, longer.place)) not in seen:
                seen.add(key)
                if is_lost:
                    yield longer
                else:
                    pending.append(longer)


def _reached_indirectly(code: DeviceCode) -> list[str]:
    """The functions that a kernel may call through a table or a pointer, or from another file."""
    pending = [name for name, each in code.functions.items() if each.is_kernel or each.is_exported]
    found = dict.fromkeys(pending)
    addressed = {name: None for name in pending if not code.functions[name].is_kernel}
    while pending:
        name = pending.pop()
        function = code.functions.get(name)
        mentioned = function.mentions if function else code.tables[name]
        text = "\n".join(function.lines) if function else ""
        for each in sorted(mentioned):
            if each in code.functions and f"{each}(" not in text:
                addressed[each] = None
            if each not in found and (each in code.functions or each in code.tables):
                found[each] = None
                pending.append(each)
    return list(addressed)


def _declarations(name: str, source: str) -> list[str]:
    """What stands before the name in each declaration of a function."""
    found = []
    for use in re.finditer(rf"{name}(?<=[\s*]{name})\s*\(", source):
        before = re.split("[;{}]", source[max(0, use.start() - _LONGEST_PREFIX) : use.start()])[-1]
        is_an_argument = before.count("(") > before.count(")")
        is_call = is_an_argument or re.search(r"=|\b(return|else|do)\b", before)
        if re.search(r"[\w,][\s*]+$", before) and not is_call:
            found.append(before)
    return found


def _host_spelling(name: str, source: Callable[[], str]) -> str:
    """How the source names an undeclared function. It is empty if the device has the function."""
    if name.startswith("_Z"):
        return name
    if _OF_THE_COMPILER.fullmatch(name):
        return ""
    declarations = "\n".join(_declarations(name, source()))
    if "__device_builtin__" in declarations:
        return ""
    if "__cdecl" not in declarations and re.search(rf"__builtin_{name}\b", source()):
        return f"__builtin_{name}"
    return name if declarations and "__device__" not in declarations else ""


def _readable(names: list[str]) -> list[str]:
    # nvcc puts a prefix that depends on the file before the name of what is static.
    given = "".join(re.sub(r"^__nv_static_\w*?(?=_Z)", "", name) + "\n" for name in names)
    command = [programs.find().llvm("llvm-cxxfilt"), "--no-params"]
    text = programs.run(command, "reading the kernels' names", given=given)
    return re.sub(r"\b_INTERNAL_\w+::", "", text).splitlines()


def _losses(kept_file: Path, folder: Path) -> Iterator[Loss]:
    @functools.cache
    def source() -> str:
        preprocessed = kept_file.with_name(kept_file.name.replace(".cudafe1.gpu", ".cpp1.ii"))
        return preprocessed.read_text(errors="replace")

    code = DeviceCode(os.fsdecode(kept_file.read_bytes()).replace("\r\n", "\n"))
    missing = {name: each for name in code.undeclared if (each := _host_spelling(name, source))}
    if not missing:
        return
    kernels = [name for name, function in code.functions.items() if function.is_kernel]
    paths = list(_paths(code, kernels, set(missing)))
    # An indirect call may never happen. So there only builtins and intrinsics count, which were
    # meant for the device as well.
    builtins = {name for name, spelling in missing.items() if re.match("_[^Z]", spelling)}
    paths += _paths(code, _reached_indirectly(code), builtins)
    if not paths:
        return
    names = _readable([name for each in paths for name in (each.start, missing[each.call.name])])
    for path, start, callee in zip(paths, names[::2], names[1::2]):
        kind = "kernel" if path.start in kernels else "device function"
        message = (
            f"the {kind} `{start}` reaches a call of `{callee}`, which nvcc.exe has only for the "
            "host, so it drops the call and may drop the code around it"
        )
        file = os.path.normpath(folder / path.place[0])
        yield Loss(name=start, file=file, line=path.place[1], message=message)


def lost(kept: Path, folder: Path) -> list[Loss]:
    """One loss for each line. `kept` is the --keep-dir of a compile, which ran in `folder`."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _DEEPEST_RECURSION))
    found: dict[tuple[str, int], Loss] = {}
    for kept_file in sorted(kept.glob("*.cudafe1.gpu")):
        for loss in _losses(kept_file, folder):
            found.setdefault((loss["file"], loss["line"]), loss)
    return [found[place] for place in sorted(found)]
