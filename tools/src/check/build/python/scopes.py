"""Which variable each name is, and what it was imported as."""

from __future__ import annotations

import ast
from typing import Optional

# A variable's scope and name. Attributes have no scope: all of one name count as one variable.
Variable = tuple[Optional[ast.AST], str]
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_SCOPES = (*FUNCTIONS, ast.Lambda, ast.ClassDef, ast.Module)
# The parser makes one node of each of these kinds, which has many parents.
_SHARED = (ast.expr_context, ast.operator, ast.boolop, ast.unaryop, ast.cmpop)


def string_in(node: ast.AST | None) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def last_name(node: ast.AST) -> str:
    return node.id if isinstance(node, ast.Name) else getattr(node, "attr", "")


class Scopes:
    def __init__(self, tree: ast.Module) -> None:
        # Every node, in the order of the text, and each node's relatives and innermost scope.
        self.nodes: list[ast.AST] = []
        self.parent: dict[ast.AST, ast.AST] = {}
        self.children: dict[ast.AST, list[ast.AST]] = {}
        self.scope: dict[ast.AST, ast.AST] = {}
        self.imports: list[tuple[ast.stmt, str]] = []
        self._paths: dict[Variable, str] = {}
        self._bound: set[Variable] = set()
        self._outer: set[Variable] = set()
        self._tree = tree
        pending: list[ast.AST] = [tree]
        while pending:
            node = pending.pop()
            scope = node if isinstance(node, _SCOPES) else self.scope[node]
            children = self.children[node] = [
                c for c in ast.iter_child_nodes(node) if not isinstance(c, _SHARED)
            ]
            for child in children:
                self.parent[child], self.scope[child] = node, scope
                self._bind(child, scope)
            self.nodes.append(node)
            pending += reversed(children)

    def _bind(self, node: ast.AST, scope: ast.AST) -> None:
        if isinstance(node, ast.Name):
            if isinstance(node.ctx, ast.Store):
                self._bound.add((scope, node.id))
        elif isinstance(node, ast.arg):
            self._bound.add((scope, node.arg))
        elif isinstance(node, (*FUNCTIONS, ast.ClassDef)):
            self._bound.add((scope, node.name))
        elif isinstance(node, (ast.Global, ast.Nonlocal)):
            self._outer.update((scope, name) for name in node.names)
        elif isinstance(node, (ast.Import, ast.ImportFrom)):
            prefix = ""
            if isinstance(node, ast.ImportFrom):
                prefix = "." * node.level + (f"{node.module}." if node.module else "")
            for alias in node.names:
                self.imports.append((node, prefix + alias.name))
                # `import a.b` binds `a`.
                name = alias.name if alias.asname else alias.name.partition(".")[0]
                self._bound.add((scope, alias.asname or name))
                self._paths.setdefault((scope, alias.asname or name), prefix + name)

    def variable(self, node: ast.AST) -> Variable:
        """The variable of a name, an attribute, a parameter or a function's definition."""
        if isinstance(node, ast.Attribute):
            return None, node.attr
        name = node.id if isinstance(node, ast.Name) else getattr(node, "arg", "")
        name = node.name if isinstance(node, FUNCTIONS) else name
        scope = innermost = self.scope[node]
        while scope is not self._tree:
            if (scope, name) in self._bound and (scope, name) not in self._outer:
                if not isinstance(scope, ast.ClassDef):
                    break
                if scope is innermost:
                    return None, name
            scope = self.scope[scope]
        return scope, name

    def path(self, node: ast.AST) -> str:
        """The dotted name of what was imported, or of what the file does not define; else ""."""
        if isinstance(node, ast.Attribute):
            owner = self.path(node.value)
            return owner and f"{owner}.{node.attr}"
        if not isinstance(node, ast.Name):
            return ""
        variable = self.variable(node)
        is_own = variable in self._bound or variable[0] is None
        return self._paths.get(variable, "" if is_own else node.id)
