"""The GPUs that nvcc.exe compiles for."""

from __future__ import annotations

import re
import shutil
import subprocess

from ...messages import Failure
from .. import options

_LINK_TIME_CODE = re.compile(r"\blto_\d")


def of_this_machine() -> list[str]:
    """Such as ["90"], and empty without a GPU. nvcc.exe cannot ask Linux's driver."""
    if not shutil.which("nvidia-smi"):
        return []
    query = ["nvidia-smi", "--query-gpu=compute_cap", "--format=csv,noheader"]
    answer = subprocess.run(query, capture_output=True, text=True, check=False).stdout
    return sorted({major + minor for major, minor in re.findall(r"^(\d+)\.(\d)$", answer, re.M)})


def chosen(words: list[str], wanted: str) -> list[str]:
    """`wanted`, if it is not empty, takes the place of all that the build names."""
    rest, named = options.taken_out(words, options.ARCHITECTURE)
    if not wanted and "native" not in named:
        return words
    numbers = of_this_machine() if wanted in ("", "native") else [wanted.removeprefix("sm_")]
    if not numbers:
        raise Failure(
            "the build asks for this machine's GPU architecture (`native`), and nvidia-smi shows "
            "no GPU. Name one, as in --arch=sm_86."
        )
    if len(numbers) == 1 and not any(map(_LINK_TIME_CODE.search, named)):
        return [*rest, f"-arch=sm_{numbers[0]}"]
    code = "lto" if any(map(_LINK_TIME_CODE.search, named)) else "sm"
    return [*rest, *(f"-gencode=arch=compute_{each},code={code}_{each}" for each in numbers)]
