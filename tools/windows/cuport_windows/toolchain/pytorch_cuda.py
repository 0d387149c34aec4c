"""The import libraries and headers that only PyTorch's CUDA wheel has, which the user names."""

from __future__ import annotations

import json
import re
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

from ..messages import Failure, say
from . import cache, headers, python_packages
from .pytorch import CUDA_LIBRARIES

OPTION = "--torch-cuda"


@dataclass(frozen=True)
class CudaParts:
    folder: Path

    @property
    def include_folder(self) -> Path:
        return self.folder / "include"

    @property
    def library_folder(self) -> Path:
        return self.folder / "lib"

    @property
    def dlls(self) -> list[str]:
        """The names of the wheel's DLLs, among which are NVIDIA's libraries."""
        return (self.folder / "dlls.txt").read_text().split()


def _versions_in(wheel: zipfile.ZipFile) -> tuple[str, str]:
    """PyTorch's without its label, and CUDA's, which is empty in a build for the CPU."""
    text = wheel.read("torch/version.py").decode(errors="replace")
    own = re.search(r"^__version__\b.*?['\"]([\d.]*\d)", text, re.MULTILINE)
    cuda = re.search(r"^cuda\b.*?['\"]([\d.]+)", text, re.MULTILINE)
    return own[1] if own else "", cuda[1] if cuda else ""


def _extract(file: Path, folder: Path) -> None:
    generated = (each for each in (headers.OWN / "torch").rglob("*") if each.is_file())
    wanted = {f"include/{each.relative_to(headers.OWN / 'torch')}" for each in generated}
    libraries = {f"lib/{name}.lib" for name in CUDA_LIBRARIES}
    try:
        with zipfile.ZipFile(file) as wheel:
            versions = _versions_in(wheel)
            present = {name.removeprefix("torch/") for name in wheel.namelist()}
            if not versions[1] or not present >= libraries:
                raise Failure(f"{OPTION}: {file.name} is not a CUDA build of PyTorch for Windows")
            for name in present & (wanted | libraries):
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(wheel.read(f"torch/{name}"))
    except (zipfile.BadZipFile, KeyError) as error:
        raise Failure(f"{OPTION}: {file} is not a whole wheel of PyTorch") from error
    dlls = (Path(name).name.lower() for name in present if re.fullmatch(r"lib/.*\.dll", name))
    (folder / "dlls.txt").write_text("\n".join(dlls))
    (folder / "versions.json").write_text(json.dumps(versions))


def _of_file(file: Path) -> Path:
    identity = (str(file.resolve()), str(file.stat().st_size), str(file.stat().st_mtime_ns))
    return cache.provide(f"torch-cuda-{cache.digest(*identity)}", lambda to: _extract(file, to))


def _of_index(index: str, version: str, python: str) -> Path:
    def make(folder: Path) -> None:
        say(f"downloading the CUDA build of torch=={version} with pip, for two files (~2 GB)")
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            file = python_packages.download_from(index, python, f"torch=={version}", Path(scratch))
            _extract(file, folder)

    return cache.provide(f"torch-cuda-{cache.digest(index, version)}", make)


def _wheel_at(path: Path, version: str, cuda_release: str) -> Path:
    """Of a folder's wheels, the one that fits, or else one whose misfit can be reported."""
    label = f"+cu{cuda_release.split('.')[0]}"
    found = [path] if path.is_file() else sorted(path.glob("torch-*win_amd64.whl"))
    if not found:
        raise Failure(f"{OPTION}: {path} is not PyTorch's wheel for Windows, or a folder with one")
    return max(found, key=lambda each: (f"-{version}+" in each.name, label in each.name))


def _versions(folder: Path) -> list[str]:
    return list(json.loads((folder / "versions.json").read_bytes()))


def version_of(source: str) -> str:
    """Empty unless the source is one wheel."""
    return _versions(_of_file(Path(source)))[0] if Path(source).is_file() else ""


def provide(source: str, version: str, python: str, cuda_release: str) -> CudaParts:
    """`source` is a wheel, a folder of wheels or an index's address."""
    if "://" in source:
        folder = _of_index(source, version, python)
    else:
        folder = _of_file(_wheel_at(Path(source), version, cuda_release))
    own, cuda = _versions(folder)
    if own != version:
        raise Failure(
            f"{OPTION} names PyTorch {own}, and the build is for {version}. Give --torch={own}, or "
            "name that version's wheel."
        )
    if cuda.split(".")[0] != cuda_release.split(".")[0]:
        raise Failure(
            f"{OPTION} names a PyTorch for CUDA {cuda}, and the compiler is CUDA {cuda_release}'s. "
            f"Name a build with the same major version, such as cu{cuda_release.replace('.', '')}."
        )
    return CudaParts(folder)
