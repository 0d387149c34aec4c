"""Follows a value back, through variables, dicts and the file's functions, to its strings."""

from __future__ import annotations

import ast
import itertools
import sys
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple, Optional

from scopes import FUNCTIONS, Scopes, Variable, last_name, string_in

# The keys, outermost first, under which a dict holds the value that is sought.
Keys = tuple[str, ...]
# An expression, the keys in it, and the call through which its function was entered.
State = tuple[ast.AST, Keys, Optional[ast.AST]]
ANY_KEY = "?"
_MOST_KEYS = 4
_ADDS = {"append", "extend", "insert", "add", "update"}
_KEEPS_ARGUMENTS = {"list", "tuple", "set", "sorted", "str", "dict", "copy", "deepcopy", "dedent"}
_KEEPS_ARGUMENTS |= {"join", "joinpath", "Path", "abspath", "realpath", "fspath", "getenv"}
_KEEPS_OWNER = {"copy", "split", "strip", "format", "replace", "resolve", "as_posix", "joinpath"}


class Store(NamedTuple):
    """A value goes into a variable, under some keys."""

    keys: Keys
    value: ast.AST
    # The element of the value that is taken, where a tuple is unpacked.
    part: Keys = ()
    # The variable loses what it had.
    replaces: bool = False
    # A call gives the value to a parameter.
    is_argument: bool = False


def _key(node: ast.AST | None) -> str:
    return string_in(node) or ANY_KEY


def _rest(given: Keys, sought: Keys) -> Keys | None:
    """What is left of `sought` inside a value that is stored under `given`, if it is there."""
    pairs = zip(given, sought)
    is_there = len(given) <= len(sought) and all(a == b or ANY_KEY in (a, b) for a, b in pairs)
    return sought[len(given) :] if is_there else None


def _tries_each(loop: ast.For | ast.comprehension) -> bool:
    """Whether the loop keeps only what a function accepts, as a probe of the compiler does."""
    body = loop.body if isinstance(loop, ast.For) else []
    tests = [*getattr(loop, "ifs", []), *(each.test for each in body if isinstance(each, ast.If))]
    tried = {last_name(each) for test in tests if isinstance(test, ast.Call) for each in test.args}
    return isinstance(loop.target, ast.Name) and loop.target.id in tried


