"""C's types with one system's sizes and offsets, from the debug information in clang's LLVM IR."""

from __future__ import annotations

import enum
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

_NODE = re.compile(r"^(!\d+) = (?:distinct )?!(\w*)[({](.*)[)}]$", re.MULTILINE)
_FIELD = re.compile(r'(\w+): ("[^"]*"|[^,]*)')


class Kind(enum.Enum):
    VOID = enum.auto()
    INTEGER = enum.auto()
    REAL = enum.auto()
    POINTER = enum.auto()
    ARRAY = enum.auto()
    STRUCT = enum.auto()
    UNION = enum.auto()
    INCOMPLETE = enum.auto()
    FUNCTION = enum.auto()


_KINDS = {
    "DW_TAG_pointer_type": Kind.POINTER,
    "DW_TAG_reference_type": Kind.POINTER,
    "DW_TAG_array_type": Kind.ARRAY,
    "DW_TAG_structure_type": Kind.STRUCT,
    "DW_TAG_class_type": Kind.STRUCT,
    "DW_TAG_union_type": Kind.UNION,
    "DW_TAG_enumeration_type": Kind.INTEGER,
}


@dataclass(frozen=True)
class Member:
    name: str
    type: Type
    first_bit: int = 0
    bits: int = 0

    @property
    def offset(self) -> int:
        return self.first_bit // 8


@dataclass(eq=False)
class Type:
    """Typedefs and qualifiers are seen through."""

    kind: Kind
    name: str = ""
    size: int = 0
    members: list[Member] = field(default_factory=list)
    """A pointer's or an array's one member is what it points to or holds. A function's are its
    result and then its parameters."""
    values: dict[str, int] = field(default_factory=dict)
    """An enum's."""

    @property
    def target(self) -> Type:
        return self.members[0].type

    @property
    def is_callback(self) -> bool:
        return self.kind is Kind.POINTER and self.target.kind is Kind.FUNCTION

    def reachable(self) -> Iterator[Type]:
        """Itself, and every type that it holds or points to."""
        seen, waiting = {self}, [self]
        while waiting:
            each = waiting.pop()
            yield each
            new = [member.type for member in each.members if member.type not in seen]
            seen.update(new)
            waiting += new


class _Reader:
    def __init__(self, module: str) -> None:
        self.nodes = {number: (kind, body) for number, kind, body in _NODE.findall(module)}
        self._types = {"null": Type(Kind.VOID, "void")}

    def fields(self, node: str) -> dict[str, str]:
        return {name: value.strip('"') for name, value in _FIELD.findall(self.nodes[node][1])}

    def _items(self, node: str | None) -> list[str]:
        return self.nodes[node][1].replace(",", " ").split() if node else []

    def type(self, node: str) -> Type:
        if node in self._types:
            return self._types[node]
        fields = self.fields(node)
        kind = self._kind(node, fields)
        if kind is None:
            seen_through = self._types[node] = self.type(fields.get("baseType", "null"))
            # A struct without a tag goes by its first typedef.
            seen_through.name = seen_through.name or fields.get("name", "")
            return seen_through
        # It is entered before it is filled, since a struct may point to itself.
        new = self._types[node] = Type(
            kind, fields.get("name", ""), int(fields.get("size", 0)) // 8
        )
        if kind is Kind.FUNCTION:
            new.members = [Member("", self.type(each)) for each in self._items(fields["types"])]
        elif kind in (Kind.POINTER, Kind.ARRAY):
            new.members = [Member("", self.type(fields["baseType"]))]
        else:
            for element in self._items(fields.get("elements")):
                self._add_element(new, self.fields(element))
        return new

    def _kind(self, node: str, fields: dict[str, str]) -> Kind | None:
        if self.nodes[node][0] == "DISubroutineType":
            return Kind.FUNCTION
        if self.nodes[node][0] == "DIBasicType":
            return Kind.REAL if "float" in fields.get("encoding", "") else Kind.INTEGER
        if "DIFlagFwdDecl" in fields.get("flags", "") and "size" not in fields:
            return Kind.INCOMPLETE
        return _KINDS.get(fields["tag"])

    def _add_element(self, owner: Type, fields: dict[str, str]) -> None:
        if "value" in fields:
            # An enum is signed on Windows, and may be unsigned on Linux.
            owner.values[fields["name"]] = int(fields["value"]) % (1 << 8 * owner.size)
        elif fields.get("tag") in ("DW_TAG_member", "DW_TAG_inheritance"):
            place = int(fields.get("offset", 0)), int(fields.get("size", 0))
            owner.members.append(
                Member(fields.get("name", ""), self.type(fields["baseType"]), *place)
            )


def of_variables(module: str) -> dict[str, Type]:
    """The type of each global variable in a module of LLVM IR."""
    reader = _Reader(module)
    variables = (
        reader.fields(node)
        for node, (kind, _) in reader.nodes.items()
        if kind == "DIGlobalVariable"
    )
    return {each["name"]: reader.type(each["type"]) for each in variables if "name" in each}


def difference(windows: Type, linux: Type) -> str:
    """Why memory of this type, or what it points to, cannot be shared. Empty if it can."""
    seen, waiting = set(), [(windows, linux, "")]
    while waiting:
        ours, theirs, holder = waiting.pop()
        if (ours, theirs) in seen:
            continue
        seen.add((ours, theirs))
        name = f"`{ours.name}`" if ours.name else holder or "an argument"
        if ours.size != theirs.size:
            return f"{name} has {ours.size} bytes on Windows and {theirs.size} on Linux"
        if ours.kind is not theirs.kind or _places(ours) != _places(theirs):
            return f"{name} has another layout on Linux"
        if ours.values != theirs.values:
            return f"{name} has other values on Linux"
        if ours.kind is Kind.INCOMPLETE and ours.name == "FILE":
            return "a `FILE` of Windows means nothing to Linux"
        waiting += [(a.type, b.type, name) for a, b in zip(ours.members, theirs.members)]
    return ""


def _places(record: Type) -> list[tuple[str, int, int]]:
    return [(member.name, member.first_bit, member.bits) for member in record.members]
