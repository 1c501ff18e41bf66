"""An app, and the scratch folder in which it is installed, built and run."""

import contextlib
import difflib
import json
import os
import re
import shutil
import signal
import subprocess
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "php-aot-fixtures"
SERVE = Path(__file__).resolve().parents[2] / "real-packages" / "serve"

Command = Sequence[str | Path]


class Failure(Exception):
    """A step did not pass; the message says why."""


@dataclass(frozen=True)
class App:
    folder: Path
    entry: str
    runs: list[tuple[list[str], int]]
    timed: list[str]
    mask: list[str]

    @classmethod
    def load(cls, folder: Path) -> "App":
        spec = json.loads((folder / "app.json").read_text())
        runs = [(run["args"], run["exit"]) for run in spec["runs"]]
        return cls(folder, spec["entry"], runs, spec["timed"], spec.get("mask", []))

    @property
    def name(self) -> str:
        return self.folder.name


@dataclass(frozen=True)
class Result:
    status: int
    stdout: str
    stderr: str
    seconds: float

    def demand_success(self, what: str) -> "Result":
        if self.status:
            raise Failure(f"{what} exits with {self.status}\n{(self.stdout + self.stderr)[-1500:]}")
        return self


@contextlib.contextmanager
def served_repository(latency: float) -> Iterator[str]:
    command = [SERVE, "--latency", str(latency)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            if not (url := server.stdout.readline().strip()):
                raise SystemExit("check.py: the repository is not served")
            yield url
        finally:
            server.terminate()


def execute(command: Command, cwd: Path, env: dict[str, str], timeout: float = 300) -> Result:
    start = time.perf_counter()
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    try:
        process = subprocess.Popen(command, cwd=cwd, env=env, start_new_session=True, **pipes)
    except OSError as error:
        raise Failure(f"cannot start {command[0]}: {error.strerror}") from None
    with process:
        try:
            streams = process.communicate(timeout=timeout)
        except subprocess.TimeoutExpired:
            raise Failure(f"{command[0]} runs for more than {timeout:g} s") from None
        finally:
            if process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL)
    stdout, stderr = (stream.decode(errors="backslashreplace") for stream in streams)
    return Result(process.returncode, stdout, stderr, time.perf_counter() - start)


def difference(expected: str, actual: str) -> str:
    lines = difflib.unified_diff(expected.split("\n"), actual.split("\n"), "expected", "actual", n=0, lineterm="")
    return "\n".join(line[:200] for line in list(lines)[:14])


def writable_copy(source: Path, target: Path, *skipped: str) -> None:
    shutil.rmtree(target, ignore_errors=True)
    target.mkdir(parents=True)
    for path in sorted(source.rglob("*")):
        relative = path.relative_to(source)
        if relative.parts[0] in skipped:
            continue
        if path.is_dir():
            (target / relative).mkdir()
        else:
            shutil.copyfile(path, target / relative)


@dataclass
class Bench:
    app: App
    root: Path
    url: str
    tool: list[str]
    composer: list[str]
    php: list[str]

    @property
    def reference(self) -> Path:
        """The project as Composer installs it."""
        return self.root / "reference" / "project"

    @property
    def subject(self) -> Path:
        """The project as the tool installs it."""
        return self.root / "subject" / "project"

    @property
    def binary(self) -> Path:
        return self.root / "moved" / self.app.name

    def environment(self, home: Path) -> dict[str, str]:
        """An environment whose only repository is the served one, with every cache in `home`."""
        repositories = [{"type": "composer", "url": self.url}, {"packagist.org": False}]
        config = {"config": {"secure-http": False}, "repositories": repositories}
        (home / "composer").mkdir(parents=True, exist_ok=True)
        (home / "composer" / "config.json").write_text(json.dumps(config))
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("COMPOSER")}
        return inherited | {
            "COMPOSER_HOME": str(home / "composer"),
            "COMPOSER_CACHE_DIR": str(home / "composer-cache"),
            "COMPOSER_ALLOW_SUPERUSER": "1",
            "COMPOSER_NO_AUDIT": "1",
            "COMPOSER_NO_INTERACTION": "1",
            "COMPOSER_ROOT_VERSION": "1.0.0",
            "PHP_AOT_HOME": str(home / "php-aot"),
            "COLUMNS": "100",
            "LINES": "40",
        }

    def fresh_project(self, project: Path) -> None:
        """Copy the app to `project`, and empty the caches that go with it."""
        shutil.rmtree(project.parent, ignore_errors=True)
        writable_copy(self.app.folder, project, "app.json", "input", "vendor", "composer.lock")

    def install(self, installer: list[str], project: Path) -> Result:
        result = execute([*installer, "install"], project, self.environment(project.parent))
        return result.demand_success(f"{Path(installer[0]).name} install")

    def interpreted(self, project: Path, *options: str) -> Command:
        return [*self.php, *options, project / self.app.entry]

    def run(self, program: Command, arguments: list[str]) -> Result:
        """Run the app in the working folder that the last play() left."""
        work = self.root / "work"
        result = execute([*program, *arguments], work / "input", self.environment(work))
        stdout = result.stdout
        for pattern in self.app.mask:
            stdout = re.sub(pattern, "(masked)", stdout, flags=re.MULTILINE)
        return Result(result.status, stdout, result.stderr, result.seconds)

    def play(self, program: Command) -> list[Result]:
        """Do the app's runs, in order, in a fresh copy of its input/ folder."""
        shutil.rmtree(self.root / "work", ignore_errors=True)
        writable_copy(self.app.folder / "input", self.root / "work" / "input")
        return [self.run(program, arguments) for arguments, _ in self.app.runs]

    @cached_property
    def expected(self) -> list[Result]:
        results = self.play(self.interpreted(self.reference))
        for (arguments, status), result in zip(self.app.runs, results, strict=False):
            if result.status != status:
                output = (result.stdout + result.stderr)[-1000:]
                raise Failure(f"the reference exits with {result.status} on {arguments}\n{output}")
        return results

    def demand_same_behaviour(self, program: Command) -> None:
        for (arguments, _), expected, actual in zip(self.app.runs, self.expected, self.play(program), strict=False):
            demand_same_result(arguments, expected, actual)


def demand_same_result(arguments: list[str], expected: Result, actual: Result) -> None:
    if (expected.status, expected.stdout) != (actual.status, actual.stdout):
        raise Failure(
            f"run {arguments} differs (exit {actual.status}, expected {expected.status})\n"
            f"{difference(expected.stdout, actual.stdout)}\n{actual.stderr[-600:]}"
        )
