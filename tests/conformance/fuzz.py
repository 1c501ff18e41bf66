"""Holds generated programs against php, and shrinks those that differ."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from . import generator, loops
from .batch import Outcome, Result, Tool, compiled, interpreted, laid_out
from .reducer import reduce
from .tree import Node

BATCH_SIZE = 250
KINDS = {"any": generator.generate, "loops": loops.generate}
SUPPORT = {"support.inc": Path(__file__).with_name("support.inc").read_bytes()}


def is_guide(outcome: Outcome) -> bool:
    """A program that crashes php, makes it leak, or runs it out of time or memory, has no one right result."""
    faults = ("Allowed memory size", "leaks\n")
    return outcome.status in (0, 255) and not any(fault in outcome.output for fault in faults)


def differences(tools: Sequence[Tool], programs: dict[str, Node]) -> dict[str, tuple[Tool, str] | None]:
    """For each program that php can judge, the first tool that differs, and how."""
    with laid_out(SUPPORT | {name: str(program).encode() for name, program in programs.items()}) as folder:
        expected = {name: it for name, it in interpreted(folder, list(programs)).items() if is_guide(it)}
        found: dict[str, tuple[Tool, str] | None] = dict.fromkeys(expected)
        for tool in tools:
            for name, outcome in compiled(tool, folder, [name for name in found if not found[name]]).items():
                if difference := outcome.difference_from(expected[name]):
                    found[name] = tool, difference
        return found


def shrink(tool: Tool, program: Node) -> Node:
    def still_differ(candidates: Sequence[Node]) -> list[bool]:
        programs = {f"candidate{index}.php": candidate for index, candidate in enumerate(candidates)}
        found = differences([tool], programs)
        return [bool(found.get(name)) for name in programs]

    return reduce(program, still_differ)


def check(tools: Sequence[Tool], kind: str, seeds: range, to_reduce: int, keep: Path) -> Iterator[Result]:
    for start in range(0, len(seeds), BATCH_SIZE):
        programs = {f"seed{seed}.php": KINDS[kind](seed) for seed in seeds[start : start + BATCH_SIZE]}
        for name, found in differences(tools, programs).items():
            if not found:
                yield name, ""
                continue
            tool, difference = found
            program = shrink(tool, programs[name]) if to_reduce > 0 else programs[name]
            to_reduce -= 1
            keep.mkdir(parents=True, exist_ok=True)
            for file, text in (SUPPORT | {name: str(program).encode()}).items():
                (keep / file).write_bytes(text)
            yield f"{keep / name} ({tool.profile})", difference