class Flow:
    def __init__(self, scopes: Scopes, windows_alone: Container[ast.AST]) -> None:
        self.stores: dict[Variable, list[Store]] = defaultdict(list)
        # The names that are only stored into, as `flags` is in `flags["cxx"].append(x)`.
        self.targets: set[ast.AST] = set()
        self._arguments: dict[tuple[Variable, ast.AST], ast.AST] = {}
        # A parameter's stores but for its arguments, which differ from call to call.
        self._own_stores: dict[Variable, list[Store]] = defaultdict(list)
        self._scopes, self._windows_alone = scopes, windows_alone
        self.functions = {scopes.variable(n): n for n in scopes.nodes if isinstance(n, FUNCTIONS)}
        for node in scopes.nodes:
            self._index(node)

    def _store(self, target: ast.AST, store: Store) -> None:
        if isinstance(target, (ast.Tuple, ast.List)):
            for index, each in enumerate(target.elts):
                self._store(each, store._replace(part=(*store.part, f"#{index}")))
        elif isinstance(target, ast.Subscript):
            self._store(target.value, store._replace(keys=(_key(target.slice), *store.keys)))
        elif isinstance(target, ast.Call):
            if isinstance(target.func, ast.Attribute) and target.args:
                keys = (_key(target.args[0]), *store.keys)
                self._store(target.func.value, store._replace(keys=keys))
        elif isinstance(target, (ast.Name, ast.Attribute, ast.arg, *FUNCTIONS)):
            self.targets.add(target)
            variable = self._scopes.variable(target)
            self.stores[variable].append(store)
            if not store.is_argument:
                self._own_stores[variable].append(store)

    def _index(self, node: ast.AST) -> None:
        if isinstance(node, (ast.Assign, ast.AnnAssign, ast.AugAssign)) and node.value:
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                self._store(target, Store((), node.value, replaces=self._replaces(node, target)))
        elif isinstance(node, (ast.For, ast.comprehension)) and not _tries_each(node):
            self._store(node.target, Store((), node.iter))
        elif isinstance(node, ast.Return) and node.value:
            self._store(self._scopes.scope[node], Store((), node.value))
        elif isinstance(node, ast.arguments):
            for parameter, default in zip(reversed(node.args), reversed(node.defaults)):
                self._store(parameter, Store((), default))
        elif isinstance(node, ast.Call):
            self._index_call(node)

    def _replaces(self, statement: ast.Assign | ast.AnnAssign | ast.AugAssign, to: ast.AST) -> bool:
        if statement not in self._windows_alone or isinstance(statement, ast.AugAssign):
            return False
        value = statement.value
        # `flags = flags + [...]` keeps what it had, and a comprehension is taken to filter it.
        parts = ast.walk(value) if value and not isinstance(value, ast.ListComp) else ()
        return ast.unparse(to) not in (ast.unparse(p) for p in parts if type(p) is type(to))

    def _index_call(self, call: ast.Call) -> None:
        if function := self.callee(call):
            positional = [*function.args.posonlyargs, *function.args.args]
            if isinstance(call.func, ast.Attribute):
                del positional[:1]
            named = {each.arg: each for each in (*positional, *function.args.kwonlyargs)}
            pairs = [(named[k.arg], k.value) for k in call.keywords if k.arg and k.arg in named]
            for parameter, value in (*zip(positional, call.args), *pairs):
                self._store(parameter, Store((), value, is_argument=True))
                self._arguments[self._scopes.variable(parameter), call] = value
        elif isinstance(call.func, ast.Attribute):
            owner, method = call.func.value, call.func.attr
            if method in _ADDS:
                for value in call.args:
                    self._store(owner, Store((), value))
                for each in call.keywords:
                    self._store(owner, Store((each.arg,) if each.arg else (), each.value))
            elif method == "setdefault" and len(call.args) == 2:
                self._store(call, Store((), call.args[1]))
            elif method in ("remove", "clear") and call in self._windows_alone:
                self._store(owner, Store((), call, replaces=True))

    def callee(self, call: ast.AST | None) -> ast.FunctionDef | ast.AsyncFunctionDef | None:
        """The definition of the function that is called, if the file has it."""
        name = call.func if isinstance(call, ast.Call) else None
        if not isinstance(name, (ast.Name, ast.Attribute)) or self._scopes.path(name):
            return None
        return self.functions.get(self._scopes.variable(name))

    def held_by(self, variable: Variable, keys: Keys, call: ast.AST | None) -> Iterator[State]:
        call = call if variable[0] is self.callee(call) or variable in self.functions else None
        if call and (variable, call) in self._arguments:
            yield self._arguments[variable, call], keys, None
        for store in reversed((self._own_stores if call else self.stores).get(variable, [])):
            if (rest := _rest(store.keys, keys)) is None:
                continue
            yield store.value, (*store.part, *rest), call
            if store.replaces:
                return

    def _steps(self, node: ast.AST, keys: Keys, call: ast.AST | None) -> Iterator[State]:
        parts: Iterable[ast.AST] = ()
        entries: Iterable[tuple[Keys, ast.AST]] = ()
        if isinstance(node, (ast.Name, ast.Attribute)):
            yield from self.held_by(self._scopes.variable(node), keys, call)
        elif isinstance(node, (ast.Tuple, ast.List)) and keys and keys[0].startswith("#"):
            entries = (((f"#{index}",), each) for index, each in enumerate(node.elts))
        elif isinstance(node, (ast.List, ast.Tuple, ast.Set, ast.BinOp, ast.BoolOp, ast.Starred)):
            parts = ast.iter_child_nodes(node)
        elif isinstance(node, ast.IfExp):
            parts = node.body, node.orelse
        elif isinstance(node, (ast.ListComp, ast.GeneratorExp)):
            parts = [node.elt]
        elif isinstance(node, ast.Dict):
            entries = (((_key(k),) if k else (), v) for k, v in zip(node.keys, node.values))
        elif isinstance(node, ast.Subscript):
            yield node.value, (_key(node.slice), *keys), call
            parts = [] if string_in(node.slice) else [node.value]
        elif function := self.callee(node):
            yield from self.held_by(self._scopes.variable(function), keys, node)
        elif isinstance(node, ast.Call):
            name = last_name(node.func)
            owner = [node.func.value] if isinstance(node.func, ast.Attribute) else []
            parts = [*(owner * (name in _KEEPS_OWNER)), *(node.args * (name in _KEEPS_ARGUMENTS))]
            if name == "dict":
                entries = (((k.arg,) if k.arg else (), k.value) for k in node.keywords)
            if name in ("get", "setdefault") and owner and node.args:
                yield owner[0], (_key(node.args[0]), *keys), call
                parts = node.args[1:]
        yield from ((part, keys, call) for part in parts)
        for given, value in entries:
            if (rest := _rest(given, keys)) is not None:
                yield value, rest, call

    def strings(
        self, roots: Iterable[State], within: Container[ast.AST], most: int = sys.maxsize
    ) -> list[ast.expr]:
        """The strings, in the order of the text, that reach the roots through nodes `within`.

        The search ends after `most` expressions.
        """
        pending, found = list(roots), set()
        seen: set[State] = set()
        while pending and len(seen) < most:
            node, keys, _ = state = pending.pop()
            if state in seen or node not in within or len(keys) > _MOST_KEYS:
                continue
            seen.add(state)
            if isinstance(node, (ast.Constant, ast.JoinedStr)) and not keys:
                found.add(node)
            pending += itertools.islice(self._steps(*state), most)
        strings = (n for n in found if isinstance(n, ast.JoinedStr) or string_in(n) is not None)
        return sorted(strings, key=lambda node: (node.lineno, node.col_offset))
