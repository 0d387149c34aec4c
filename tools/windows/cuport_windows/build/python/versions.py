"""Chooses the versions of Python and of PyTorch to build for."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ...messages import Failure
from ...toolchain import python, python_packages, pytorch, pytorch_cuda
from ...toolchain.python_packages import normal_name
from ..request import Request
from .description import Description


class Versions(NamedTuple):
    python: str
    torch: str
    """It holds only if something requires PyTorch. Empty leaves the choice to the requirement."""


def _torch_versions(request: Request, project: Description) -> list[str]:
    """The user's; else that of the CUDA wheel; else the usual one, if the project allows it."""
    if request.torch:
        return list(dict.fromkeys(map(pytorch.chosen_version, request.torch)))
    if of_the_wheel := pytorch_cuda.version_of(request.torch_cuda):
        return [of_the_wheel]
    declared = [*project.declared_for_build, *project.dependencies]
    for_torch = [each for each in declared if normal_name(each) == "torch"]
    applying = python_packages.applicable(for_torch, python.PREFERRED_VERSIONS[0])
    specifier = ",".join(each.specifier for each in applying if each.specifier)
    return python_packages.allowed(specifier, [pytorch.chosen_version("")]) or [""]


def chosen(request: Request, project: Description) -> Iterator[Versions]:
    """The oldest Python comes first, since an abi3 wheel for it serves the others."""
    for each in request.python:
        python.check_version(each)
    given = sorted(set(request.python), key=lambda each: int(each.partition(".")[2]))
    for torch in _torch_versions(request, project):
        usual = pytorch.pythons_for(torch) if torch else python.PREFERRED_VERSIONS
        pythons = given or python_packages.allowed_pythons(project.requires_python, usual)[:1]
        if not pythons:
            raise Failure(
                f"the project requires Python {project.requires_python}; name one with --python"
            )
        yield from (Versions(each, torch) for each in pythons)
