"""What the strings of a script are given to: a compiler, the linker, pip or the like."""

from __future__ import annotations

import ast
from collections import defaultdict

from flow import ANY_KEY, Flow, Keys, State
from scopes import Scopes, last_name, string_in

# The keywords, keys and attributes that setuptools and PyTorch read. Each has the uses of what it
# holds, by the key that the value has there.
_LABELS: dict[str, dict[Keys, str]] = {
    "extra_compile_args": {(): "compiler", ("cxx",): "compiler", ("nvcc",): "nvcc"},
    "extra_cflags": {(): "compiler"},
    "extra_cuda_cflags": {(): "nvcc"},
    "extra_link_args": {(): "linker"},
    "extra_ldflags": {(): "linker"},
    "libraries": {(): "libraries"},
    "TORCH_CUDA_ARCH_LIST": {(): "architectures"},
    "install_requires": {(): "requirements"},
    "setup_requires": {(): "requirements"},
    "tests_require": {(): "requirements"},
    "extras_require": {(ANY_KEY,): "requirements"},
}
_LOADERS = {"CDLL", "PyDLL", "LoadLibrary", "load_library"}


def roots_by_use(scopes: Scopes, flow: Flow) -> dict[str, list[State]]:
    roots: dict[str, list[State]] = defaultdict(list)
    keys_in_file: set[str | None] = set()

    def add(label: str | None, given: Keys, value: ast.AST) -> None:
        keys_in_file.add(label)
        for keys, use in _LABELS.get(label or "", {}).items():
            if keys[: len(given)] == given:
                roots[use].append((value, keys[len(given) :], None))

    # The values whose use the file does not show, since it exports them or passes them on.
    leaving: list[ast.AST] = []
    read = set()
    has_cffi = any(path.partition(".")[0] == "cffi" for _, path in scopes.imports)
    for node in scopes.nodes:
        if isinstance(node, (ast.Name, ast.Attribute)) and node not in flow.targets:
            read.add(scopes.variable(node))
        elif isinstance(node, ast.keyword):
            add(node.arg, (), node.value)
        elif isinstance(node, ast.Dict):
            for key, value in zip(node.keys, node.values):
                add(string_in(key), (), value)
        elif isinstance(node, ast.Call) and not flow.callee(node):
            name, package = last_name(node.func), scopes.path(node.func).partition(".")[0]
            leaving += (*node.args, *(each.value for each in node.keywords))
            if (name in _LOADERS and package in ("ctypes", "torch")) or (
                has_cffi and name == "dlopen"
            ):
                roots["loader"] += ((each, (), None) for each in node.args[:1])
    for (scope, name), stores in flow.stores.items():
        for store in stores:
            labels = store.keys if scope else (name, *store.keys)
            for index, label in enumerate(labels):
                add(label, labels[index + 1 :], store.value)
    exported = [variable for variable in flow.stores if variable not in read]
    for variable in exported:
        roots["unknown"] += flow.held_by(variable, (), None)
    # A dict with PyTorch's keys is meant for PyTorch, wherever it goes.
    for keys, use in _LABELS["extra_compile_args"].items():
        if keys and keys[0] in keys_in_file:
            roots[use] += ((each, keys, None) for each in leaving)
            roots[use] += (state for each in exported for state in flow.held_by(each, keys, None))
    return roots
