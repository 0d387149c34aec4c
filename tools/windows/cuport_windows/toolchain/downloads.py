"""Fetches wheels through pip, Debian's packages through apt, and conda-forge's through rattler."""

from __future__ import annotations

import importlib.util
import json
import os
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from ..messages import Failure, say
from . import cache, programs

WINDOWS = ("win_amd64",)
# pip takes only the versions of glibc that are named.
LINUX = ("manylinux2014_x86_64", *(f"manylinux_2_{minor}_x86_64" for minor in range(17, 35)))

# conda's own library. It is run as a program, so that this one needs only the standard library.
# Its own downloads leave a thread that can crash Python as it exits.
_RATTLER = "py-rattler>=0.20"
_WITH_RATTLER = """
import hashlib, pathlib, sys, urllib.request
sys.path.insert(0, sys.argv[1])
sys.tracebacklimit = 0
from rattler import Channel
from rattler.package_streaming import extract
channel, name, expected = sys.argv[2:]
package = pathlib.Path(f"{name}.conda")
with urllib.request.urlopen(f"{Channel(channel).base_url}win-64/{package}", timeout=120) as answer:
    package.write_bytes(answer.read())
found = hashlib.sha256(package.read_bytes()).hexdigest()
if found != expected:
    sys.exit(f"its SHA-256 is {found}, and not {expected}")
extract(package, pathlib.Path(name))
"""
# Its solver leaves such a thread too, so this program skips Python's ending.
_SOLVE = """
import asyncio, json, os, sys
sys.path.insert(0, sys.argv[1])
sys.tracebacklimit = 0
from rattler import Gateway, solve
channel, spec, folder = sys.argv[2:]
gateway = Gateway(cache_dir=folder)
records = asyncio.run(solve([channel], [spec], gateway=gateway, platforms=["win-64", "noarch"]))
chosen = [each for each in records if each.subdir == "win-64"]
hashes = {each.file_name.removesuffix(".conda"): each.sha256.hex() for each in chosen}
print(json.dumps(hashes), flush=True)
os._exit(0)
"""


def _megabytes(files: Sequence[Path]) -> str:
    return f"{sum(file.stat().st_size for file in files) / 1e6:.0f} MB"


def _pip(words: Sequence[str | Path], requirements: Sequence[str]) -> None:
    if importlib.util.find_spec("pip") is None:
        raise Failure(
            f"{sys.executable} has no pip, which downloads NVIDIA's compiler. Run:\n"
            "  sudo apt-get install python3-pip\n"
            f"or, in a virtual environment: {sys.executable} -m ensurepip"
        )
    programs.run(
        [sys.executable, "-m", "pip", *words, "--quiet", "--no-deps", "--no-input",
         "--no-cache-dir", "--only-binary=:all:", "--", *requirements],
        f"downloading {' '.join(requirements)} with pip",
    )  # fmt: skip


@contextmanager
def wheels(
    requirements: Sequence[str], beside: Path, platform: Sequence[str] = WINDOWS
) -> Iterator[list[zipfile.ZipFile]]:
    """The wheels are kept in `beside` for as long as they are open."""
    with tempfile.TemporaryDirectory(dir=beside) as folder:
        platforms = (f"--platform={each}" for each in platform)
        _pip(["download", *platforms, "--python-version=3.11", "--dest", folder], requirements)
        files = sorted(Path(folder).glob("*.whl"))
        if _megabytes(files) != "0 MB":
            say(f"downloaded {_megabytes(files)}")
        opened = [zipfile.ZipFile(file) for file in files]
        try:
            yield opened
        finally:
            for wheel in opened:
                wheel.close()


def unpack(wheel: zipfile.ZipFile, inside: str, destination: Path) -> None:
    """Copies what the wheel has in the folder `inside`."""
    for member in wheel.infolist():
        if member.filename.startswith(inside) and not member.is_dir():
            member.filename = member.filename[len(inside) :]
            wheel.extract(member, destination)


def _debian_package(name: str, size: str) -> Path:
    """The package's file, which is not installed. CUPORT_DEBS may name a folder that has it."""
    chosen = os.environ.get("CUPORT_DEBS")
    by_hand = f"put Debian 12's {name}_*.deb in a folder, and set CUPORT_DEBS to that folder"
    if not shutil.which("dpkg-deb"):
        raise Failure(f"unpacking Debian's {name} needs dpkg-deb; install the package `dpkg`")

    def make(folder: Path) -> None:
        say(f"downloading the Debian package {name} with apt-get ({size})")
        try:
            programs.run(["apt-get", "download", name], f"downloading {name}", folder=folder)
        except Failure as failure:
            raise Failure(
                f"{failure}\nRun `sudo apt-get update` and try again. "
                f"If your system does not have this package, {by_hand}."
            ) from failure

    packages = sorted(Path(chosen or cache.provide(name, make)).glob(f"{name}_*.deb"))
    if not packages:
        raise Failure(f"CUPORT_DEBS is {chosen}, which lacks {name}: {by_hand}")
    return packages[-1]


@contextmanager
def unpacked_debian_package(name: str, size: str, beside: Path) -> Iterator[Path]:
    """The package's files, which are kept in `beside` until the block ends."""
    package = _debian_package(name, size)
    with tempfile.TemporaryDirectory(dir=beside) as folder:
        programs.run(["dpkg-deb", "--extract", package, folder], f"unpacking {package}")
        yield Path(folder)


def tool(requirement: str) -> Path:
    """A folder from which this Python can import a wheel that has no dependencies."""

    def make(folder: Path) -> None:
        _pip(["download", "--dest", folder], [requirement])
        for wheel in list(folder.glob("*.whl")):
            shutil.unpack_archive(wheel, folder, "zip")
            wheel.unlink()

    return cache.provide(f"tool-{cache.digest(requirement, sys.implementation.cache_tag)}", make)


def _channel() -> str:
    return os.environ.get("CUPORT_CONDA_CHANNEL") or "conda-forge"


def conda_solution(spec: str, beside: Path) -> dict[str, str]:
    """The SHA-256 of each package for Windows that `spec` needs, by the package's full name."""
    with tempfile.TemporaryDirectory(dir=beside) as folder:
        rattler = str(tool(_RATTLER))
        command = [sys.executable, "-I", "-c", _SOLVE, rattler, _channel(), spec, folder]
        return dict(json.loads(programs.run(command, f"looking for {spec} in {_channel()}")))


def conda_packages(hashes: Mapping[str, str], destination: Path) -> None:
    """Unpacks each of these packages for Windows into a folder of its name."""
    say(f"downloading {', '.join(hashes)} from conda-forge, with py-rattler (30 MB)")
    rattler = str(tool(_RATTLER))
    for name, sha256 in hashes.items():
        command = [sys.executable, "-I", "-c", _WITH_RATTLER, rattler, _channel(), name, sha256]
        programs.run(command, f"downloading {name} from {_channel()}", folder=destination)
