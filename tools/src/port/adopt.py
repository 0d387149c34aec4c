"""Makes Python files take their build functions from a copy of the drop-in, on Windows alone.

`cuport port` runs this with the path of a job, which python_scripts.cpp describes. It reads each
file with Python's own parser, and runs none of them.
"""

from __future__ import annotations

import ast
import io
import json
import re
import sys
import tokenize
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

PYTORCH = "torch.utils.cpp_extension"
FROM_PYTORCH = ("BuildExtension", "load", "load_inline")
SETUP_MODULES = ("setuptools", "distutils.core")
OWN_MODULES = ("cuport_dropin", "cuport.torch")
SCOPES = (ast.Module, ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)
IMPORTS = (ast.Import, ast.ImportFrom)


class Refusal(Exception):
    """The file cannot be edited. The message is a clause that says why."""


class Binding(NamedTuple):
    """An import statement gives `name` the module or the function `meaning`."""

    name: str
    meaning: str
    statement: ast.stmt


class Script:
    """A file's tree and its lines, which keep their ends."""

    def __init__(self, data: bytes) -> None:
        try:
            self.encoding, _ = tokenize.detect_encoding(io.BytesIO(data).readline)
            text = data.decode(self.encoding)
            self.tree = ast.parse(data)
        except (SyntaxError, ValueError, RecursionError) as error:
            raise Refusal(f"Python {sys.version.split()[0]} cannot parse it: {error}") from None
        if text.encode(self.encoding) != data:
            raise Refusal(f"its encoding, {self.encoding}, would not keep its bytes")
        self.lines: list[str] = re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text)
        end = re.search(r"\r\n|\r|\n", text)
        self.newline = end[0] if end else "\n"
        self.nodes = list(ast.walk(self.tree))
        self.parents = {part: node for node in self.nodes for part in ast.iter_child_nodes(node)}
        self.bindings = list(self._bindings())

    def _bindings(self) -> Iterator[Binding]:
        for node in self.nodes:
            if isinstance(node, ast.Import):
                for each in node.names:
                    top = each.name.partition(".")[0]
                    yield Binding(each.asname or top, each.name if each.asname else top, node)
            elif isinstance(node, ast.ImportFrom):
                module = "." * node.level + (node.module or "")
                for each in node.names:
                    names = (*FROM_PYTORCH, "setup") if each.name == "*" else (each.name,)
                    for name in names:
                        if each.name != "*" or self.reads(name):
                            yield Binding(each.asname or name, f"{module}.{name}", node)

    def reads(self, name: str) -> bool:
        return any(isinstance(node, ast.Name) and node.id == name for node in self.nodes)

    def defines(self, name: str) -> bool:
        """Whether anything but an import gives the name a value."""
        return any(
            (isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Store))
            or (isinstance(node, ast.arg) and node.arg == name)
            or (not isinstance(node, ast.alias) and getattr(node, "name", None) == name)
            for node in self.nodes
        )

    def unused_name(self, wanted: str, other: str) -> str:
        def is_used(name: str) -> bool:
            is_imported = any(each.name == name for each in self.bindings)
            return is_imported or self.reads(name) or self.defines(name)

        name = other if is_used(wanted) else wanted
        while is_used(name):
            name += "_"
        return name

    def above(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            node = self.parents[node]
            yield node

    def scope_of(self, node: ast.AST) -> ast.AST:
        return next(each for each in self.above(node) if isinstance(each, SCOPES))

    def block_of(self, statement: ast.AST) -> list[ast.stmt]:
        fields = (value for _, value in ast.iter_fields(self.parents[statement]))
        return next((each for each in fields if isinstance(each, list) and statement in each), [])

    def surely_runs_before(self, first: ast.stmt, second: ast.stmt) -> bool:
        block = self.block_of(first)
        later = block[block.index(first) :]
        return any(each in later for each in (second, *self.above(second)))

    def column(self, line: int, offset: int) -> int:
        """The tree counts bytes of UTF-8."""
        return len(self.lines[line - 1].encode()[:offset].decode())

    def indentation(self, statement: ast.stmt) -> str:
        """That of the statement's block. A block on its `if`'s own line can get no more lines."""
        first = self.block_of(statement)[0]
        before = self.lines[first.lineno - 1][: self.column(first.lineno, first.col_offset)]
        if before.strip() and self.parents[statement] is not self.tree:
            raise Refusal(f"the import in line {statement.lineno} has no line of its own")
        return "" if self.parents[statement] is self.tree else before


def end_of(node: ast.stmt | ast.expr) -> int:
    return node.end_lineno or node.lineno


def dotted(node: ast.AST) -> str:
    if isinstance(node, ast.Attribute):
        return f"{dotted(node.value)}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else "?"


class Adoption:
    """Collects the edits of one script. `copy` is the way from its folder to the drop-in."""

    def __init__(self, script: Script, copy: str, is_optional: bool) -> None:
        self.script, self.copy, self.is_optional = script, copy, is_optional
        self.names: set[str] = set()
        self._wanted: dict[ast.stmt, dict[str, str]] = {}
        self._plain_imports: dict[ast.stmt, dict[str, str]] = {}
        self._replaced: list[tuple[ast.Attribute, str]] = []
        self._new_modules: dict[str, str] = {}
        self._local_names: dict[str, str] = {}

    def take(self, module: str, name: str) -> None:
        """Has each use of `module.name` get the drop-in's on Windows."""
        script, meaning = self.script, f"{module}.{name}"
        own = [each for each in script.bindings if each.meaning in self._own(name)]
        self.names |= {name for each in own if each.meaning.startswith(OWN_MODULES[0])}
        for binding in script.bindings:
            is_adopted = any(
                each.name == binding.name
                and script.scope_of(each.statement) is script.scope_of(binding.statement)
                for each in own
            )
            if binding.meaning == meaning and not is_adopted:
                self._want(binding.statement, name, binding.name)
        for node in script.nodes:
            if isinstance(node, ast.Attribute) and node.attr == name:
                self._take_attribute(node, module)

    @staticmethod
    def _own(name: str) -> list[str]:
        return [f"{module}.{name}" for module in OWN_MODULES]

    def _want(self, statement: ast.stmt, name: str, local: str) -> None:
        self.names.add(name)
        self._wanted.setdefault(self._last_of_run(statement), {})[local] = name

    def _take_attribute(self, node: ast.Attribute, module: str) -> None:
        """`cpp_extension.load` becomes `load`, which can then be imported from either place."""
        script = self.script
        root, _, rest = dotted(node.value).partition(".")
        scopes = [each for each in script.above(node) if isinstance(each, SCOPES)]
        sources = [
            each.statement
            for each in script.bindings
            if each.name == root
            and f"{each.meaning}.{rest}".rstrip(".") == module
            and script.scope_of(each.statement) in scopes
        ]
        if not sources or not isinstance(node.ctx, ast.Load) or node.lineno != end_of(node):
            return
        # `import torch` may run where its cpp_extension cannot be imported, or is not wanted yet.
        last_part = module.rpartition(".")[2]
        sources = [each for each in sources if last_part in ast.dump(each)] or sources
        if node.attr not in self._local_names:
            other = "setup_package" if node.attr == "setup" else f"torch_{node.attr}"
            self._local_names[node.attr] = script.unused_name(node.attr, other)
        local = self._local_names[node.attr]
        self._replaced.append((node, local))
        for statement in sources:
            self._want(statement, node.attr, local)
            imports = self._plain_imports.setdefault(self._last_of_run(statement), {})
            imports[local] = f"from {module} import {renamed(node.attr, local)}"

    def _last_of_run(self, statement: ast.stmt) -> ast.stmt:
        """The new lines go after the imports that follow, as a person would put them."""
        block = self.script.block_of(statement)
        for following in block[block.index(statement) + 1 :]:
            if not isinstance(following, IMPORTS) and following.lineno > end_of(statement):
                break
            if not isinstance(following, IMPORTS):
                raise Refusal(f"the import in line {statement.lineno} has no line of its own")
            statement = following
        return statement

    def _in_scope(self, meaning: str, anchor: ast.stmt) -> str:
        """The name under which `anchor` surely has this module or class; else empty."""
        script = self.script
        for binding in script.bindings:
            meanings = {each.meaning for each in script.bindings if each.name == binding.name}
            is_sure = meanings == {meaning} and not script.defines(binding.name)
            if is_sure and script.surely_runs_before(binding.statement, anchor):
                # An import further down in a function makes the name local to all of it.
                scope = script.scope_of(anchor)
                is_hidden = script.scope_of(binding.statement) is not scope and any(
                    each.name == binding.name and script.scope_of(each.statement) is scope
                    for each in script.bindings
                )
                if not is_hidden:
                    return binding.name
        return ""

    def _module(self, name: str, anchor: ast.stmt) -> str:
        """The name of a module of the standard library, which is imported at the top if need be."""
        if found := self._in_scope(name, anchor):
            return found
        if name not in self._new_modules:
            script = self.script
            is_taken = script.defines(name) or any(
                each.name == name
                and (each.meaning != name or script.scope_of(each.statement) is not script.tree)
                for each in script.bindings
            )
            self._new_modules[name] = script.unused_name(f"_{name}", name) if is_taken else name
        return self._new_modules[name]

    def _path_of_copy(self, anchor: ast.stmt) -> str:
        way = json.dumps(self.copy)
        paths = self._in_scope("os.path", anchor)
        path_class = self._in_scope("pathlib.Path", anchor)
        if path_class and not paths and not self._in_scope("os", anchor):
            return f"str({path_class}(__file__).parent / {way})"
        paths = paths or f"{self._module('os', anchor)}.path"
        return f"{paths}.join({paths}.dirname(__file__), {way})"

    def _step(self) -> str:
        """The file's own unit of indentation."""
        for node in self.script.tree.body:
            body: list[ast.stmt] = getattr(node, "body", [])
            if body and body[0].lineno > node.lineno:
                return self.script.lines[body[0].lineno - 1][: body[0].col_offset]
        return "    "

    def _lines_after(self, anchor: ast.stmt) -> list[str]:
        system, step = self._module("sys", anchor), self._step()
        wanted = sorted(renamed(name, local) for local, name in self._wanted[anchor].items())
        taking = [f"from cuport_dropin import {', '.join(wanted)}"]
        if self.is_optional:
            absent = "except ImportError:  # An installed package has no copy of the drop-in."
            taking = ["try:", step + taking[0], absent, f"{step}pass"]
        body = [f"{system}.path.insert(0, {self._path_of_copy(anchor)})", *taking]
        lines = [*self._plain_imports.get(anchor, {}).values(), ""]
        lines += [f'if {system}.platform == "win32":', *(step + line for line in body)]
        lines += [""] * bool("".join(self.script.lines[end_of(anchor) :][:1]).strip())
        return [line and self.script.indentation(anchor) + line for line in lines]

    def _place_for(self, module: str) -> int:
        """The number of lines that stay above a new import: a docstring's and __future__'s do, and
        those of the first imports that sort before it."""
        body = self.script.tree.body
        is_documented = ast.get_docstring(self.script.tree) is not None
        code = [
            each for each in body[is_documented:] if getattr(each, "module", "") != "__future__"
        ]
        decorators: list[ast.expr] = getattr(code[0], "decorator_list", [])
        place = (decorators[0].lineno if decorators else code[0].lineno) - 1
        for each, following in zip(code, code[1:]):
            is_earlier = isinstance(each, ast.Import) and each.names[0].name < module
            if not is_earlier or following.lineno == end_of(each):
                break
            place = end_of(each)
            if each in self._wanted:
                break
        return place

    def edited(self) -> bytes | None:
        """The file's new bytes, or None if it needs no edit."""
        script = self.script
        if not self._wanted:
            return None
        lines = list(script.lines)
        for node, name in sorted(self._replaced, key=lambda each: -each[0].col_offset):
            begin = script.column(node.lineno, node.col_offset)
            end = script.column(node.lineno, node.end_col_offset or 0)
            line = lines[node.lineno - 1]
            lines[node.lineno - 1] = line[:begin] + name + line[end:]
        added = {end_of(anchor): self._lines_after(anchor) for anchor in self._wanted}
        for module, local in sorted(self._new_modules.items(), reverse=True):
            added.setdefault(self._place_for(module), []).insert(
                0, f"import {renamed(module, local)}"
            )
        for place in sorted(added, reverse=True):
            if place > 0 and not lines[place - 1].endswith(("\r", "\n")):
                lines[place - 1] += script.newline
            lines[place:place] = [line + script.newline for line in added[place]]
        data = "".join(lines).encode(script.encoding)
        try:
            ast.parse(data)
        except SyntaxError as error:
            raise Refusal(f"it would not parse after the edit: {error}") from None
        return data


def renamed(name: str, local: str) -> str:
    return name if name == local else f"{name} as {local}"


def adopt(path: Path, copy: str, takes_setup: bool, is_setup: bool) -> dict[str, object]:
    """Edits the file in place."""
    try:
        script = Script(path.read_bytes())
        # Any file but a setup script may be installed, and so be imported far from the copy.
        adoption = Adoption(script, copy, is_optional=not is_setup)
        for module in SETUP_MODULES if takes_setup else (PYTORCH,):
            for name in ("setup",) if takes_setup else FROM_PYTORCH:
                adoption.take(module, name)
        if data := adoption.edited():
            path.write_bytes(data)
    except Refusal as refusal:
        return {"names": [], "is_adopted": False, "refusal": str(refusal)}
    has_cuports = any(
        each.meaning == f"cuport.torch.{name}" for each in script.bindings for name in FROM_PYTORCH
    )
    names = sorted(adoption.names)
    return {"names": names, "is_adopted": bool(names) or has_cuports, "refusal": ""}


def main() -> None:
    # A project's own faults, such as an unknown escape, are not this script's to report.
    warnings.simplefilter("ignore")
    job = Path(sys.argv[1])
    results = [
        adopt(Path(each["file"]), each["copy"], each["takes_setup"], each["is_setup"])
        for each in json.loads(job.read_bytes())
    ]
    job.write_text(json.dumps(results), encoding="utf-8")


if __name__ == "__main__":
    main()
