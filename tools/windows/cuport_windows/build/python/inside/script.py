"""Imports a script that calls PyTorch's load(), which compiles and links but loads nothing."""

from __future__ import annotations

import importlib
import runpy
import sys
import traceback
from pathlib import Path
from typing import Any
from unittest import mock

from .job import FACTS, JOB, note


def _watch_load(cpp_extension: Any) -> None:
    build = cpp_extension._jit_compile

    def watched(*arguments: Any, **keywords: Any) -> Any:
        note(step="build", loads=FACTS.get("loads", 0) + 1)
        try:
            build(*arguments, **keywords)
        except RuntimeError:
            traceback.print_exc()
            note(has_failed=True)
        return mock.MagicMock()

    # A module that was linked without Microsoft's headers, or for CUDA, cannot be loaded.
    cpp_extension._import_module_from_library = lambda *_, **__: None
    cpp_extension._jit_compile = watched


def run() -> int:
    script = Path(JOB["script"]).absolute()
    top = next(each for each in script.parents if not (each / "__init__.py").is_file())
    sys.path[:0] = [str(top), *([] if top == script.parent else [str(script.parent)])]
    sys.argv = [str(script)]
    _watch_load(importlib.import_module("torch.utils.cpp_extension"))
    runpy.run_path(str(script), run_name=".".join(script.with_suffix("").relative_to(top).parts))
    return 0
