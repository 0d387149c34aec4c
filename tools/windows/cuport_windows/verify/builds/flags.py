"""Makes a unit of the command line that a build gives its compiler, for Linux or for Windows."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ...build import options
from ..plan import Unit

# Options, each with the word after it, that name outputs or the host's compiler.
_DROPPED_WITH_A_VALUE = re.compile(
    r"-o|-M[FTQ]|-ccbin|--compiler-bindir|--output-file|--dependency-output|-odir|--keep-dir|-t"
    r"|--threads|-Xclang|-target|-Xlinker|-x"
)
_DROPPED = re.compile(
    r"[-/](c|Fo.*|Fd.*|FS|Fp.*|Y[cu].*|showIncludes|WX)|--|-MM?D|-MP|--compile|--use-local-env"
    r"|--generate-dependencies-with-compile|(-ccbin|--compiler-bindir|--threads|-t)=.*"
)


def _without_outputs(words: Iterable[str], takes_md: bool) -> Iterator[str]:
    """`takes_md` is for cl.exe, to which -MD names the C runtime and not a list of headers."""
    remaining = iter(words)
    for word in remaining:
        if takes_md and word in ("-MD", "-MT"):
            yield word
        elif _DROPPED_WITH_A_VALUE.fullmatch(word):
            next(remaining, None)
        elif not _DROPPED.fullmatch(word):
            yield word


def unit_of(
    source: Path, folder: Path, compiler: str, words: Sequence[str], is_for_windows: bool
) -> Unit:
    """`compiler` is "nvcc", "cl" or "gcc". `words` has neither it nor the source."""
    kept: list[str] = []
    owners: set[str] = set()
    last_folders = []
    remaining = _without_outputs(options.with_options_files_read(words, folder), compiler == "cl")
    for word in remaining:
        named = options.FOLDER_OPTION.fullmatch(word)
        if not named:
            kept.append(word)
            continue
        include = (folder / (named[2] or next(remaining, ""))).resolve()
        owner = options.owner_of(include)
        owners.add(owner)
        last_folders += [include] if owner == "cuda" else []
        kept += [] if owner else [f"-I{include}"]

    if compiler == "nvcc":
        kept = _for_nvcc(kept, is_for_windows)
    elif compiler == "gcc":
        kept = [*options.gccs_defaults(source.suffix == ".c"), *options.for_cl(kept)]
    headers_of = frozenset(owners & {"cuda", "torch", "python"})
    return Unit(source, folder, compiler == "nvcc", tuple(kept), headers_of, tuple(last_folders))


def _for_nvcc(words: list[str], is_for_windows: bool) -> list[str]:
    own, for_host = options.split_host_options(words)
    for_host = list(_without_outputs(for_host, takes_md=is_for_windows))
    return (options.joined_for_nvcc if is_for_windows else options.for_nvcc)(own, for_host)
