"""JUnit XML."""

from __future__ import annotations

import os
import re
from pathlib import Path
from xml.etree import ElementTree
from xml.sax.saxutils import escape

from ..messages import Failure
from . import output
from .workspace import Workspace

_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write_one_case(path: Path, name: str, seconds: float, failure: str, log: str) -> None:
    """`failure` is empty if the case passed."""
    common = {"name": name, "time": f"{seconds:.3f}"}
    suite = ElementTree.Element("testsuite", common, tests="1", failures=str(int(bool(failure))))
    case = ElementTree.SubElement(suite, "testcase", common, classname=name)
    if failure:
        ElementTree.SubElement(case, "failure", message=failure)
    ElementTree.SubElement(case, "system-out").text = _NOT_IN_XML.sub("\ufffd", log)
    ElementTree.ElementTree(suite).write(path, encoding="UTF-8", xml_declaration=True)


def check(wanted: Path) -> None:
    if wanted.is_dir():
        raise Failure(f"--junit: {wanted} is a folder")
    output.check("--junit", wanted.parent)


def deliver(workspace: Workspace, wanted: Path) -> None:
    root = escape(str(workspace.root), {'"': "&quot;"}).encode(errors="replace")
    wanted.parent.mkdir(parents=True, exist_ok=True)
    wanted.write_bytes(workspace.report.read_bytes().replace(os.fsencode(workspace.copy), root))
