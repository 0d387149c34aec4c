"""Which nodes a platform may evaluate. Only a known test of the platform excludes a branch."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from typing import Any, NamedTuple

from scopes import FUNCTIONS, Scopes, Variable, last_name, string_in

WINDOWS, LINUX = 0, 1
_UNKNOWN: Any = object()
# The values on Windows and on Linux of what a script can ask, or call, to learn its platform.
_PLATFORM = {
    "sys.platform": ("win32", "linux"),
    "os.name": ("nt", "posix"),
    "os.sep": ("\\", "/"),
    "platform.system": ("Windows", "Linux"),
    "platform.machine": ("AMD64", _UNKNOWN),
    "sysconfig.get_platform": ("win-amd64", "linux-x86_64"),
    "torch.version.hip": (None, _UNKNOWN),
    ".compiler_type": ("msvc", "unix"),
    # These are torch.utils.cpp_extension's.
    "IS_WINDOWS": (True, False),
    "IS_LINUX": (False, True),
    "IS_MACOS": (False, False),
    "IS_HIP_EXTENSION": (False, _UNKNOWN),
    "ROCM_HOME": (None, _UNKNOWN),
}
# For each platform, the answers to those questions that only other platforms give.
_FOREIGN_KEYS = (
    {"linux", "Linux", "posix", "unix", "darwin", "Darwin"},
    {"win32", "Windows", "nt", "msvc", "darwin", "Darwin"},
)
_FEATURE_TESTS = {"hasattr", "getattr", "uname", "find_spec", "TYPE_CHECKING"}
_FEATURE_TESTS |= {"is_nccl_available", "is_backend_available", "get_all_start_methods"}
_STRING_METHODS = {"startswith", "endswith", "lower", "upper", "casefold", "strip", "find"}


class Context(NamedTuple):
    # The innermost branch that the platform may or may not take.
    branch: object = None
    # A test of the platform or of a feature, or a `try`, encloses the node.
    is_tested: bool = False
    # The same, unless the platform is known to pass that test.
    is_guarded: bool = False
    # A comparison of order encloses the node, as a test of a release does.
    is_versioned: bool = False


def _stops(block: Sequence[ast.stmt]) -> bool:
    last = block[-1] if block else None
    if isinstance(last, ast.Expr) and isinstance(last.value, ast.Call):
        return last_name(last.value.func) in ("exit", "skip")
    return isinstance(last, ast.Raise)


class Reach:
    def __init__(self, scopes: Scopes, platform: int, tested: set[Variable]) -> None:
        """`tested` has the variables that hold the result of a test, and the walk adds to it."""
        self.contexts: dict[ast.AST, Context] = {}
        self.asks_for_platform = False
        self._scopes, self._platform, self._tested = scopes, platform, tested
        self._values: dict[Variable, tuple[Any, object]] = {}

    def walk(self, tree: ast.Module) -> None:
        """A second walk knows the variables and functions that are defined after their use."""
        self.contexts = {}
        self._block(tree.body, Context())

    def _known(self, node: ast.AST) -> Any:
        path = self._scopes.path(node).removeprefix("torch.utils.cpp_extension.")
        return _PLATFORM.get(path) or _PLATFORM.get(f".{last_name(node)}")

    def _value(self, node: ast.AST) -> Any:
        if isinstance(node, ast.Constant):
            return node.value
        if isinstance(node, (ast.Name, ast.Attribute)):
            if known := self._known(node):
                return known[self._platform]
            variable = self._scopes.variable(node)
            return (
                self._values.get(variable, [_UNKNOWN])[0] if variable in self._tested else _UNKNOWN
            )
        if isinstance(node, ast.BoolOp):
            truths = {self._truth(each) for each in node.values}
            decisive = isinstance(node.op, ast.Or)
            return decisive if decisive in truths else _UNKNOWN if None in truths else not decisive
        if isinstance(node, ast.IfExp) and (truth := self._truth(node.test)) is not None:
            return self._value(node.body if truth else node.orelse)
        try:
            return self._computed(node)
        except (TypeError, LookupError, AttributeError):
            return _UNKNOWN

    def _all(self, *nodes: ast.AST) -> tuple[Any, ...]:
        values = tuple(map(self._value, nodes))
        if any(value is _UNKNOWN for value in values):
            raise LookupError
        return values

    def _computed(self, node: ast.AST) -> Any:
        if isinstance(node, (ast.Tuple, ast.List, ast.Set)):
            return self._all(*node.elts)
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            return not self._all(node.operand)[0]
        if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice):
            ends = [end and self._all(end)[0] for end in (node.slice.lower, node.slice.upper)]
            return self._all(node.value)[0][slice(*ends)]
        if isinstance(node, ast.Call):
            if isinstance(node.func, ast.Attribute) and node.func.attr in _STRING_METHODS:
                owner, *arguments = self._all(node.func.value, *node.args)
                return getattr(owner, node.func.attr)(*arguments)
            if self._scopes.path(node.func) == "bool":
                return bool(*self._all(*node.args))
            return _UNKNOWN if node.args else self._value(node.func)
        if isinstance(node, ast.Compare) and len(node.ops) == 1:
            left, right = self._all(node.left, *node.comparators)
            if isinstance(node.ops[0], (ast.In, ast.NotIn)):
                return (left in right) == isinstance(node.ops[0], ast.In)
            if isinstance(node.ops[0], (ast.Eq, ast.Is, ast.NotEq, ast.IsNot)):
                return (left == right) == isinstance(node.ops[0], (ast.Eq, ast.Is))
        return _UNKNOWN

    def _truth(self, node: ast.AST) -> bool | None:
        value = self._value(node)
        return None if value is _UNKNOWN else bool(value)

    def _assign(self, target: ast.AST, node: ast.AST | None, asks: bool, at: Context) -> None:
        variable = self._scopes.variable(target)
        # A list or a set may change after it is assigned.
        value = (
            _UNKNOWN if node is None or isinstance(node, (ast.List, ast.Set)) else self._value(node)
        )
        if isinstance(node, ast.Call) and value is _UNKNOWN:
            # What some function makes of a test is not that test any more.
            asks = self._expression(node.func, at)
        if asks or (at.is_tested and isinstance(node, ast.Constant)):
            self._tested.add(variable)
        earlier, branch = self._values.get(variable, (value, at.branch))
        if at.branch is None or at.branch is branch:
            self._values[variable] = value, at.branch
        elif value != earlier:
            self._values[variable] = _UNKNOWN, branch

    def _enter(self, test: ast.expr, at: Context) -> tuple[bool, dict[bool, Context]]:
        """Whether the test is of the platform or a feature, and a context for each outcome."""
        asks, truth = self._expression(test, at), self._truth(test)
        is_ordered = any(isinstance(n, (ast.Lt, ast.LtE, ast.Gt, ast.GtE)) for n in ast.walk(test))
        at = at._replace(is_tested=at.is_tested or asks, is_versioned=at.is_versioned or is_ordered)
        if truth is not None:
            return asks, {truth: at}
        at = at._replace(is_guarded=at.is_guarded or asks)
        return asks, {outcome: at._replace(branch=object()) for outcome in (True, False)}

    def _expression(self, node: ast.AST, at: Context) -> bool:
        """Marks the node and its parts. Returns whether they test the platform or a feature."""
        self.contexts[node] = at
        asks = False
        if isinstance(node, ast.IfExp):
            asks, outcomes = self._enter(node.test, at)
            for outcome, inner in outcomes.items():
                asks |= self._expression(node.body if outcome else node.orelse, inner)
            return asks
        if isinstance(node, ast.BoolOp):
            for each in node.values:
                asks |= self._expression(each, at._replace(is_guarded=at.is_guarded or asks))
            return asks
        parts = self._scopes.children[node]
        if isinstance(node, ast.Dict):
            foreign = _FOREIGN_KEYS[self._platform]
            parts = [v for key, v in zip(node.keys, node.values) if string_in(key) not in foreign]
            self.asks_for_platform |= any(string_in(k) in _FOREIGN_KEYS[LINUX] for k in node.keys)
            parts += filter(None, node.keys)
        elif isinstance(node, ast.arg) or isinstance(getattr(node, "ctx", None), ast.Store):
            if isinstance(node, (ast.arg, ast.Name, ast.Attribute)):
                self._assign(node, None, False, at)
        elif isinstance(node, (ast.Name, ast.Attribute)):
            asks = self._known(node) is not None
            self.asks_for_platform |= asks
            asks |= last_name(node) in _FEATURE_TESTS or self._scopes.variable(node) in self._tested
        for part in parts:
            asks |= self._expression(part, at)
        return asks

    def _block(self, statements: Sequence[ast.AST], at: Context) -> Context | None:
        """Returns the context after the statements, or None if they always leave."""
        for statement in statements:
            self.contexts[statement] = at
            if (after := self._statement(statement, at)) is None:
                return None
            at = after
        return at

    def _if(self, node: ast.If, at: Context) -> Context | None:
        asks, outcomes = self._enter(node.test, at)
        blocks = [(node.body if outcome else node.orelse, c) for outcome, c in outcomes.items()]
        ends = [end for block, inner in blocks if (end := self._block(block, inner)) is not None]
        if not ends:
            return None
        # A script that refuses to run on Windows is still to be ported, so `raise` only guards.
        if asks and any(_stops(block) for block, _ in blocks):
            return at._replace(is_guarded=True)
        return ends[0] if len(ends) < len(blocks) else at

    def _statement(self, node: ast.AST, at: Context) -> Context | None:
        if isinstance(node, ast.If):
            return self._if(node, at)
        if isinstance(node, (ast.Assign, ast.AnnAssign)) and node.value:
            asks = self._expression(node.value, at)
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                if isinstance(target, (ast.Name, ast.Attribute)):
                    self._assign(target, node.value, asks, at)
                else:
                    self._expression(target, at)
                if asks and last_name(target) == "pytestmark":
                    at = at._replace(is_guarded=True)
            return at
        blocks = [getattr(node, name, []) for name in ("body", "orelse", "finalbody")]
        handlers, cases = getattr(node, "handlers", []), getattr(node, "cases", [])
        inner = {each for block in (*blocks, handlers, cases) for each in block}
        asks = (
            sum(self._expression(c, at) for c in self._scopes.children[node] if c not in inner) > 0
        )
        if isinstance(node, ast.Return) and isinstance(self._scopes.scope[node], FUNCTIONS):
            self._assign(self._scopes.scope[node], node.value, asks, at)
        if isinstance(node, (ast.Return, ast.Continue, ast.Break)):
            return None
        if isinstance(node, FUNCTIONS):
            self._values.pop(self._scopes.variable(node), None)
        if subject := getattr(node, "subject", None):
            cases = self._cases(self._value(subject), cases)
        if isinstance(node, (ast.For, ast.With)):
            items = (item.context_expr for item in getattr(node, "items", []))
            asks = any(last_name(getattr(item, "func", item)) == "suppress" for item in items)
        within = at._replace(is_tested=True, is_guarded=True) if asks or handlers else at
        for block in filter(None, [*blocks, *([each] for each in (*handlers, *cases))]):
            self._block(block, within._replace(branch=object()))
        return within if isinstance(node, ast.Assert) else at

    def _cases(self, subject: Any, cases: list[Any]) -> list[Any]:
        """The cases of a `match` that may be taken."""
        taken = []
        for case in cases:
            patterns = getattr(case.pattern, "patterns", [case.pattern])
            strings = [string_in(getattr(pattern, "value", None)) for pattern in patterns]
            if subject is _UNKNOWN or None in strings or subject in strings:
                taken.append(case)
            if isinstance(subject, str) and subject in strings and case.guard is None:
                break
        return taken
