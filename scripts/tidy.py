"""Runs clang-tidy on sources of a CMake build, turning nvcc's command lines into clang's.

Usage: tidy.py BUILD_FOLDER FILE...

Headers are checked through the sources that include them. Files that nothing compiles as they
stand (test inputs that must fail, stand-in headers) are left to the formatter.
"""

from __future__ import annotations

import json
import os
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TOOLCHAIN = Path(__file__).resolve().parents[1] / "tools/windows"
JOINED_FLAGS = ("-D", "-U", "-I", "-std=", "-mavx", "-mfma", "-mf16c", "-fopenmp")
FLAGS_WITH_A_PATH = {"-isystem": "-isystem", "-include": "-include", "--pre-include": "-include"}


def expand(words: list[str], folder: Path) -> list[str]:
    """Reads nvcc's option files, and splits `-isystem=PATH` in two."""
    expanded: list[str] = []
    for previous, word in zip(["", *words], words):
        flag, equals, path = word.partition("=")
        if previous == "--options-file":
            expanded += expand(shlex.split((folder / word).read_text()), folder)
        elif equals and flag in FLAGS_WITH_A_PATH:
            expanded += [flag, path]
        else:
            expanded.append(word)
    return expanded


def cuda_flags(nvcc: str) -> list[str]:
    """Parses the host side, which still sees the body of every kernel."""
    root = Path(shutil.which(nvcc) or nvcc).resolve().parent.parent
    if not (root / "include/cuda.h").exists():
        root = Path(os.environ.get("CUDA_PATH", "/usr/local/cuda"))
    return [
        "-xcuda",
        "--cuda-host-only",
        "--cuda-gpu-arch=sm_90",
        f"--cuda-path={root}",
        "-nocudalib",
        "-isystem",
        str(root / "include/cccl"),
    ]


def clang_flags(entry: dict[str, str]) -> list[str]:
    words = expand(shlex.split(entry["command"]), Path(entry["directory"]))
    nvcc = next((word for word in words if Path(word).name == "nvcc"), None)
    flags = cuda_flags(nvcc) if nvcc else ["-xc" if entry["file"].endswith(".c") else "-xc++"]
    for previous, word in zip(words, words[1:]):
        if Path(word).name.startswith("cmake_pch."):
            continue  # Without it, a source that forgets an #include is found.
        if word.startswith("-DFMT_HEADER_ONLY"):
            continue  # Reading fmt's definitions would take longer than most sources.
        if previous in FLAGS_WITH_A_PATH:
            flags += [FLAGS_WITH_A_PATH[previous], word]
        elif word.startswith(JOINED_FLAGS):
            flags.append(word)
    return flags


def toolchain_entries(files: set[Path]) -> dict[str, dict[str, str]]:
    """Those for the C++ of the Windows toolchain, which it compiles by itself on first use."""
    sources = [each for each in files if each.is_relative_to(TOOLCHAIN) and each.suffix == ".cpp"]
    if not sources:
        return {}
    sys.path.insert(0, str(TOOLCHAIN))
    from cuport_windows.runtime import own_code
    from cuport_windows.toolchain import headers

    cxx_library = [f"-isystem{each}" for each in headers.provide([]).stand_ins]
    without_clang = ["-U__clang__", "-U__GCC_CONSTRUCTIVE_SIZE", "-U__GCC_DESTRUCTIVE_SIZE"]
    flags_in = {
        "any_case": ["-std=c++17"],
        "bridge/linux": ["-std=c++17"],
        "bridge/windows": ["-std=c++17", "--target=x86_64-pc-windows-msvc", "-ffreestanding"],
        "runtime/cxx": [*cxx_library, *own_code.flags(), "-std=c++20", *without_clang],
    }

    def entry(source: Path) -> dict[str, str]:
        flags = flags_in.get(source.parent.relative_to(TOOLCHAIN).as_posix(), own_code.flags())
        return {"file": str(source), "directory": str(TOOLCHAIN), "flags": shlex.join(flags)}

    return {str(source): entry(source) for source in sources}


def tidy(entry: dict[str, str]) -> bool:
    flags = shlex.split(entry["flags"]) if "flags" in entry else clang_flags(entry)
    command = ["clang-tidy-22", "--quiet", entry["file"], "--", "-w", *flags]
    result = subprocess.run(command, capture_output=True, text=True, cwd=entry["directory"])
    if result.returncode != 0:
        print(result.stdout, result.stderr, flush=True)
    return result.returncode == 0


def main() -> int:
    build, *names = sys.argv[1:]
    wanted = {Path(name).resolve() for name in names}
    database = json.loads((Path(build) / "compile_commands.json").read_text())
    entries = {e["file"]: e for e in database if Path(e["file"]).resolve() in wanted}
    entries.update(toolchain_entries(wanted))
    with ThreadPoolExecutor(int(os.environ.get("JOBS") or os.cpu_count() or 1)) as pool:
        clean = list(pool.map(tidy, entries.values()))
    print(f"clang-tidy: {sum(clean)} of {len(clean)} sources are clean")
    return 0 if all(clean) else 1


if __name__ == "__main__":
    sys.exit(main())
