"""What a Python project says of itself, and what has to be installed to build and test it."""

from __future__ import annotations

import importlib.metadata
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ...messages import Failure
from ...toolchain import python_packages
from ...toolchain.python_packages import normal_name
from ..workspace import Workspace

LEGACY_BACK_END = "setuptools.build_meta:__legacy__"
TEST_GROUPS = ("test", "tests", "testing")

# Projects that are built with --no-build-isolation import these without declaring them. An index is
# never asked for any other import by its name, which might be that of a stranger's package.
_NAMED_LIKE_THEIR_MODULES = """
    cffi cmake cuport einops expecttest hypothesis jinja2 nanobind numpy packaging parameterized
    psutil pybind11 requests scipy setuptools setuptools_scm torch torchvision tqdm wheel"""
_USUALLY_INSTALLED = {
    **{name: name for name in _NAMED_LIKE_THEIR_MODULES.split()},
    "Cython": "cython", "PIL": "pillow", "pkg_resources": "setuptools<81",
    "skbuild": "scikit-build", "yaml": "pyyaml", "cuport.torch": "torch",
}  # fmt: skip
_IMPORT = re.compile(rb"(?:^|[;:])[ \t]*(?:from[ \t]+([\w.]+)|import[ \t]+([\w.,\t ]+))", re.M)
_DROPIN_FOR_PYTORCH = re.compile(rb"\bcuport_dropin\b(?![ \t]+import[ \t]+setup\b)")
_TEST_FILE = re.compile(r"(test_.*|.*_test|conftest)\.py")


def _imported_by(files: Iterable[Path], folders: list[Path]) -> set[str]:
    """The top-level modules that these files import, through the project's own modules too."""
    waiting = list(files)
    seen: set[Path] = set()
    foreign: set[str] = set()
    while waiting:
        file = waiting.pop()
        if file in seen or not file.is_file():
            continue
        seen.add(file)
        lists = (os.fsdecode(one or other) for one, other in _IMPORT.findall(file.read_bytes()))
        modules = {each.strip().partition(" ")[0] for text in lists for each in text.split(",")}
        # All that a copy of the drop-in offers, but for `setup`, needs PyTorch.
        if _DROPIN_FOR_PYTORCH.search(file.read_bytes()):
            foreign.add("torch")
        foreign |= modules & {"cuport.torch"}
        names = {each.partition(".")[0] for each in modules}
        for name in names - {""} - foreign:
            places = [each / name for each in (file.parent, *folders)]
            own = [each.with_suffix(".py") for each in places if each.with_suffix(".py").is_file()]
            # A folder such as third_party/pybind11 is not the module, unless Python code is in it.
            packages = [each for each in places if any(each.glob("*.py"))]
            waiting += own + [
                path for each in packages if each not in seen for path in each.rglob("*.py")
            ]
            seen.update(packages)
            if not own and not any((each / "__init__.py").is_file() for each in packages):
                foreign.add(name)
    return foreign


def installed_here(module: str) -> list[str]:
    """The release that gives the user's own Python this module, if it came from an index."""
    for each in importlib.metadata.distributions() if module else ():
        if any(file.parts[0] in (module, f"{module}.py") for file in each.files or ()):
            is_from_an_index = each.read_text("direct_url.json") is None
            return [f"{each.metadata['Name']}=={each.version}"] * is_from_an_index
    return []


def _tests_in(folder: Path) -> Iterator[Path]:
    return (each for each in folder.rglob("*.py") if _TEST_FILE.fullmatch(each.name))


def _strings(value: Any, what: str) -> list[str]:
    if not isinstance(value, list) or not all(isinstance(each, str) for each in value):
        raise Failure(f"{what} must be a list of strings")
    return value


