"""Runs many PHP files under php and compiled. One executable holds them all, and each gets a process."""

import difflib
import os
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

PROFILES = {
    "debug": [],
    "release": ["--release"],
    "sanitize": ["--sanitize"],
    "sanitize-release": ["--sanitize", "--release"],
}
SETTINGS = [
    "display_errors=1",
    "error_reporting=E_ALL",
    "log_errors=0",
    "memory_limit=128M",
    "zend.assertions=1",
    "zend.exception_ignore_args=0",
    "zend.exception_string_param_max_len=15",
]
RUN_SECONDS = 60

# The name of a check, and what is wrong, which is empty if it passed.
Result = tuple[str, str]


@dataclass(frozen=True)
class Outcome:
    status: int | None
    output: str

    def difference_from(self, expected: "Outcome") -> str:
        if self.output == expected.output:
            return "" if self.status == expected.status else f"exit status {self.status}, not {expected.status}"
        lines = difflib.unified_diff(expected.output.splitlines(), self.output.splitlines(), lineterm="", n=1)
        shown = "".join(f"\n    {line[:200]}" for line in list(lines)[2:22])
        return f"the output differs from php's (-), with exit status {self.status}{shown}"


def run(command: Sequence[str | Path], folder: Path, seconds: float | None = RUN_SECONDS) -> Outcome:
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            env=os.environ | {"PHP_AOT_INI": "\n".join(SETTINGS)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=seconds,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return Outcome(None, "timed out")
    return Outcome(done.returncode, done.stdout.decode(errors="backslashreplace"))


def php_command(script: Path) -> list[str | Path]:
    return ["php", *(f"-d{setting}" for setting in SETTINGS), script]


@dataclass(frozen=True)
class Tool:
    path: Path
    profile: str

    def build_command(self, script: Path, program: Path) -> list[str | Path]:
        return [self.path, "build", "--quiet", "--deny-bytecode", *PROFILES[self.profile], script, "-o", program]

    def build(self, script: Path, program: Path) -> Outcome:
        return run(self.build_command(script, program), script.parent, seconds=None)


@contextmanager
def laid_out(files: Mapping[str, bytes]) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="php-aot-") as scratch:
        folder = Path(scratch).resolve()
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(text)
        yield folder


def write_dispatcher(folder: Path, names: Iterable[str]) -> Path:
    """A script that includes the file that its argument names. The build finds them all in its list."""
    script = folder / "main.php"
    listed = "".join(f"    '{name}',\n" for name in names)
    script.write_text(f"<?php require __DIR__ . '/' . $argv[1];\nreturn [\n{listed}];\n")
    return script


def run_each(command: Sequence[str | Path], folder: Path, names: Sequence[str]) -> dict[str, Outcome]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return dict(zip(names, pool.map(lambda name: run([*command, name], folder), names), strict=True))


def interpreted(folder: Path, names: Sequence[str]) -> dict[str, Outcome]:
    return run_each(php_command(write_dispatcher(folder, names)), folder, names)


def compiled(tool: Tool, folder: Path, names: Sequence[str]) -> dict[str, Outcome]:
    """A failed build is split until its cause is alone, and is then that file's outcome."""
    program = folder / "program"
    build = tool.build(write_dispatcher(folder, names), program)
    if build.status == 0:
        return run_each([program], folder, names)
    if len(names) <= 1:
        return dict.fromkeys(names, Outcome(build.status, f"the build failed: {build.output}"))
    named = [name for name in names if name in build.output]
    first = named if 0 < len(named) < len(names) else names[: len(names) // 2]
    return compiled(tool, folder, first) | compiled(tool, folder, [name for name in names if name not in first])
