"""Reads the device code that nvcc's front end keeps as C, in a file that ends with .gpu.

There, templates are instantiated, constant conditions are numbers, and each call names its
function. A function that the device has is declared, and one that only the host has is not.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Union

_ON_THE_DEVICE = re.compile(r"__(?:device|global|constant|shared)__")
_NAME = re.compile(r"\b[A-Za-z_]\w*")
_CALLED = re.compile(r"(?<![\w.>])([A-Za-z_]\w*)\(")
_LINE = re.compile(r'#line (\d+)(?: "(.*)")?')
_TOKEN = re.compile(r"""^#.*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|[\w.]+\(?|&&|\|\||\S""", re.M)
_INTEGER = re.compile(r"(\d+)U?L{0,2}")
_CAST = re.compile(r"__nv_bool|const|unsigned|int|long|char|short")
_KEYWORDS = frozenset(("sizeof", "__asm", "volatile", "__attribute__", "__alignof__"))
# These end a kernel or report an error. The last two kinds are of Microsoft's library and PyTorch.
_NEVER_RETURNS = re.compile(
    r"abort|_?exit|_wassert|__assertfail|__trap|unreachable|__(re)?throw|_invalid_parameter\w*"
    r"|_invoke_watson|_Z\w*(__throw_|9terminate|verbose_abort|St\d+_(X[a-z]|Throw_)"
    r"|torch(Check|InternalAssert)Fail)\w*"
)


class Group(NamedTuple):
    """What a pair of brackets holds."""

    opening: str
    """The bracket, which in a call follows the function's name."""
    items: list[Item]
    file: str
    line: int


Item = Union[str, Group]


class Call(NamedTuple):
    name: str
    constants: tuple[int | None, ...]
    """The value of each argument, where it is known."""
    file: str
    line: int


@dataclass
class Function:
    heading: str
    lines: list[str]
    """They start with the #line before its heading."""
    mentions: set[str] = field(default_factory=set)

    @property
    def is_kernel(self) -> bool:
        return "__global__" in self.heading

    @property
    def is_exported(self) -> bool:
        """Whether another file's kernels may call it, under -rdc."""
        return not re.search(r"\(static|__inline__|linkonce", self.heading)


def _tree(text: str) -> list[Item]:
    file, line = "", 0
    open_groups = [Group("", [], file, line)]
    for token in _TOKEN.findall(text):
        if token.startswith("#"):
            if place := _LINE.match(token):
                file, line = place[2] or file, int(place[1])
        elif token[-1] in "([{":
            # The heading of a function with an empty class among its parameters is cut short.
            if token == "{" and len(open_groups) == 2 and open_groups[1].opening != "{":
                open_groups.pop()
            open_groups.append(Group(token, [], file, line))
            open_groups[-2].items.append(open_groups[-1])
        elif token not in ")]}":
            open_groups[-1].items.append(token)
        elif len(open_groups) > 1 and open_groups.pop().opening == "{" and len(open_groups) == 1:
            break
    return open_groups[0].items


def _split(items: Sequence[Item], *separators: str) -> list[list[Item]]:
    parts: list[list[Item]] = [[]]
    for item in items:
        if isinstance(item, str) and item in separators:
            parts.append([])
        else:
            parts[-1].append(item)
    return parts


def _is(item: Item, opening: str) -> bool:
    return isinstance(item, Group) and item.opening == opening


class Effect(NamedTuple):
    """What running a piece of code does."""

    calls: list[Call]
    ending: str = ""
    """"jump" or "failure", if the code after it does not run."""


