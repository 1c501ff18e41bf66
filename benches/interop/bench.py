#!/usr/bin/env python3
"""Times a call of a C function through a stub, and through PHP's FFI with and without the JIT."""

import argparse
import shutil
import subprocess
import tempfile
from pathlib import Path

JIT = ["-dopcache.enable_cli=1", "-dopcache.jit=tracing", "-dopcache.jit_buffer_size=64M"]
ROUNDS = 7


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tool", type=Path, default=Path("target/release/php-aot"))
    tool = parser.parse_args().tool.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        project = shutil.copytree(Path(__file__).parent, Path(scratch, "project"))
        subprocess.run([tool, "build", "--quiet", "--release", "-o", "stub"], cwd=project, check=True)
        subprocess.run(["cc", "-O2", "-shared", "-fPIC", "mix.c", "-o", "mix.so"], cwd=project, check=True)
        commands = {
            "stub": ["./stub"],
            "FFI": ["php", "src/main.php", "./mix.so"],
            "FFI with the JIT": ["php", *JIT, "src/main.php", "./mix.so"],
        }
        times: dict[str, list[float]] = {name: [] for name in commands}
        results = set()
        for _ in range(ROUNDS):
            for name, command in commands.items():
                result, nanoseconds = subprocess.check_output(command, cwd=project, text=True).split()
                results.add(result)
                times[name].append(float(nanoseconds))
    if len(results) != 1:
        raise SystemExit(f"the results differ: {results}")
    for name, each in times.items():
        print(f"{name:18}{min(each):6.1f} ns a call {min(each) / min(times['stub']):6.1f}x")


if __name__ == "__main__":
    main()
