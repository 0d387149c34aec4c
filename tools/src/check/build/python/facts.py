"""The facts of one file, as script.hpp describes them. A field that is false is left out."""

from __future__ import annotations

import ast
import sys
from collections import defaultdict
from collections.abc import Iterator

from flow import Flow
from inline import argument, inline_sources
from reach import LINUX, WINDOWS, Reach
from scopes import FUNCTIONS, Scopes, Variable, last_name, string_in
from source import Source
from uses import roots_by_use

Fact = dict[str, object]
_ONLY_SHOW = {"print", "warn", "warning", "info", "debug", "error"}
# The functions whose argument names files, with its keyword and its position.
_TAKE_FILES = {"open": ("file", 0), "CUDAExtension": ("sources", 1), "load": ("sources", 1)}
# A variable that names each of many files in turn would otherwise take quadratic time.
_MOST_PARTS_OF_A_PATH = 50


def _text(string: ast.expr) -> str:
    parts = string.values if isinstance(string, ast.JoinedStr) else [string]
    return "".join("{}" if (text := string_in(part)) is None else text for part in parts)


class _File:
    def __init__(self, data: bytes) -> None:
        self.source = Source(data)
        self.scopes = scopes = Scopes(self.source.tree)
        tested: set[Variable] = set()
        windows, linux = Reach(scopes, WINDOWS, tested), Reach(scopes, LINUX, tested)
        windows.walk(self.source.tree)
        for each in (linux, windows, linux) if windows.asks_for_platform else ():
            each.walk(self.source.tree)
        self.windows = windows.contexts
        self.linux = linux.contexts if windows.asks_for_platform else self.windows
        self.shared = self.windows.keys() & self.linux.keys()
        self.flow = Flow(scopes, self.windows.keys() - self.shared)
        self.keys = {key for n in scopes.nodes if isinstance(n, ast.Dict) for key in n.keys}
        # For each variable that is read, whether Windows does so anywhere without a guard.
        self.is_exposed: dict[Variable, bool] = defaultdict(bool)
        for node in scopes.nodes:
            if isinstance(node, (ast.Name, ast.Attribute)):
                at = self.windows.get(node)
                self.is_exposed[scopes.variable(node)] |= at is not None and not at.is_guarded

    def fact(self, node: ast.expr | ast.stmt, text: str, **more: object) -> Fact:
        begin, end = self.source.span(node)
        if isinstance(node, ast.Attribute):
            begin = max(begin, end - len(node.attr))
        at, function = self.windows.get(node), self.scopes.scope[node]
        has_guarded_callers = isinstance(function, FUNCTIONS) and not self.is_exposed.get(
            self.scopes.variable(function), True
        )
        fact = {"text": text, "begin": begin, "end": end, **more}
        fact |= {"skips_windows": at is None, "skips_linux": node not in self.linux}
        fact |= {"is_guarded": at and (at.is_guarded or has_guarded_callers)}
        return {key: value for key, value in fact.items() if value}

    def is_only_shown(self, node: ast.AST) -> bool:
        """Whether the string is documentation, a key, part of a message, or only compared."""
        parent = self.scopes.parent[node]
        if isinstance(parent, (ast.Expr, ast.JoinedStr)) or node is getattr(parent, "slice", None):
            return True
        if node in self.keys:
            return True
        while not isinstance(parent, (ast.stmt, ast.Compare)):
            if isinstance(parent, ast.Call) and last_name(parent.func) in _ONLY_SHOW:
                return True
            parent = self.scopes.parent[parent]
        return isinstance(parent, (ast.Compare, ast.Raise, ast.Assert, ast.If))

    def strings(self) -> Iterator[Fact]:
        uses: dict[ast.AST, dict[str, str]] = defaultdict(lambda: defaultdict(str))
        for use, roots in roots_by_use(self.scopes, self.flow).items():
            for field, within in (("uses", self.shared), ("uses_on_windows", self.windows.keys())):
                for string in self.flow.strings(roots, within):
                    uses[string][field] += f"{use} "
        lists = [node.elts for node in self.scopes.nodes if isinstance(node, (ast.List, ast.Tuple))]
        before = {
            each: elements[i - 1] if i else None
            for elements in lists
            for i, each in enumerate(elements)
        }
        for node in self.scopes.nodes:
            if not isinstance(node, (ast.JoinedStr, ast.Constant)):
                continue
            if (isinstance(node, ast.Constant) and not string_in(node)) or self.is_only_shown(node):
                continue
            at = self.windows.get(node)
            more = {"is_listed": node in before, "follows": bool(string_in(before.get(node)))}
            yield self.fact(
                node, _text(node), is_versioned=at and at.is_versioned, **more, **uses.get(node, {})
            )

    def names(self, has_compiler: bool) -> Iterator[Fact]:
        for node in self.scopes.nodes:
            if isinstance(node, (ast.Name, ast.Attribute)) and isinstance(node.ctx, ast.Load):
                path, parent = self.scopes.path(node), self.scopes.parent[node]
                if not path and has_compiler and isinstance(node, ast.Attribute):
                    path = f".{node.attr}"
                if path and ("." in path or not isinstance(parent, ast.Attribute)):
                    function = last_name(parent.func) if isinstance(parent, ast.Call) else ""
                    is_listed = isinstance(
                        parent, (ast.Compare, ast.Tuple, ast.List, ast.Set, ast.Dict)
                    )
                    yield self.fact(
                        node, path, is_listed=is_listed or function in ("isinstance", "issubdtype")
                    )

    def call(self, node: ast.Call) -> Fact:
        name = last_name(node.func)
        path = self.scopes.path(node.func) or (
            f".{name}" if isinstance(node.func, ast.Attribute) else ""
        )
        arguments = []
        for keyword, value in [("", each) for each in node.args] + [
            (k.arg or "*", k.value) for k in node.keywords
        ]:
            keyword = "*" if isinstance(value, ast.Starred) else keyword
            begin, end = self.source.span(value)
            given: Fact = {
                "keyword": keyword,
                "begin": begin,
                "end": end,
                "string": string_in(value),
            }
            given["name"] = "lambda" if isinstance(value, ast.Lambda) else self.scopes.path(value)
            arguments.append({key: each for key, each in given.items() if each})
        name = path.rpartition(".")[2]
        files = argument(node, *_TAKE_FILES[name]) if name in _TAKE_FILES else []
        if name == "read_text" and isinstance(node.func, ast.Attribute):
            files = [node.func.value]
        most = _MOST_PARTS_OF_A_PATH if name in ("open", "read_text") else sys.maxsize
        strings = self.flow.strings(((each, (), None) for each in files), self.windows, most)
        close = self.source.span(node)[1] - 1
        return self.fact(
            node.func, path, arguments=arguments, files=[*map(_text, strings)], close=close
        )

    def words(self) -> set[str]:
        words = {part for _, path in self.scopes.imports for part in path.split(".")}
        for node in self.scopes.nodes:
            if isinstance(node, ast.keyword):
                is_empty = isinstance(node.value, ast.List) and not node.value.elts
                words.add("" if is_empty else node.arg or "")
            elif isinstance(node, (ast.Dict, ast.Subscript)):
                keys = node.keys if isinstance(node, ast.Dict) else [node.slice]
                words.update(string_in(key) or "" for key in keys)
            else:
                words.add(node.name if isinstance(node, FUNCTIONS) else last_name(node))
        return {word for word in words if word.isidentifier()}

    def climbs(self) -> bool:
        """Whether the script names a folder above its own, starting from `__file__`."""
        heights: dict[str, float] = {"__file__": 0}

        def height(node: ast.AST) -> float:
            if isinstance(node, ast.Subscript) and last_name(node.value) == "parents":
                index = getattr(node.slice, "value", 0)
                return height(node.value) + 1 + (index if isinstance(index, int) else 0)
            if isinstance(node, ast.Attribute):
                return height(node.value) + (node.attr == "parent")
            if isinstance(node, ast.Call):
                return max(map(height, [node.func, *node.args[:1]])) + (
                    last_name(node.func) == "dirname"
                )
            return heights.get(last_name(node), float("-inf"))

        for node in self.scopes.nodes if b"__file__" in self.source.data else ():
            if height(node) > 1:
                return True
            if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
                heights[node.targets[0].id] = height(node.value)
        return False


def facts_of(data: bytes) -> Fact:
    file = _File(data)
    words = file.words()
    calls = (node for node in file.scopes.nodes if isinstance(node, ast.Call))
    return {
        "imports": [file.fact(node, path) for node, path in file.scopes.imports],
        "names": list(file.names(has_compiler=bool(words & {"setuptools", "distutils"}))),
        "calls": [call for call in map(file.call, calls) if "text" in call],
        "strings": list(file.strings()),
        "words": sorted(words),
        "climbs": file.climbs(),
        "comments": file.source.spans_of("COMMENT") if b"cuport:" in data else [],
        "sources": list(inline_sources(file.source, file.scopes, file.flow, file.windows, words)),
    }
