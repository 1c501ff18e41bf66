"""A generated program, as text with just enough structure to shrink it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

Kind = Literal["statement", "expression", "other"]


@dataclass(frozen=True, eq=False)
class Node:
    kind: Kind
    parts: tuple["str | Node", ...]

    def __str__(self) -> str:
        return "".join(map(str, self.parts))

    def below(self) -> Iterator["Node"]:
        for part in self.parts:
            if isinstance(part, Node):
                yield part
                yield from part.below()

    def replacing(self, changes: Mapping["Node", "Node"]) -> "Node":
        if self in changes:
            return changes[self].replacing(changes)
        return Node(self.kind, tuple(part if isinstance(part, str) else part.replacing(changes) for part in self.parts))
