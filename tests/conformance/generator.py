"""Makes a PHP program from a seed, by expanding the templates of `grammar.py`."""

import random
import re
from dataclasses import dataclass, replace

from . import grammar
from .tree import Kind, Node

HOLE = re.compile(r"<([a-z_]+)>")
FUNCTIONS = 3
WRONG_TYPE_ODDS = 0.04
EXPRESSION_DEPTH = 2
BLOCK_DEPTH = 2


@dataclass(frozen=True)
class Place:
    """What code may do here. A function calls only earlier ones, so every program ends."""

    callable_functions: int
    extra_statements: tuple[str, ...] = ()
    loops: int = 0
    blocks: int = 0
    depth: int = 0


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        # Each program leans on a few features, so that they meet each other often.
        self.features = self.random.sample(sorted(grammar.STATEMENTS), self.random.randint(1, 4))

    def expand(self, kind: Kind, template: str, place: Place) -> Node:
        pieces = HOLE.split(template.replace("$N", f"$n{place.blocks}"))
        return Node(kind, tuple(self.fill(it, place) if index % 2 else it for index, it in enumerate(pieces)))

    def fill(self, hole: str, place: Place) -> Node | str:
        if hole in grammar.EXPRESSIONS or hole == "any":
            return self.expression(hole, place)
        if hole in ("block", "loop"):
            return self.block(replace(place, blocks=place.blocks + 1, loops=place.loops + (hole == "loop")), 2)
        if hole == "finally":
            return self.block(replace(place, blocks=place.blocks + 1, loops=0), 2)
        if hole == "function":
            return f"f{self.random.randrange(place.callable_functions)}" if place.callable_functions else "pass"
        return self.expand("other", self.random.choice(grammar.WORDS[hole]), place)

    def expression(self, wanted: str, place: Place) -> Node:
        if wanted == "any" or self.random.random() < WRONG_TYPE_ODDS:
            wanted = self.random.choice(sorted(grammar.EXPRESSIONS))
        leaves, compounds = grammar.EXPRESSIONS[wanted]
        is_leaf = place.depth >= EXPRESSION_DEPTH or self.random.random() < 0.2 + 0.3 * place.depth
        template = self.random.choice(leaves) if is_leaf else f"({self.random.choice(compounds)})"
        return self.expand("expression", template, replace(place, depth=place.depth + 1))

    def statement(self, place: Place) -> Node:
        roll = self.random.random()
        if roll < 0.25 and place.blocks < BLOCK_DEPTH:
            templates = grammar.CONTROL
        elif roll < 0.35 and place.blocks > 0:
            templates = grammar.JUMPS + grammar.LOOP_JUMPS[: 2 * place.loops]
        elif roll < 0.55 and place.extra_statements:
            templates = place.extra_statements
        else:
            templates = grammar.STATEMENTS[self.random.choice(self.features)]
        statement = self.expand("statement", self.random.choice(templates) + "\n", place)
        if place.blocks == 0 and self.random.random() < 0.4:
            return Node("statement", ("try {\n", statement, "} catch (\\Throwable $e) { caught($e); }\n"))
        return statement

    def block(self, place: Place, most: int) -> Node:
        return Node("other", tuple(self.statement(place) for _ in range(self.random.randint((most + 1) // 2, most))))

    def body(self, place: Place, most: int) -> Node:
        start = [self.expand("statement", f"{it}\n", place) for it in grammar.START]
        return Node("other", (*start, self.block(place, most), self.expand("statement", grammar.END, place)))

    def function(self, index: int) -> Node:
        header, extra_statements, footer = self.random.choice(grammar.FUNCTION_SHAPES)
        place = Place(index, extra_statements)
        ends = [self.expand("other", it.replace("NAME", f"f{index}"), place) for it in (header, footer)]
        return Node("statement", (ends[0], self.body(place, 6), ends[1]))

    def program(self) -> Node:
        functions = [self.function(index) for index in range(self.random.randint(1, FUNCTIONS))]
        start = self.expand("other", grammar.FILE_START, Place(0))
        calls = [
            self.expand("statement", grammar.CALL.replace("NAME", f"f{it}"), Place(0)) for it in range(len(functions))
        ]
        return Node("other", (start, *functions, *calls))


def generate(seed: int) -> Node:
    return Generator(seed).program()