class Description:
    def __init__(self, workspace: Workspace) -> None:
        """Its paths are those in the copy."""
        build_file, self._top = workspace.build_file, workspace.copy
        self.folder = build_file if build_file.is_dir() else build_file.parent
        self._shown = workspace.root / self.folder.relative_to(self._top) / "pyproject.toml"
        toml = self.folder / "pyproject.toml"
        self._toml = python_packages.read_toml(toml, self._shown) if toml.is_file() else {}
        is_named = build_file.suffix == ".py"
        self.script = build_file if is_named else self.folder / "setup.py"
        """It calls setup() or load(), and need not exist."""
        text = self.script.read_bytes() if self.script.is_file() else b""
        self.is_setup = self.script.name == "setup.py" or bool(
            re.search(rb"\b(setuptools|distutils)\b", text) and re.search(rb"\bsetup\s*\(", text)
        )
        self.makes_a_wheel = self.is_setup and (
            self.script.is_file() or bool(self._table("build-system") or self._table("project"))
        )
        declared = self._table("build-system") if self.script.name == "setup.py" else {}
        self.back_end = str(declared.get("build-backend", LEGACY_BACK_END))
        self.back_end_path = self._list(declared, "backend-path")
        self.declared_for_build = self._list(declared, "requires")
        self.requires_python = str(self._table("project").get("requires-python", ""))
        self.dependencies = self._list(self._table("project"), "dependencies")
        is_setuptools = self.back_end.startswith("setuptools")
        self._usual = ["ninja", "packaging", *["setuptools", "wheel"] * is_setuptools]
        runs_cmake = not is_setuptools or b"cmake" in text.lower()
        self._usual += ["cmake"] * (runs_cmake and any(self.folder.rglob("CMakeLists.txt")))

    def _table(self, name: str) -> dict[str, Any]:
        table = self._toml.get(name, {})
        if not isinstance(table, dict):
            raise Failure(f"{self._shown}: {name} must be a table")
        return table

    def _list(self, table: dict[str, Any], name: str) -> list[str]:
        return _strings(table.get(name, []), f"{self._shown}: {name}")

    def _upwards(self) -> list[Path]:
        """A script that calls load() may lie deep in its project, and setup.py is at the top."""
        above = [each for each in self.folder.parents if each.is_relative_to(self._top)]
        return [self.folder, *([] if self.makes_a_wheel else above)]

    @property
    def folder_of_tests(self) -> Path:
        having = (each for each in self._upwards() if any(_tests_in(each)))
        return next(having, self.folder)

    def _undeclared(self, modules: Iterable[str]) -> list[str]:
        return [_USUALLY_INSTALLED[each] for each in sorted(modules) if each in _USUALLY_INSTALLED]

    def _imports(self, files: Iterable[Path]) -> set[str]:
        return _imported_by(files, [*self._upwards(), self.folder / "src"])

    def for_build(self) -> list[str]:
        imported = self._undeclared(self._imports([self.script]))
        return [*self.declared_for_build, *self._usual, *imported, *["torch"] * (not self.is_setup)]

    def _listed(self) -> Iterator[str]:
        yield from self.dependencies
        for file in (file for each in self._upwards() for file in each.glob("requirements*.txt")):
            lines = file.read_text(encoding="utf-8-sig", errors="replace").splitlines()
            yield from (re.split(r"\s(#|--|\\)", line)[0].strip() for line in lines)

    def that_provide(self, module: str) -> list[str]:
        """The project's own requirements that are named like the module, or else a usual one."""
        own = [each for each in self._listed() if normal_name(each) == normal_name(module) != ""]
        return own or self._undeclared([module])

    def _group(self, name: str, outer: tuple[str, ...] = ()) -> Iterator[str]:
        members = self._table("dependency-groups").get(name, [])
        if name in outer or not isinstance(members, list):
            raise Failure(f"{self._shown}: the group {name} must be a list, and not include itself")
        for each in members:
            if isinstance(each, dict):
                yield from self._group(str(each.get("include-group")), (*outer, name))
            else:
                yield str(each)

    def for_tests(self) -> list[str]:
        """Beside those that the wheel declares."""
        files = _tests_in(self.folder_of_tests)
        modules = self._imports([*files, *([] if self.is_setup else [self.script])])
        groups = [each for name in TEST_GROUPS for each in self._group(name)]
        listed = [each for module in modules for each in self.that_provide(module)]
        return ["pytest", "ninja", *groups, *listed]
