"""llvm-rc in the place of rc.exe."""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from .. import options
from . import settings


def run(kit: Path, words: Sequence[str]) -> int:
    """llvm-rc would preprocess with Linux's headers, so cl does that."""
    *rest, source = words
    rest, outputs = options.taken_out(rest, "[-/]fo")
    output = outputs[-1] if outputs else str(Path(source).with_suffix(".res"))
    macros = ["-DRC_INVOKED", *(word for word in rest if word.lower() != "/nologo")]
    preprocess = [str(kit / "bin/cl"), *macros, "-E", "-TC", source]
    done = subprocess.run(preprocess, capture_output=True, check=False)
    sys.stderr.buffer.write(done.stderr)
    if done.returncode != 0:
        return done.returncode
    text = Path(f"{output}.rc")
    text.write_bytes(done.stdout)
    folders = [os.path.dirname(source) or ".", *(w[2:] for w in rest if w[1:2] == "I")]
    searched = [word for folder in folders if folder for word in ("-I", folder)]
    program = os.path.join(settings.read(kit).llvm_folder, "llvm-rc")
    return subprocess.call([program, "-no-preprocess", *searched, "-fo", output, "--", text])