class DeviceCode:
    def __init__(self, text: str) -> None:
        self.functions: dict[str, Function] = {}
        self.tables: dict[str, set[str]] = {}
        """The names in the value of each variable, such as a table of virtual functions."""
        declared = set(_KEYWORDS)
        lines: list[str] = []
        place = ""
        for line in text.splitlines():
            if line.startswith("#line"):
                place = line
            elif _ON_THE_DEVICE.search(line):
                left, _, value = line.partition(" = ")
                names = _NAME.findall(left)
                declared.update(names)
                if "_Z" in value:
                    self.tables[names[-1]] = set(_NAME.findall(value))
                elif not line.rstrip().endswith(";") and (called := _CALLED.findall(line)):
                    lines = [place]
                    self.functions[called[-1]] = Function(line, lines)
            lines.append(line)
        self.undeclared: set[str] = set()
        """What is called and never declared. That includes the compiler's own helpers."""
        for function in self.functions.values():
            code = "\n".join(line for line in function.lines if not line.startswith("#"))
            function.mentions = set(_NAME.findall(code))
            self.undeclared.update(_CALLED.findall(code))
        self.undeclared -= declared

    def parsed(self, name: str) -> tuple[list[str], list[Item]]:
        """The names of a function's parameters, and its body."""
        items = _tree("\n".join(self.functions[name].lines))
        heading = next((each for each in items if _is(each, name + "(")), None)
        parameters = _split(heading.items, ",") if isinstance(heading, Group) else []
        return [_declared_by(each) for each in parameters], items[-1:]

    def calls(self, name: str, arguments: Sequence[int | None] = ()) -> list[Call]:
        """The calls that a function can make with these arguments, but those that report errors."""
        parameters, body = self.parsed(name)
        code = "\n".join(self.functions[name].lines)
        constants = {
            parameter: value
            for parameter, value in zip(parameters, arguments)
            if value is not None and parameter and not _is_changed(parameter, code)
        }
        effect = _Run(self, constants).block(body)
        made = [] if effect.ending == "failure" else effect.calls
        return [call for call in made if call.name not in parameters]


def _declared_by(parameter: Sequence[Item]) -> str:
    for item in parameter:
        if isinstance(item, Group) and item.items[:1] == ["*"]:
            return _declared_by(item.items)
    return parameter[-1] if parameter and isinstance(parameter[-1], str) else ""


def _is_changed(variable: str, code: str) -> bool:
    name = re.escape(variable)
    change = rf"(&|\+\+|--){name}\b|\b{name}\)?(\+\+|--| ([-+*/%&|^]|<<|>>)?= )"
    return re.search(change, code) is not None


