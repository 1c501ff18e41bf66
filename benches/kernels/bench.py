#!/usr/bin/env python3
"""Time compiled PHP against php, php's JIT and hand-written C++. See README.md."""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import asdict, dataclass, field
from pathlib import Path
from statistics import geometric_mean, median

sys.dont_write_bytecode = True

from harness.engines import CACHE, Failure, Php, Sample, Stopwatch, build, compile_cpp  # noqa: E402

HERE = Path(__file__).resolve().parent
ZEND_PROGRAMS = ["Zend/bench.php", "Zend/micro_bench.php"]
ZEND_SOURCE = ["bookworm", "php8.2"]  # the same two programs whatever --php is, so that rows compare
TOOL_RATIOS = ["php/aot", "jit/aot", "aot/c++"]
BASELINE_RATIOS = ["php/jit", "php/c++", "jit/c++"]


@dataclass(frozen=True)
class Program:
    name: str
    script: Path
    is_kernel: bool

    def check_arguments(self) -> list[str]:
        if not self.is_kernel:
            return []
        if size := re.search(r"^// check-size: (\d+)$", self.script.read_text(), re.MULTILINE):
            return [size[1]]
        raise Failure("the kernel has no '// check-size: N' line")

    def comparable(self, output: bytes) -> bytes:
        """PHP's own programs print timings, so only their labels compare."""
        return output if self.is_kernel else re.sub(rb" *-?[\d,]+\.\d{3}", b"", output)


@dataclass
class Row:
    name: str
    in_mean: bool
    error: str = ""
    samples: dict[str, list[float]] = field(default_factory=dict)
    cpu_seconds: dict[str, float] = field(default_factory=dict)
    peak_kib: dict[str, float] = field(default_factory=dict)
    ratios: dict[str, float] = field(default_factory=dict)

    def record(self, runs: dict[str, list[Sample]]) -> None:
        for engine, samples in runs.items():
            self.samples[engine] = [sample.cpu_seconds for sample in samples]
            self.cpu_seconds[engine] = median(self.samples[engine])
            self.peak_kib[engine] = median(sample.peak_kib for sample in samples)
        for ratio in TOOL_RATIOS + BASELINE_RATIOS:
            top, bottom = ratio.split("/")
            if top in runs and bottom in runs:
                self.ratios[ratio] = self.cpu_seconds[top] / self.cpu_seconds[bottom]
        for engine in sorted(runs.keys() - {"php"}):
            self.ratios[f"mem {engine}/php"] = self.peak_kib[engine] / self.peak_kib["php"]


def executable(name: str) -> str:
    if found := shutil.which(name):
        return os.path.abspath(found)
    raise argparse.ArgumentTypeError(f"{name} is not an executable")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", help="keep the programs whose name contains one of these")
    add("--tool", type=executable, help="the compiler; without it, only the baselines run")
    add("--php", type=executable, default="php", help="the interpreter to compare with")
    add("--dir", type=Path, default=HERE, help="a folder of NAME.php files, each with or without NAME.cpp")
    add("--runs", type=int, default=5, metavar="N", help="timed runs of each program (default: 5)")
    add("--quick", action="store_true", help="one timed run, and the kernels only")
    add("--no-zend", action="store_true", help="leave out PHP's own two benchmarks")
    add("--json", type=Path, metavar="OUT", help="write every figure and sample")
    options = parser.parse_args()
    if options.quick:
        options.runs, options.no_zend = 1, True
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    return options


def find_programs(options: argparse.Namespace) -> list[Program]:
    def wanted(name: str) -> bool:
        return not options.names or any(part in name for part in options.names)

    scripts = sorted(options.dir.resolve().glob("*.php"))
    if not scripts:
        raise Failure(f"{options.dir} holds no kernel")
    programs = [Program(script.stem, script, True) for script in scripts if wanted(script.stem)]
    if names := [name for name in ZEND_PROGRAMS if wanted(name) and not options.no_zend]:
        source = subprocess.run([HERE.parent / "debian-source", *ZEND_SOURCE], stdout=subprocess.PIPE, text=True)
        if source.returncode != 0:
            raise Failure("debian-source cannot provide PHP's source; --no-zend runs without it")
        programs += [Program(name, Path(source.stdout.strip()) / name, False) for name in names]
    if not programs:
        raise Failure("no program matches")
    return programs


