"""Reads Python files for cuport, without running them. script.hpp describes the facts.

The arguments are the numbers FIRST and END. For each of the files FIRST.txt up to END.txt in this
folder, a line of JSON is added to facts-FIRST.txt there.
"""

from __future__ import annotations

import gc
import json
import sys
import tokenize
import warnings
from pathlib import Path

from facts import facts_of


def read(data: bytes) -> dict[str, object]:
    python = "Python {}.{}".format(*sys.version_info)
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return {"error": "Python does not read UTF-16"}
    try:
        return facts_of(data)
    except SyntaxError as error:
        return {"error": f"{python} cannot parse it: {error.msg}", "line": error.lineno or 0}
    except (ValueError, LookupError, tokenize.TokenError) as error:
        return {"error": f"{python} cannot parse it: {error}"}
    except (RecursionError, MemoryError):
        return {"error": "it is nested too deeply"}


def main(folder: Path, first: int, end: int) -> None:
    warnings.simplefilter("ignore")
    sys.setrecursionlimit(3000)
    # A tree has many objects and no cycles, and the collector would go over them again and again.
    gc.set_threshold(100_000)
    with (folder / f"facts-{first}.txt").open("wb", buffering=0) as output:
        for number in range(first, end):
            facts = json.dumps(read((folder / f"{number}.txt").read_bytes()), ensure_ascii=False)
            output.write(facts.encode(errors="replace") + b"\n")


main(Path(sys.argv[0]), int(sys.argv[1]), int(sys.argv[2]))
