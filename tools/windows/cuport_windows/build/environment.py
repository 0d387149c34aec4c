"""The environment of a build: it finds the kit's compilers, and nothing that describes Linux's."""

from __future__ import annotations

import os
import re
from pathlib import Path

from .tools import launchers, settings, windows
from .workspace import Workspace

_DESCRIBES_LINUX = re.compile(
    r"CC|CXX|CPP|AR|AS|LD|NM|RANLIB|STRIP|RC|NVCC|(C|CXX|CPP|LD|AR|CUDA|MAKE|GNUMAKE|M)FLAGS|LDLIBS"
    r"|CUDA(HOST)?CXX|NVCC_CCBIN|(C|LIBRARY_|C_INCLUDE_|CPLUS_INCLUDE_)PATH|MAKELEVEL|MAKEFILES"
    r"|CMAKE_.*|PKG_CONFIG_.*|GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR)|OLDPWD|DESTDIR|OS"
)
_NAMES_THE_TOOLKIT = """
    CUDA_PATH CUDA_HOME CUDA_ROOT CUDA_DIR CUDA_TOOLKIT_ROOT CUDA_TOOLKIT_ROOT_DIR
    CUDA_INSTALL_PATH"""


def for_build(workspace: Workspace, kit: Path) -> dict[str, str]:
    kept = {
        name: value for name, value in os.environ.items() if not _DESCRIBES_LINUX.fullmatch(name)
    }
    kept.pop("CUDAToolkit_ROOT", None)
    known = settings.read(kit)
    descriptions = [
        f"{prefix}/{folder}/pkgconfig"
        for prefix in (*known.prefixes, known.borrowed)
        for folder in ("lib", "share")
    ]
    dlls = [str(workspace.work / windows.DLLS), *(f"{prefix}/bin" for prefix in known.prefixes)]
    return {
        **kept,
        **dict.fromkeys(_NAMES_THE_TOOLKIT.split(), str(kit)),
        "PATH": os.pathsep.join([str(kit / "bin"), *os.get_exec_path()]),
        "PKG_CONFIG_LIBDIR": os.pathsep.join(descriptions),
        # The cache may itself be inside a repository.
        "GIT_CEILING_DIRECTORIES": str(workspace.work),
        "CUPORT_DLL_PATH": os.pathsep.join([*dlls, os.environ.get("CUPORT_DLL_PATH", "")]),
        "TMPDIR": str(workspace.temporary),
        # ccache cannot tell that the compiler behind one of the kit's scripts has changed.
        "CCACHE_DISABLE": "1",
        "CUPORT_KIT": str(kit),
        "CUPORT_BUILD_PATH": os.pathsep.join(os.get_exec_path()),
        windows.WORK: str(workspace.work),
        launchers.RUNNER: str(kit / "bin/cuport-run"),
    }