def measure(program: Program, php: Php, stopwatch: Stopwatch, tool: str | None, runs: int) -> dict[str, list[Sample]]:
    with tempfile.TemporaryDirectory(dir=CACHE) as folder:
        scratch = Path(folder)
        built = {"aot": [build(tool, program.script, scratch)]} if tool else {}
        check = program.check_arguments()
        commands = {"php": php.command(program.script, False, check), "jit": php.command(program.script, True, check)}
        if (twin := program.script.with_suffix(".cpp")).exists():
            commands["c++"] = [compile_cpp(twin)]
        commands |= built

        def one_round(arguments: list[str], turn: int) -> dict[str, Sample]:
            engines = list(commands)
            first = turn % len(engines)
            order = engines[first:] + engines[:first]
            samples = {engine: stopwatch.run(engine, commands[engine] + arguments, scratch) for engine in order}
            for engine, sample in samples.items():
                if program.comparable(sample.output) != program.comparable(samples["php"].output):
                    size = f"size {arguments[0]}" if arguments else "the default size"
                    raise Failure(
                        f"the {engine} output differs from php's at {size}\n"
                        f"php: {samples['php'].output[:400]!r}\n{engine}: {sample.output[:400]!r}"
                    )
            return samples

        if check:
            one_round(check, 0)
        rounds = [one_round([], turn) for turn in range(runs)]
        return {engine: [samples[engine] for samples in rounds] for engine in commands}


def means(rows: list[Row]) -> dict[str, float]:
    """Empty when a kernel fails: a mean over the others would flatter."""
    kernels = [row for row in rows if row.in_mean]
    if not kernels or any(row.error for row in kernels):
        return {}
    shared = [ratio for ratio in kernels[0].ratios if all(ratio in row.ratios for row in kernels)]
    return {ratio: geometric_mean(row.ratios[ratio] for row in kernels) for ratio in shared}


class Table:
    def __init__(self, with_tool: bool) -> None:
        self.engines = ["php", "jit", "c++"] + (["aot"] if with_tool else [])
        self.ratios = TOOL_RATIOS + ["mem aot/php"] if with_tool else BASELINE_RATIOS + ["mem c++/php"]

    def line(self, name: str, times: list[str], ratios: list[str]) -> None:
        cells = [f"{cell:>8}" for cell in times]
        cells += [f"{cell:>{len(title) + 2}}" for cell, title in zip(ratios, self.ratios, strict=False)]
        print(f"{name:<21}{''.join(cells)}", flush=True)

    def figures(self, name: str, seconds: dict[str, float], ratios: dict[str, float]) -> None:
        self.line(
            name,
            [f"{seconds[engine]:.3f}" if engine in seconds else "" for engine in self.engines],
            [f"{ratios[ratio]:.2f}" if ratio in ratios else "" for ratio in self.ratios],
        )


def main() -> int:
    options = parse_options()
    programs = find_programs(options)
    php, stopwatch, table = Php(options.php), Stopwatch(), Table(bool(options.tool))
    print(f"PHP {php.version}; CPU seconds, median of {options.runs}")
    table.line("", table.engines, table.ratios)
    rows: list[Row] = []
    for is_kernel in (True, False):
        for program in (each for each in programs if each.is_kernel == is_kernel):
            row = Row(program.name, in_mean=is_kernel)
            rows.append(row)
            try:
                row.record(measure(program, php, stopwatch, options.tool, options.runs))
                table.figures(row.name, row.cpu_seconds, row.ratios)
            except Failure as failure:
                row.error = str(failure)
                print(f"{row.name:<21}FAIL: {row.error}", flush=True)
        if is_kernel and (mean := means(rows)):
            table.figures("geometric mean", {}, mean)
    if options.json:
        summary = {"php": php.version, "runs": options.runs, "geometric_mean": means(rows)}
        options.json.write_text(json.dumps(summary | {"rows": [asdict(row) for row in rows]}, indent=2) + "\n")
    failed = sum(bool(row.error) for row in rows)
    print(f"{len(rows) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Failure as problem:
        sys.exit(str(problem))
