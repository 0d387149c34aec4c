"""The GPUs that nvcc.exe compiles for."""

from __future__ import annotations

import re

from ...messages import Failure
from ...toolchain import cuda
from .. import options

USUAL_GPU = "86"
"""What `verify` compiles for where nothing names a GPU."""
_LINK_TIME_CODE = re.compile(r"\blto_\d")
# With the suffix, as in sm_90a, the code may have instructions that no other GPU has.
_NUMBER = re.compile(r"(?:sm|compute|lto)_(\d+[af]?)")


def from_on(words: list[str], oldest: int) -> list[str]:
    """The words without the older architectures."""
    rest, named = options.taken_out(words, options.ARCHITECTURE)
    given = set(_NUMBER.findall(" ".join(named)))
    kept = sorted(each for each in given if int(each.rstrip("af")) >= oldest)
    if len(kept) == len(given):
        return words
    return rest + options.for_architectures(kept)


def chosen(words: list[str], wanted: str, only_verifies: bool) -> list[str]:
    """`wanted`, if it is not empty, takes the place of those that the build names.

    Code that is only for architectures with a suffix can serve no other, and keeps them.
    `verify` takes `native` for USUAL_GPU on a machine that has none.
    """
    rest, named = options.taken_out(words, options.ARCHITECTURE)
    given = set(_NUMBER.findall(" ".join(named)))
    specific = {each[:-1]: each for each in sorted(given, reverse=True) if not each.isdigit()}
    is_only_for_those = given and not any(map(str.isdigit, given))
    if "native" not in named and (not wanted or is_only_for_those):
        return words
    numbers = (
        cuda.architectures_of_this_machine()
        if wanted in ("", "native")
        else [wanted.removeprefix("sm_")]
    )
    numbers = numbers or [USUAL_GPU] * only_verifies
    if not numbers:
        raise Failure(
            "the build asks for this machine's GPU architecture (`native`), and nvidia-smi shows "
            "no GPU. Name one, as in --arch=sm_86."
        )
    numbers = [specific.get(each, each) for each in numbers]
    code = "lto" if any(map(_LINK_TIME_CODE.search, named)) else "sm"
    # This short form adds PTX, for later GPUs.
    if code == "sm" and len(numbers) == 1 and numbers[0].isdigit():
        return [*rest, f"-arch=sm_{numbers[0]}"]
    return rest + options.for_architectures(numbers, code)
