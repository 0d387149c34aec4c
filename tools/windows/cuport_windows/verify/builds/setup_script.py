"""A setup.py, with the flags that PyTorch's BuildExtension and setuptools add on Windows."""

from __future__ import annotations

import json
import os
import re
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...build import kit, options
from ...messages import Failure, say
from ...toolchain import programs, pytorch
from ...toolchain.toolchain import Toolchain
from ..plan import CUDA_SUFFIXES, SOURCE_SUFFIXES, Plan, Unit
from ..report import Gap, Place, shown
from . import flags

NAME = "setup.py"

_LONGEST_RUN_SECONDS = 120
_PYTORCH_GIVES_NVCC = """
    -D__CUDA_NO_HALF_OPERATORS__ -D__CUDA_NO_HALF_CONVERSIONS__ -D__CUDA_NO_BFLOAT16_CONVERSIONS__
    -D__CUDA_NO_HALF2_OPERATORS__ --expt-relaxed-constexpr"""
# The GPU that setup_probe.py pretends to have.
_ARCHITECTURE = "-arch=sm_86"
_FIRST_TO_GIVE_CXX20 = (2, 12)
_STALE = re.compile(
    r"^[-/]-?std[=:\s](c|gnu)\+\+(03|11|14|0x|1y)$"
    r"|^--?(gencode|generate-code|arch|gpu-architecture|code)[=\s].*_([2-6]\d|7[0-4])\b.*",
    re.MULTILINE,
)


def _extensions(script: Path, toolchain: Toolchain, torch_version: str) -> list[dict[str, Any]]:
    say(f"running {shown(script)} as on Windows, for its flags; --no-build-files does without it")
    home = str(kit.provide(toolchain, kit.Wishes()))
    environment = {**os.environ, "CUDA_HOME": home, "CUDA_PATH": home, "FORCE_CUDA": "1"}
    environment["PATH"] = os.pathsep.join([f"{home}/bin", *os.get_exec_path()])
    with tempfile.NamedTemporaryFile() as result:
        probe = Path(__file__).with_name("setup_probe.py")
        release = toolchain.toolkit.release
        try:
            programs.run(
                [sys.executable, "-B", probe, script, result.name, torch_version, release],
                f"running {shown(script)}",
                folder=script.parent, environment=environment, seconds=_LONGEST_RUN_SECONDS,
            )  # fmt: skip
        except Failure as failure:
            raise Failure(
                f"{failure}\nInstall what the script needs for {sys.executable}, or give the flags "
                "yourself, with --no-build-files, -I, -D and -std."
            ) from failure
        extensions: list[dict[str, Any]] = json.loads(result.read() or b"[]")
        return extensions


def _without_stale_options(words: list[str]) -> list[str]:
    """cuport's BuildExtension drops what PyTorch 2 and CUDA 13 refuse."""
    return [word for word in _STALE.sub("", "\n".join(words)).split("\n") if word]


def _unit_of(source: Path, script: Path, extension: dict[str, Any], standard: str) -> Unit:
    is_cuda = source.suffix in CUDA_SUFFIXES
    given = extension["extra_compile_args"] or []
    given = given.get("nvcc" if is_cuda else "cxx", []) if isinstance(given, dict) else given
    if extension["has_dropin"]:
        given = _without_stale_options(given)
    words = [f"-I{folder}" for folder in extension["include_dirs"]]
    for name, *value in extension["define_macros"]:
        words.append(f"-D{name}" if value in ([], [None]) else f"-D{name}={value[0]}")
    words += [f"-U{name}" for name in extension["undef_macros"]]
    if extension["is_for_torch"]:
        module = extension["name"].rpartition(".")[2]
        words += ["-DTORCH_API_INCLUDE_EXTENSION_H", f"-DTORCH_EXTENSION_NAME={module}"]

    # cuport's BuildExtension translates GCC's options. PyTorch's hands them to cl.exe as they are.
    translated = options.for_cl if extension["has_dropin"] else list
    if is_cuda:
        own, for_host = options.split_host_options(given)
        own = [f"-std={standard}", *_PYTORCH_GIVES_NVCC.split(), *words, *own]
        own += [] if any("arch" in word for word in given) else [_ARCHITECTURE]
        own += ["-DUSE_CUDA"] if extension["has_dropin"] else []
        words = options.joined_for_nvcc(own, [*options.USUAL_ON_WINDOWS, *translated(for_host)])
    else:
        words += [f"/std:{standard}"] if extension["is_for_torch"] else []
        words += ["/DNDEBUG", *options.USUAL_ON_WINDOWS, *translated(given)]
    unit = flags.unit_of(source, script.parent, "nvcc" if is_cuda else "cl", words, True)
    headers_of = {"python", "torch", "cuda"} if extension["is_for_torch"] else {"python"}
    return replace(
        unit,
        headers_of=unit.headers_of | headers_of,
        has_dropin=extension["has_dropin"],
        build_file=script,
    )


def read(script: Path, toolchain: Toolchain) -> Plan:
    version = pytorch.chosen_version(toolchain.choices.torch)
    is_recent = tuple(map(int, version.split("."))) >= _FIRST_TO_GIVE_CXX20
    plan = Plan(script.parent)
    for extension in _extensions(script, toolchain, version):
        for name in extension["sources"]:
            source = Path(os.path.normpath(script.parent / name.replace("\\", "/")))
            if source.is_file() and source.suffix in SOURCE_SUFFIXES:
                unit = _unit_of(source, script, extension, "c++20" if is_recent else "c++17")
                plan.units.append(unit)
            else:
                reason = "is not C, C++ or CUDA" if source.is_file() else "does not exist"
                message = f"{shown(script)} names this file, which {reason}."
                plan.gaps.append(Gap("missing-source", Place(str(source)), message))
    return plan
