"""What Linux asks for, and what it is told. machine.py is the other side."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import Any

# A test may start a Python with an environment of its own, which then has no job.
_FILE = os.environ.get("CUPORT_JOB")

JOB: dict[str, Any] = json.loads(Path(_FILE).read_bytes()) if _FILE else {}
FACTS: dict[str, Any] = {}
# Only the first process of a job notes anything.
IS_FIRST = "CUPORT_JOB_HAS_STARTED" not in os.environ
os.environ["CUPORT_JOB_HAS_STARTED"] = "1"


def note(**facts: Any) -> None:
    """They are written at once, since the process may crash."""
    FACTS.update(facts)
    if IS_FIRST:
        Path(JOB["facts"]).write_text(json.dumps(FACTS))


def is_projects(file: str) -> bool:
    return file[:1] != "<" and Path(os.path.abspath(file)).is_relative_to(JOB["copy"])
