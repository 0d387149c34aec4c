"""A file's tree and tokens, and their places as offsets in its bytes."""

from __future__ import annotations

import ast
import codecs
import io
import itertools
import re
import tokenize
from functools import cached_property


class Source:
    def __init__(self, data: bytes) -> None:
        mark = len(codecs.BOM_UTF8) if data.startswith(codecs.BOM_UTF8) else 0
        self.data = data
        self._lines = [*data[mark:].splitlines(keepends=True), b""]
        self._starts = list(itertools.accumulate(map(len, self._lines), initial=mark))
        self._encoding = tokenize.detect_encoding(iter(self._lines).__next__)[0]
        self.tree = ast.parse(data[mark:].decode(self._encoding))

    def _offset(self, number: int, column: int) -> int:
        index = min(number, len(self._lines)) - 1
        if self._encoding != "utf-8":
            # The tree's columns count the bytes of UTF-8, whatever the file's encoding is.
            before = self._lines[index].decode(self._encoding).encode()[:column]
            column = len(before.decode(errors="ignore").encode(self._encoding))
        return min(self._starts[index] + column, len(self.data))

    def span(self, node: ast.expr | ast.stmt) -> tuple[int, int]:
        end = self._offset(node.end_lineno or node.lineno, node.end_col_offset or 0)
        return self._offset(node.lineno, node.col_offset), end

    @cached_property
    def ascii(self) -> str:
        """The text with one character for each byte, so that a column is an offset."""
        return re.sub(rb"\r(?!\n)", b"\n", re.sub(rb"[\x80-\xff]", b"_", self.data)).decode()

    def spans_of(self, kind: str) -> list[tuple[int, int]]:
        """Where each COMMENT or STRING is. An f-string counts as one STRING in every Python."""
        spans, opened = [], []
        for token in tokenize.generate_tokens(io.StringIO(self.ascii[self._starts[0] :]).readline):
            name = tokenize.tok_name[token.type]
            if name.endswith("STRING_START"):
                opened.append(token.start)
            start = opened.pop() if name.endswith("STRING_END") else token.start
            if not opened and name.endswith((kind, f"{kind}_END")):
                begin, end = (self._starts[line - 1] + at for line, at in (start, token.end))
                spans.append((begin, end))
        return spans
