"""The programs that a kit has."""

from __future__ import annotations

COMMAND = "build-tool"
"""A kit's scripts call `cuport windows build-tool KIT NAME ARGUMENT...`."""

MICROSOFTS = tuple(name + end for name in ("cl", "link", "lib", "rc") for end in ("", ".exe"))
NVIDIAS = ("nvcc", "nvcc.exe")

_FOR_C = ("gcc", "clang")
_FOR_CXX = ("g++", "clang++")
_BINUTILS = ("ar", "ranlib", "nm", "strip", "ld")
_VERSIONS = ("", *(f"-{version}" for version in range(5, 25)))

GNUS = {
    "cc": "gcc",
    "c++": "g++",
    **{name + version: "gcc" for name in _FOR_C for version in _VERSIONS},
    **{name + version: "g++" for name in _FOR_CXX for version in _VERSIONS},
    **{start + name: name for name in _BINUTILS for start in ("", "gcc-", "x86_64-linux-gnu-")},
    **{f"x86_64-linux-gnu-{name}": name for name in ("gcc", "g++")},
}
"""What each name stands for."""
