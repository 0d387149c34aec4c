"""Reads Python files for cuport, without running them. script.hpp describes the facts.

The arguments are a folder and the numbers FIRST and END. For each of the files FIRST.txt up to
END.txt in the folder, a line of JSON is added to facts.txt there.
"""

from __future__ import annotations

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
    if sys.version_info < (3, 9):  # noqa: UP036
        sys.exit("Python 3.9 or later is needed")
    warnings.simplefilter("ignore")
    sys.setrecursionlimit(3000)
    with (folder / "facts.txt").open("wb", buffering=0) as output:
        for number in range(first, end):
            facts = json.dumps(read((folder / f"{number}.txt").read_bytes()), ensure_ascii=False)
            output.write(facts.encode(errors="replace") + b"\n")


main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
