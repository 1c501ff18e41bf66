"""Makes a program of numeric loops over tables that share rows and elements, to try the optimiser's moves."""

import random

from .generator import HOLE
from .tree import Node

WORDS = {
    "table": ("$a", "$a", "$b", "$this->table", "$other->table", "self::$shared", "Tables::$shared"),
    "row": ("0", "$i", "$i", "$i + 1", "$at", "$j"),
    "column": ("0", "$j", "$j", "$j + 1", "$i"),
    "place": (*["<table>[<row>][<column>]"] * 4, "$flat[<column>]", *["<scalar>"] * 4),
    "scalar": ("$this->count", "$other->count", "$cell", "$sum", "static::$total"),
    "number": (*["<place>"] * 4, "$j", "<constant>", "<looked_up>", "<looked_up>"),
    "looked_up": (
        "(<table>[<row>][<column>] ?? 0)",
        "count(<table>[<row>])",
        "(isset($flat[$j]) ? $this->count++ + $flat[$j] : 0)",
        "(isset($a[$i][$j]) ? $a[$i][$j] : 0)",
        "pair(<number>, $j)[0]",
        "(int) (<number> / 3)",
    ),
    "constant": ("3", "STEP", "self::ROW[$j]"),
    "statement": (
        *["<place> = <number> + <number>;", "<place> += <number>;", "$sum ^= <number> - <number>;"] * 3,
        "<place>++;",
        "<table>[<row>][] = <number>;",
        "if (<number> < <number>) <place> = <number>;",
        "if ($j == 1) continue;",
        "$flat = <table>[<row>];",
        "<table>[<row>] = $flat;",
        "if ($j == 2) <table>[<row>] = <constant>;",
    ),
    "by": ("", "&"),
    "made": ("table()", "table()", "Tables::GRID", "array_fill(0, 5, range(1, 5))", "array_map('unpacked', table())"),
    "sharing": (
        "",
        "$b = $a;",
        "$b = &$a;",
        "$b[1] = &$a[1];",
        "$a[2] = &$a[1];",
        "$b[0] = $a[0];",
        "$cell = &$a[1][1];",
        "$flat = &$a[1];",
        "$other = $one;",
        "$one->table = &$a;",
        "$other->table = $one->table;",
        "Tables::$shared = $a;",
        "Tables::$shared = &$b;",
        "unset($a[2][2]);",
        "$a[1][2] = PHP_INT_MAX;",
    ),
}

START = """<?php
function table() { return array_chunk(range(1, 25), 5); }
function unpacked($row) { return array_reverse($row, true); }
function pair($first, $second) { return [$first + $second, $first]; }
define('STEP', 2);
class Tables {
const ROW = [4, 3, 2, 1];
const GRID = [self::ROW, self::ROW, self::ROW, self::ROW];
public static array $shared;
public static int $total = 0;
public int $count = 0;
function __construct(public array $table) {}
function run(array <by>$a, array <by>$b, array <by>$flat, <by>$cell, self $other, int $at) {
$sum = 0;
"""
LOOP = "for ($i = 0; $i < 3; $i++) for ($j = 0; $j < 4; $j++) {\n"
END = "return [$sum, $a, $b, $flat, $cell];\n} }\n"
CALL = """(function () {
[$a, $b, $flat, $cell, $one, $other] = [<made>, <made>, range(1, 5), 1, new Tables(<made>), new Tables(<made>)];
Tables::$shared = <made>;
<sharing> <sharing>
try { echo json_encode($one->run($a, $b, $flat, $cell, $other, 1)); } catch (Error $e) { echo $e->getMessage(); }
echo json_encode([$a, $b, $flat, $cell, $one, $other, Tables::$shared, Tables::$total]), "\\n";
})();
"""


def generate(seed: int) -> Node:
    chance = random.Random(seed)

    def text(template: str) -> str:
        return HOLE.sub(lambda hole: text(chance.choice(WORDS[hole[1]])), template)

    def statements(template: str, count: int) -> tuple[Node, ...]:
        return tuple(Node("statement", (text(template),)) for _ in range(count))

    loops = [Node("statement", (LOOP, *statements("<statement>\n", most), "}\n")) for most in (1, 1, 2, 3)]
    return Node("other", (text(START), *chance.sample(loops, 3), END, *statements(CALL, 12)))
