"""Compiles sources that have no build file, or those of a compilation database, where they are."""

from __future__ import annotations

import json
import os
import shlex
from pathlib import Path

from ..toolchain import cache
from .freshness import Outside
from .journal import Entry, Journal
from .request import Compile
from .system import Run, System

_SAYS_WHAT_TO_MAKE = ("dc", "device-c", "dw", "ptx", "cubin", "fatbin", "optix-ir", "ltoir")


class CompileList(System):
    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._folder = run.workspace.build
        self._states = run.workspace.work / "states.json"

    def _command(self, compile_: Compile, output: Path) -> str:
        words = compile_["words"]
        if compile_["tool"] == "cl":
            words = [*words, "-c", f"-Fo{output}"]
        else:
            has_mode = any(word.lstrip("-") in _SAYS_WHAT_TO_MAKE for word in words)
            words = [*words, *["-c"] * (not has_mode), "-o", str(output)]
        program = str(self.run.kit / "bin" / f"{compile_['tool']}.exe")
        command = shlex.join([program, *words, compile_["source"]])
        return f"cd {shlex.quote(compile_['folder'])} && exec {command}"

    def _run(self, compiles: dict[str, Compile]) -> None:
        # The slowest start first, so that no core waits for them at the end.
        def cost(name: str) -> tuple[bool, int]:
            return compiles[name]["tool"] == "nvcc", os.path.getsize(compiles[name]["source"])

        self._folder.mkdir(exist_ok=True)
        names = sorted(compiles, key=cost, reverse=True)
        for name in names:
            script = self._command(compiles[name], self._folder / f"{name}.obj")
            (self._folder / f"{name}.sh").write_bytes(os.fsencode(script))
        (self._folder / "scripts").write_text("".join(f"{name}.sh\n" for name in names))
        command = ["xargs", "-a", "scripts", "-n", "1", "-P", str(self.run.request.jobs), "sh"]
        self.run.steps.require("the compilation", command, self._folder)

    def build(self) -> None:
        wanted = {}
        for each in self.run.request.compiles:
            if os.path.isfile(each["source"]):
                wanted[cache.digest(json.dumps(each))] = each
            else:
                message = "The build names this file, and it does not exist. Generate it first."
                self.run.remarks.add_gap("missing-source", each["source"], message)

        def name_of(entry: Entry) -> str:
            return Path(entry["key"]).stem

        outside, journal = Outside([self.run.request.root]), Journal(self.run.workspace.work)
        states = json.loads(self._states.read_bytes()) if self._states.exists() else {}
        self._states.unlink(missing_ok=True)
        current = {
            name: entry
            for entry in journal.entries("compile")
            if (name := name_of(entry)) in wanted and states.get(name) == outside.state_of([entry])
        }
        journal.keep(current.values())
        try:
            if wanted.keys() - current.keys():
                self._run({name: each for name, each in wanted.items() if name not in current})
        finally:
            states = {name_of(e): outside.state_of([e]) for e in journal.entries("compile")}
            self._states.write_text(json.dumps({n: state for n, state in states.items() if state}))

    def products(self) -> dict[str, Path]:
        return {}
