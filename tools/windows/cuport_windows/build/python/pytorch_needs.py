"""What an extension of PyTorch gets from cuport, and what it can get only from the user."""

from __future__ import annotations

import tempfile
from collections.abc import Collection
from pathlib import Path

from ...link.pe import EMPTY_OBJECT
from ...messages import Failure
from ...toolchain import cache, headers, programs, pytorch, pytorch_cuda
from ..system import Run
from . import shims

# Every use of at::Tensor includes this header, and the stable ABI does not.
_OF_THE_CXX_API = "c10/core/TensorImpl.h"

CANNOT_TEST_CUDA = (
    "CUDA tensors cannot be tested, since only PyTorch's CPU build loads under Wine: "
    "torch.cuda.is_available() is False in the tests."
)


def _refusing_header() -> Path:
    """It stops a build at its first compile, where the link would fail after the last."""

    def make(folder: Path) -> None:
        (folder / _OF_THE_CXX_API).parent.mkdir(parents=True)
        (folder / _OF_THE_CXX_API).write_text(text)

    text = f'#error "{shims.LACKS_HEADERS}"\n'
    return cache.provide(f"torch-refusal-{cache.digest(text, _OF_THE_CXX_API)}", make)


class Needs:
    def __init__(self, run: Run, torch: pytorch.PyTorch, python: str) -> None:
        self._run, self.torch, self._python = run, torch, python
        request = run.request
        self.library_folders = [torch.derived]
        self.last_includes = [headers.OWN / "torch"]
        self.lacking = [] if run.toolchain.headers.has_microsofts_cxx else [shims.LACKS_HEADERS]
        self.first_includes = (
            [_refusing_header()] if self.lacking and not request.only_verifies else []
        )
        self.dlls_of_cuda_wheel: list[str] = []
        if request.torch_cuda:
            release = run.toolchain.toolkit.release
            parts = pytorch_cuda.provide(request.torch_cuda, torch.version, python, release)
            self.library_folders.insert(0, parts.library_folder)
            self.last_includes.insert(0, parts.include_folder)
            self.dlls_of_cuda_wheel = parts.dlls
        else:
            self.lacking.append(shims.LACKS_CUDA_WHEEL)
        # A second OpenMP runtime would abort beside PyTorch's, so code for OpenMP calls that one.
        # CMake's package names the libraries for CUDA only in a CUDA build of PyTorch.
        names = [pytorch.OPENMP, *(() if request.no_cuda else pytorch.CUDA_LIBRARIES)]
        self.libraries = [f"{name}.lib" for name in names]

    def names_in_cuda_dlls(self) -> dict[str, list[str]]:
        folder = self.library_folders[0]
        return {
            f"{name}.dll": pytorch.names_in([folder / f"{name}.lib"])
            for name in pytorch.CUDA_LIBRARIES
        }

    def aborting_cuda_dlls(self) -> list[Path]:
        """With these, an extension that has CUDA code loads beside the CPU build, and its code for
        the CPU can be tested. Each of their functions is abort()."""

        def make(folder: Path) -> None:
            for dll, names in self.names_in_cuda_dlls().items():
                lines = ["EXPORTS", *(f'"{name}" = ucrtbase.abort' for name in names)]
                with tempfile.TemporaryDirectory(dir=folder) as scratch:
                    Path(scratch, "dll.def").write_text("\n".join(lines))
                    # With no input, lld-link would write only an import library.
                    Path(scratch, "empty.obj").write_bytes(EMPTY_OBJECT)
                    command = [
                        programs.find().llvm("lld-link"), "-dll", "-noentry", "-machine:x64",
                        "-noimplib", "-def:dll.def", "empty.obj", f"-out:{folder / dll}",
                    ]  # fmt: skip
                    programs.run(command, f"making a stand-in for {dll}", folder=Path(scratch))

        name = f"torch-cuda-aborting-{cache.digest(str(self.library_folders[0]))}"
        return sorted(cache.provide(name, make).glob("*.dll"))

    def refusal(self, met: Collection[str], has_cuda: bool) -> Failure:
        """`met` has the lacks that the build ran into."""
        lines = []
        if shims.LACKS_HEADERS in met:
            lines += [
                f"{shims.LACKS_HEADERS} and libraries, which cuport may not download.",
                "xwin fetches them, once you accept Microsoft's licence:",
                "  cargo install xwin --locked",
                "  xwin splat --output ~/xwin",
                "Then give --headers ~/xwin. An extension on PyTorch's stable ABI needs none.",
            ]
        if shims.LACKS_CUDA_WHEEL in (self.lacking if has_cuda else met):
            label = f"cu{self._run.toolchain.toolkit.release.split('.')[0]}0"
            lines += [
                "CUDA code on PyTorch's C++ API needs the import libraries of its CUDA wheel:",
                f"  pip download torch=={self.torch.version} --no-deps --platform win_amd64 "
                f"--python-version {self._python} --dest ~/torch-cuda "
                f"--index-url https://download.pytorch.org/whl/{label}",
                f"Then give {pytorch_cuda.OPTION} ~/torch-cuda, or give it that index's address.",
                "--no-cuda builds the project as on a machine without CUDA.",
            ]
        return Failure("\n".join([*lines, "`cuport verify` compiles the project without these."]))
