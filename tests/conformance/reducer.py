"""Shrinks a program while it still shows a fault. Candidates go in batches, since each batch is a build."""

from collections.abc import Callable, Iterator, Sequence

from .tree import Node

BATCH_SIZE = 12
NOTHING = Node("other", ())

Change = tuple[Node, Node]


def nearest_of_kind(node: Node, kind: str) -> Iterator[Node]:
    for part in node.parts:
        if isinstance(part, Node):
            yield from [part] if part.kind == kind else nearest_of_kind(part, kind)


def possible_changes(program: Node) -> list[Change]:
    """Those that save the most come first."""
    changes: list[Change] = []
    for node in program.below():
        if node.kind == "statement":
            changes += [(node, NOTHING), (node, Node("other", tuple(nearest_of_kind(node, "statement"))))]
        elif node.kind == "expression":
            changes += [(node, inner) for inner in nearest_of_kind(node, "expression")]
    changes = [(old, new) for old, new in changes if new is NOTHING or new.parts]
    return sorted(changes, key=lambda change: len(str(change[1])) - len(str(change[0])))


def reduce(program: Node, still_fail: Callable[[Sequence[Node]], list[bool]]) -> Node:
    refused: set[tuple[str, str]] = set()
    while True:
        untried = [(old, new) for old, new in possible_changes(program) if (str(old), str(new)) not in refused]
        batch = untried[:BATCH_SIZE]
        if not batch:
            return program
        harmless: list[Change] = []
        for change, fails in zip(batch, still_fail([program.replacing(dict([it])) for it in batch]), strict=True):
            if fails:
                harmless.append(change)
            else:
                refused.add((str(change[0]), str(change[1])))
        # Changes that are harmless alone mostly are so together.
        together = program.replacing(dict(reversed(harmless)))
        if len(harmless) > 1 and still_fail([together])[0]:
            program = together
        elif harmless:
            program = program.replacing(dict(harmless[:1]))
