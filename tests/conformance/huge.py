"""Very large files. They must run as under php, and what they cost to build must grow as their size does."""

import os
import subprocess
import uuid
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from .batch import Result, Tool, laid_out, php_command, run

# Four times the input may cost this many times as much. Quadratic growth would be 16.
MOST_GROWTH = 7


def parser(lines: int) -> str:
    """One function, in the style of a generated lexer or parser."""
    states = lines // 10
    state = """state{n}:
    $byte = $input[$at++] ?? '';
    if ($byte === '') {{
        return [$stack, {n}];
    }}
    if ($byte >= '{digit}') {{
        $stack[] = $at * {n};
        goto state{far};
    }}
    $stack[] = $byte . {n};
"""
    body = "".join(state.format(n=n, digit=n % 10, far=(n * 7 + 1) % states) for n in range(states))
    call = "echo md5(json_encode(parse(str_repeat('3141592653', 50))));"
    return f"function parse(string $input) {{\n$at = 0; $stack = [];\n{body}return $stack;\n}}\n{call}"


def array(size: int) -> str:
    rows = "".join(f"'key{n:07}' => [{n:7}, 'value {n:07}', 0.5, null],\n" for n in range(size // 54))
    return f"$table = [\n{rows}];\necho md5(serialize($table));"


def switch(arms: int) -> str:
    cases = "".join(f"case {n}: $total += $n * {n} + 1; break;\n" for n in range(arms))
    function = f"function pick($n, $total) {{\nswitch ($n) {{\n{cases}}}\nreturn $total;\n}}\n"
    return f"{function}for ($n = $total = 0; $n < {arms}; $n += 7) $total = pick($n, $total);\necho $total;"


def chain(operands: int) -> str:
    joined = "".join(f"\n. $part . '{n}'" for n in range(operands // 2))
    return f"function join_all($part) {{ return ''{joined}; }}\necho md5(join_all('x'));"


def generator(steps: int) -> str:
    """Values, handlers and resumptions that reach from one end of a long function to the other."""
    step = """try {{
    $total += strlen($item . (yield {n} => $total));
    if ($total % 7 === 0) throw new Exception('at {n}');
}} catch (Exception $error) {{
    echo $error->getMessage(), ' on line ', $error->getLine(), "\\n";
    $total++;
}}
"""
    loop = "foreach (['a', 'bc'] as $item) {\n" + "".join(step.format(n=n) for n in range(steps)) + "}"
    function = f"function steps($total) {{\ntry {{\n{loop}\n}} finally {{ echo 'left with ', $total; }}\n}}\n"
    return f"{function}for ($run = steps(0), $n = 0; $n < {steps * 3 // 2}; $n++) $run->send($n);\nunset($run);"


INPUTS: dict[str, tuple[Callable[[int], str], int]] = {
    "parser": (parser, 50_000),
    "array": (array, 5_000_000),
    "switch": (switch, 10_000),
    "chain": (chain, 5_000),
    "generator": (generator, 1_500),
}


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    fault: str


def measure(tool: Tool, code: str) -> Cost:
    # Text that no earlier run had keeps the cache out of it.
    with laid_out({"main.php": f"<?php\necho '{uuid.uuid4()}';\n{code}\n".encode()}) as folder:
        script, program = folder / "main.php", Path(folder, "program")
        build = subprocess.Popen(tool.build_command(script, program), cwd=folder)
        _, build.returncode, usage = os.wait4(build.pid, 0)
        if build.returncode == 0:
            fault = run([program], folder).difference_from(run(php_command(script), folder))
        else:
            fault = "the build failed"
        return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, fault)


def check(tools: Sequence[Tool], names: Sequence[str], scale: float) -> Iterator[Result]:
    for tool in tools:
        for name in names or INPUTS:
            make, size = INPUTS[name]
            yield f"{name} ({tool.profile})", measure(tool, make(int(size * scale))).fault


def check_growth(tools: Sequence[Tool], names: Sequence[str], scale: float) -> Iterator[Result]:
    for tool in tools:
        # This builds the runtime, which would otherwise count against the first input.
        measure(tool, "")
        for name in names or INPUTS:
            make, size = INPUTS[name]
            small, full = (measure(tool, make(int(size * scale * share))) for share in (0.25, 1))
            time, memory = full.seconds / small.seconds, full.megabytes / small.megabytes
            figures = f"{full.seconds:.1f} s of CPU ({time:.1f}x a quarter's), {full.megabytes:.0f} MB ({memory:.1f}x)"
            print(f"{name} ({tool.profile}): {figures}", flush=True)
            growth = "its cost grows faster than its size" if max(time, memory) > MOST_GROWTH else ""
            yield f"{name} ({tool.profile})", small.fault or full.fault or growth
