"""Decides whose each diagnostic is: a finding in the user's code, or a failure of cuport's."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from ..toolchain import cache, dropin, headers
from ..toolchain.headers import Headers
from . import diagnostics, report
from .compiling import Result
from .diagnostics import Diagnostic
from .plan import Unit
from .report import Finding, Gap, Place

# nvcc only warns of these calls to host functions, and drops the code that makes them.
_HOST_CALLS = ("20011", "20013", "20014")
_AFTER_A_WARNING = {
    **dict.fromkeys(_HOST_CALLS, "If a kernel reaches this call, nvcc drops the kernel's code."),
    "implicit-function-declaration": "If Windows lacks the function, the link fails (LNK2019).",
}

# What Microsoft's library has and the stand-in does not.
_LACKING_HEADERS = re.compile(
    r"'(syncstream|spanstream|stacktrace|expected|print|generator|mdspan|flat_map"
    r"|flat_set|stdfloat|stdatomic\.h|threads\.h|yvals_core\.h|ppl\w*\.h|concrt\.h|atl\w+\.h)"
    r"' file not found"
)
_LACKING_NAMES = re.compile(r"""namespace ["']std::(ranges|views|chrono)\b""")
_WORD_OPERATOR = r'[^"/]*\b(and|or|not|xor)\b'
# nvcc spells out the result type of Microsoft's math templates, in some two hundred characters.
_COMPUTED_RESULT = re.compile(r'(?<=function\(")std::conditional<.*?> ::type  ::(?=\w+<)')
_MISSING = re.compile(r"'(.+)' file not found")


class Blame:
    def __init__(self, system: Headers) -> None:
        self._math = f"{headers.MATH_MODEL}/"
        self._stand_ins = _prefixes([*system.stand_ins, headers.OWN])
        self._microsofts = _prefixes(system.microsofts)
        libraries = _prefixes([*dropin.find().include_folders, Path("/usr/include")])
        self._foreign = self._stand_ins + self._microsofts + libraries
        self._downloads = re.compile(re.escape(f"{cache.root()}/") + "(?!results/)")
        self._has_microsofts_library = headers.OWN / "cxx" not in system.stand_ins

    def is_users(self, path: str) -> bool:
        is_foreign = path.startswith(self._foreign) or self._downloads.match(path)
        return not is_foreign and Path(path).is_file()

    def judge(self, unit: Unit, result: Result) -> tuple[list[Finding], Gap | None]:
        findings, failure = self._judge(unit, result, result.diagnostics)
        for output in [] if failure else result.hidden:
            findings += self._judge(unit, result, output)[0]
        return findings, failure

    def doubts(self, unit: Unit, result: Result) -> list[Gap]:
        """What cl.exe refuses in some places and takes in others."""
        message = "This narrows in braces. Only cl.exe can tell an error (C2398) from a warning."
        return [
            Gap("narrowing", each.place, message)
            for each in diagnostics.parse(result.diagnostics, unit.folder)
            if each.code.startswith("c++11-narrowing")
            and each.place
            and self.is_users(each.place.path)
        ]

    def _judge(self, unit: Unit, result: Result, output: str) -> tuple[list[Finding], Gap | None]:
        findings = []
        has_error = False
        for each in diagnostics.parse(output, unit.folder):
            if not each.is_error:
                findings += self._warning(each)
            elif not self._is_ours(each, result):
                findings.append(self._error(each, unit, result))
                has_error = True
            elif not has_error:
                # Whatever comes after it may only follow from it.
                return findings, self._failure(each, unit)
        if result.succeeded or has_error:
            return findings, None
        last_words = " ".join(output.split()[-40:]) or "It said nothing."
        message = f"The compiler failed, and gave no error in the code. {last_words}"
        return findings, Gap("toolchain", Place(str(unit.source)), message, is_failure=True)

    def _users_place(self, each: Diagnostic) -> Place | None:
        places = [each.place, *each.callers] if each.place else []
        return next((place for place in places if self.is_users(place.path)), None)

    def _is_ours(self, each: Diagnostic, result: Result) -> bool:
        if each.place is None:
            return each.tool == "clang" or "died" in each.text
        if each.place.path.startswith(self._microsofts) and _MISSING.fullmatch(each.text):
            return True
        if not self._has_microsofts_library and (
            _LACKING_HEADERS.match(each.text) or _LACKING_NAMES.search(each.text)
        ):
            return True
        if each.place.path.startswith(self._math):
            return self._users_place(each) is None
        # cl.exe takes what NVIDIA's front end writes for it, and clang nearly always does.
        is_in_rewritten_library = result.reached_host_step and not self.is_users(each.place.path)
        return each.place.path.startswith(self._stand_ins) or is_in_rewritten_library

    def _failure(self, each: Diagnostic, unit: Unit) -> Gap:
        where = f" at {each.place}" if each.place else ""
        reached = self._users_place(each)
        where += f", from {reached}" if reached and reached != each.place else ""
        message = (
            f"cuport's stand-ins for Microsoft's compiler and headers failed{where}: {each.text}. "
            "That is no finding in your code; --headers takes Microsoft's own."
        )
        return Gap("stand-in", Place(str(unit.source)), message, is_failure=True)

    def _warning(self, each: Diagnostic) -> list[Finding]:
        place = self._users_place(each)
        is_in_reach = each.place and (each.place == place or each.place.path.startswith(self._math))
        if place is None or not is_in_reach or each.code not in _AFTER_A_WARNING:
            return []
        return [Finding(report.COMPILE_WARNING, place, each.text, [_AFTER_A_WARNING[each.code]])]

    def _error(self, each: Diagnostic, unit: Unit, result: Result) -> Finding:
        if each.place is None:
            is_option = each.tool in ("nvcc", "cl")
            rule = report.BUILD_OPTION if is_option else report.COMPILE_ERROR
            path = unit.build_file if is_option and unit.build_file else unit.source
            return Finding(rule, Place(str(path)), f"{each.tool}: {each.text}")
        rule = report.MISSING_HEADER if _MISSING.fullmatch(each.text) else report.COMPILE_ERROR
        place = self._users_place(each) or self._including(each.place.path, unit, result)
        details = [] if place == each.place else [f"The compiler says so at {each.place}."]
        if not unit.has_dropin and re.match(_WORD_OPERATOR, report.line_at(place)):
            details.append(
                "`and`, `or` and `not` are no operators by default. The drop-in cures it."
            )
        return Finding(rule, place, _COMPUTED_RESULT.sub("", each.text), details)

    def _including(self, header: str, unit: Unit, result: Result) -> Place:
        """The user's #include that led to a header. The preprocessor resumes on the next line."""
        for steps in result.files:
            is_inside = False
            for line, _, path in (step.partition(" ") for step in steps):
                if is_inside and self.is_users(path):
                    return Place(path, int(line) - 1)
                is_inside |= path == header
        return Place(str(unit.source))


def _prefixes(folders: Sequence[Path]) -> tuple[str, ...]:
    return tuple(f"{folder}/" for folder in folders)
