#!/usr/bin/env python3
"""Time a cold release build of the kernels, and one of ten times as much code."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

KERNELS = sorted(Path(__file__).parent.glob("**/*.php"))
FACTOR = 10


def build(tool: Path, root: Path, copies: int) -> tuple[float, float]:
    """CPU seconds, and the megabytes of the largest process."""
    project = root / f"copies{copies}"
    project.mkdir()
    lines = ["<?php"]
    for copy in range(copies):
        for kernel in KERNELS:
            # A file's path is part of its C++, so copies share no objects.
            name = f"{kernel.stem}{copy}of{copies}"
            shutil.copyfile(kernel, project / f"{name}.php")
            lines.append(f"if (getenv('KERNEL') === '{name}') require __DIR__ . '/{name}.php';")
    (project / "main.php").write_text("\n".join(lines))
    command = [str(tool), "build", "main.php", "--release", "--deny-bytecode"]
    process = subprocess.Popen(command, cwd=project, env=os.environ | {"PHP_AOT_HOME": str(root / "home")})
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("scaling.py: the build failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tool", type=Path, required=True)
    tool = parser.parse_args().tool.resolve()
    with tempfile.TemporaryDirectory() as root:
        # The first build compiles the runtime, which all projects share.
        _, small, large = (build(tool, Path(root), copies) for copies in (0, 1, FACTOR))
    for copies, (seconds, megabytes) in ((1, small), (FACTOR, large)):
        print(f"{copies * len(KERNELS)} files: {seconds:.1f} CPU seconds, {megabytes:.0f} MB")
    print(f"{FACTOR} times the code costs {large[0] / small[0]:.1f} times as much")


if __name__ == "__main__":
    main()