class _Run(NamedTuple):
    """Follows a function's statements, and leaves out the branches that constants rule out."""

    code: DeviceCode
    constants: Mapping[str, int]

    def value(self, items: Sequence[Item]) -> int | None:
        for operator, deciding in (("||", True), ("&&", False)):
            operands = _split(items, operator)
            if len(operands) > 1:
                values = [self.value(each) for each in operands]
                if any(each is not None and bool(each) == deciding for each in values):
                    return int(deciding)
                return None if None in values else int(not deciding)
        if len(items) == 2 and items[0] == "!":
            operand = self.value(items[1:])
            return None if operand is None else int(not operand)
        if len(items) == 2 and isinstance(items[0], Group) and items[0].opening == "(":
            is_cast = all(isinstance(w, str) and _CAST.fullmatch(w) for w in items[0].items)
            operand = self.value(items[1:]) if is_cast else None
            return operand if operand in (0, 1) else None
        sides = _split(items, "=", "!")
        if len(sides) == 3 and not sides[1] and "=" in items:
            left, right = self.value(sides[0]), self.value(sides[2])
            return None if None in (left, right) else int((left == right) != ("!" in items))
        return self._single_value(items[0]) if len(items) == 1 else None

    def _single_value(self, item: Item) -> int | None:
        if isinstance(item, str):
            number = _INTEGER.fullmatch(item)
            return int(number[1]) if number else self.constants.get(item)
        if item.opening == "(":
            return self.value(item.items)
        function = self.code.functions.get(item.opening[:-1])
        if function is None:
            return None
        # Such a function may say whether it runs on the device.
        code = "".join(line for line in function.lines if not line.startswith("#"))
        result = re.search(r"\)\{\{return (?:\(\(__nv_bool\))?(\d+)\)?; *\}\}", code)
        return int(result[1]) if result else None

    def expression(self, items: Sequence[Item]) -> Effect:
        if "?" in items:
            condition, rest = _split(items, "?")[0], items[items.index("?") + 1 :]
            chosen, *others = _split(rest, ":")
            other = [item for each in others for item in each]
            return self._choice(condition, self.expression(chosen), self.expression(other))
        for operator in ("||", "&&"):
            if operator in items:
                at = items.index(operator)
                branches = [self.expression(items[at + 1 :]), Effect([])]
                return self._choice(items[:at], *branches[:: 1 if operator == "&&" else -1])
        calls: list[Call] = []
        ending = ""
        for group in (item for item in items if isinstance(item, Group)):
            inside = self.expression(group.items)
            calls += inside.calls
            ending = ending or inside.ending
            if name := group.opening[:-1]:
                arguments = tuple(self.value(each) for each in _split(group.items, ","))
                calls.append(Call(name, arguments, group.file, group.line))
                ending = "failure" if _NEVER_RETURNS.fullmatch(name) else ending
        return Effect(calls, ending)

    def _choice(self, condition: Sequence[Item], if_true: Effect, if_false: Effect) -> Effect:
        calls = self.expression(condition).calls
        value = self.value(condition)
        possible = [if_true, if_false] if value is None else [if_true if value else if_false]
        working = [each for each in possible if each.ending != "failure"]
        calls += [call for each in working for call in each.calls]
        is_left = all(each.ending for each in working)
        return Effect(calls, ("jump" if working else "failure") if is_left else "")

    def block(self, items: Sequence[Item], switched_on: int | None = None) -> Effect:
        """`switched_on` is the constant by which a switch enters the block."""
        statements = list(self._statements(list(items)[::-1]))
        cases = [case for labels, _ in statements for case in labels]
        entry = str(switched_on) if str(switched_on) in cases else "default"
        calls: list[Call] = []
        # A run of statements that ends in a failure does no work.
        run: list[Call] = []
        ending = "" if switched_on is None else "jump"
        for labels, effect in statements:
            if labels and (switched_on is None or entry in labels or "goto" in labels):
                calls, run, ending = calls + run, [], ""
            if not ending:
                run += effect.calls
                ending = effect.ending
                if ending == "failure" and cases:
                    run, ending = [], "jump"
        return Effect(calls + run, ending)

    def _statements(self, stack: list[Item]) -> Iterator[tuple[list[str], Effect]]:
        """Each with its labels: a case's value, "default" or "goto". The first item is the last."""
        while stack:
            labels = []
            while stack and (stack[-1] == "case" or stack[-2:-1] == [":"]):
                words = _taken_until(stack, ":")
                is_case = words[0] == "case"
                plain = "default" if words == ["default"] else "goto"
                labels.append(str(self.value(words[1:])) if is_case else plain)
            yield labels, self._statement(stack)

    def _statement(self, stack: list[Item], switched_on: int | None = None) -> Effect:
        first = stack.pop() if stack else ";"
        if isinstance(first, Group) and first.opening == "{":
            return self.block(first.items, switched_on)
        if first == "if":
            condition, if_true, if_false = [stack.pop()], self._statement(stack), Effect([])
            if stack[-1:] == ["else"]:
                stack.pop()
                if_false = self._statement(stack)
            return self._choice(condition, if_true, if_false)
        if first in ("while", "for"):
            condition = [stack.pop()]
            return Effect(self._choice(condition, self._statement(stack), Effect([])).calls)
        if first == "do":
            body = self._statement(stack)
            return body if body.ending == "failure" else Effect(body.calls)
        if first == "switch":
            condition = [stack.pop()]
            value = self.value(condition)
            opens = stack[-1]
            body = self._statement(stack, value)
            is_left = value is not None and isinstance(opens, Group) and not _breaks(opens)
            has_default = isinstance(opens, Group) and "default" in opens.items
            ending = body.ending if is_left and has_default else ""
            return Effect(self.expression(condition).calls + body.calls, ending)
        stack += [] if first == "return" else [first]
        effect = self.expression(_taken_until(stack, ";"))
        is_jump = first in ("return", "goto", "break", "continue")
        return Effect(effect.calls, effect.ending or ("jump" if is_jump else ""))


def _breaks(group: Group) -> bool:
    return any(
        _breaks(each) if isinstance(each, Group) else each in ("break", "goto")
        for each in group.items
    )


def _taken_until(stack: list[Item], end: str) -> list[Item]:
    taken = []
    while stack and (item := stack.pop()) != end:
        taken.append(item)
    return taken
