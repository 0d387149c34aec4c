"""Command lines, response files and paths as Windows programs write them."""

from __future__ import annotations

import codecs
import os
import re
from collections.abc import Iterable

from ..messages import Failure

LINK = ("/link", "-link")
VARIABLES = {
    "cl": ("CL", "_CL_"),
    "link": ("LINK", "_LINK_"),
    "nvcc": ("NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"),
}
"""The variables whose words a program puts before and after those of its command line."""

_DEEPEST_RESPONSE_FILE = 8
_PIECE = re.compile(r'(\\*)"|(\s+)|(\\+|[^\s"\\]+)')


def split(line: str) -> list[str]:
    """Microsoft's rules: only a backslash before a quotation mark escapes anything."""
    words: list[str] = []
    word: str | None = None
    is_quoted = False
    for piece in _PIECE.finditer(line):
        backslashes, spaces, plain = piece.groups()
        if spaces is not None and not is_quoted:
            words += [] if word is None else [word]
            word = None
        elif backslashes is not None:
            pairs, is_escaped = divmod(len(backslashes), 2)
            word = (word or "") + "\\" * pairs + '"' * is_escaped
            is_quoted ^= not is_escaped
        else:
            word = (word or "") + (spaces or plain)
    return words + ([] if word is None else [word])


def linux_path(path: str) -> str:
    """Wine's drive Z: is the root folder."""
    return re.sub(r"^[Zz]:(?=/)", "", path.replace("\\", "/"))


def split_at_link(words: list[str]) -> tuple[list[str], list[str]]:
    """cl.exe's own words, and those from /link on."""
    end = next((at for at, word in enumerate(words) if word in LINK), len(words))
    return words[:end], words[end:]


def with_response_files_read(words: Iterable[str], folder: str, depth: int = 0) -> list[str]:
    """A /link in a file reaches only to that file's end, so those words are moved to the end."""
    expanded: list[str] = []
    for_linker: list[str] = []
    for word in words:
        if not word.startswith("@"):
            expanded.append(word)
            continue
        path = os.path.join(folder, linux_path(word[1:]))
        if depth == _DEEPEST_RESPONSE_FILE:
            raise Failure(f"{path}: response files name each other more than {depth} deep")
        try:
            with open(path, "rb") as file:
                content = file.read()
        except OSError as error:
            raise Failure(f"cannot read the response file {path}: {error.strerror}") from error
        # cl.exe takes these two encodings.
        encoding = "utf-16" if content.startswith(codecs.BOM_UTF16_LE) else "utf-8-sig"
        inside = split(content.decode(encoding, "surrogateescape"))
        own, from_link = split_at_link(with_response_files_read(inside, folder, depth + 1))
        expanded += own
        for_linker += from_link
    return expanded + for_linker
