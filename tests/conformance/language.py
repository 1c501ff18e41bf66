"""The tests in tests/language: PHP files whose first lines give the verdict.

// @runs               prints what php prints and exits as php does, with no fatal error
// @warns MESSAGE      as php, with MESSAGE in the output, and perhaps a fatal error
// @fails MESSAGE      the build fails with MESSAGE
// @dies MESSAGE       the program ends with status 255 and MESSAGE, where php is no guide
// @needs VERSION      left out on an older PHP
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from .batch import Outcome, Result, Tool, compiled, interpreted, laid_out, run

FOLDER = Path(__file__).parent.parent / "language"
TAG = re.compile(rb"// @(runs|warns|fails|dies|needs)\b ?([^\r\n]*)")
FATAL_STATUS = 255


@dataclass(frozen=True)
class Test:
    name: str
    verdict: str
    message: str
    needs: tuple[int, ...]

    @staticmethod
    def read(name: str, text: bytes) -> "Test":
        tags = {tag.decode(): value.decode() for tag, value in TAG.findall(b"\n".join(text.splitlines()[:5]))}
        needs = version(tags.pop("needs", "0"))
        if len(tags) != 1:
            raise SystemExit(f"{name} needs exactly one verdict in its first lines")
        return Test(name, *tags.popitem(), needs)

    def fault(self, expected: Outcome | None, actual: Outcome) -> str:
        if expected and (difference := actual.difference_from(expected)):
            return difference
        if self.message not in actual.output:
            return f"`{self.message}` is not in:\n{actual.output[:2000]}"
        if self.verdict == "runs" and (not actual.output or actual.status == FATAL_STATUS):
            return f"the test shows nothing, or stops early:\n{actual.output[-2000:]}"
        status = {"fails": 1, "dies": FATAL_STATUS}.get(self.verdict, actual.status)
        return "" if actual.status == status else f"exit status {actual.status}, not {status}"


def version(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.split(".")))


def check(tools: Sequence[Tool], wanted: Sequence[str]) -> Iterator[Result]:
    files = {str(path.relative_to(FOLDER)): path.read_bytes() for path in sorted(FOLDER.glob("*/*.*"))}
    php = version(run(["php", "-r", "echo PHP_MAJOR_VERSION, '.', PHP_MINOR_VERSION;"], FOLDER).output)
    tests = [Test.read(name, text) for name, text in files.items() if name.endswith(".php")]
    tests = [test for test in tests if test.needs <= php and any(part in test.name for part in wanted or [""])]
    with laid_out(files) as folder:
        expected = interpreted(folder, [test.name for test in tests if test.verdict in ("runs", "warns")])
        for tool in tools:
            actual = compiled(tool, folder, [test.name for test in tests if test.verdict != "fails"])
            for test in tests:
                outcome = actual.get(test.name) or tool.build(folder / test.name, folder / "refused")
                yield f"{test.name} ({tool.profile})", test.fault(expected.get(test.name), outcome)
