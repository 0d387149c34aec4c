"""PyTorch's `load` and `load_inline`, with what BuildExtension adds."""

from __future__ import annotations

import inspect
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from setuptools import Extension
from torch.utils import cpp_extension

from ._adapt import Adapter
from ._stale import usable_architecture_list


def load(*arguments: Any, **keywords: Any) -> Any:
    """torch.utils.cpp_extension.load, with the drop-in and with GCC's options on MSVC."""
    return _build_with(cpp_extension.load, arguments, keywords)


def load_inline(*arguments: Any, **keywords: Any) -> Any:
    """torch.utils.cpp_extension.load_inline, with the drop-in and with GCC's options on MSVC."""
    return _build_with(cpp_extension.load_inline, arguments, keywords)


def _listed(given: Any) -> list[str]:
    values = [given] if isinstance(given, (str, os.PathLike)) else given or []
    return [os.fspath(each) for each in values]


def _build_with(
    build: Callable[..., Any], arguments: tuple[Any, ...], keywords: dict[str, Any]
) -> Any:
    given = dict(inspect.signature(build).bind(*arguments, **keywords).arguments)
    sources = _listed(given.get("sources"))
    has_cuda = given.get("with_cuda")
    if has_cuda is None:
        has_cuda = given.get("cuda_sources") or any(s.endswith((".cu", ".cuh")) for s in sources)
    home = cpp_extension.CUDA_HOME
    extension: Any = Extension(
        given["name"],
        sources,
        include_dirs=_listed(given.get("extra_include_paths")),
        libraries=["c10", "cudart"] if has_cuda else ["c10"],
        library_dirs=[os.path.join(home, "lib", "x64")] if home else [],
        extra_link_args=_listed(given.get("extra_ldflags")),
    )
    extension.extra_compile_args = {
        "cxx": _listed(given.get("extra_cflags")),
        "nvcc": _listed(given.get("extra_cuda_cflags")),
    }
    pytorchs_own = list(extension.libraries)
    folder = given.get("build_directory") or cpp_extension.get_default_build_root()
    adapter = Adapter(cpp_extension.IS_WINDOWS, shutil.which("lib") or "lib", Path(folder))
    inline = _listed(given.get("cpp_sources")) + _listed(given.get("cuda_sources"))
    adapter.adapt(extension, "\n".join(inline))

    added = [f"{each}.lib" for each in extension.libraries if each not in pytorchs_own]
    if "sources" in given:
        given["sources"] = sources
    given.update(
        extra_cflags=extension.extra_compile_args["cxx"],
        extra_cuda_cflags=extension.extra_compile_args["nvcc"],
        extra_ldflags=extension.extra_link_args + added,
        extra_include_paths=extension.include_dirs,
    )
    with usable_architecture_list():
        return build(**given)
