"""Find the tests that plain php passes, record how it ends them, and cache the answer."""

import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import Executor
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

from casefile import Case
from scratch import CACHE, Caps, laid_out

# Fixed, so that the caps given on the command line never change the list.
CAPS = Caps(seconds=60, megabytes=2048)
CORE_EXTENSIONS = {"core", "date", "hash", "json", "pcre", "random", "reflection", "spl", "standard"}
CLI_SECTIONS = {
    "ARGS", "CLEAN", "CONFLICTS", "CREDITS", "DESCRIPTION", "ENV", "EXPECT", "EXPECTF", "EXPECTREGEX",
    "EXTENSIONS", "FILE", "INI", "SKIPIF", "STDIN", "TEST", "WHITESPACE_SENSITIVE", "XLEAK",
}  # fmt: skip
SCANNER_INI = {"short_open_tag", "zend.multibyte", "zend.script_encoding"}
SKIP_ENV = {"SKIP_ONLINE_TESTS": "1", "SKIP_SLOW_TESTS": "1", "SKIP_PERF_SENSITIVE": "1"}
STARTS_PHP = re.compile(rb"PHP_BINARY|TEST_PHP_|php_cli_server")
USES_NETWORK = re.compile(
    rb"\b(p?fsockopen|(stream_)?socket_\w+|gethostby\w+|dns_\w+|checkdnsrr|getmxrr|get_headers|ftp_\w+"
    rb"|curl_\w*exec|mail|syslog)\s*\(|server\.inc"
    rb"|\b(fopen|file\w*|readfile|opendir|include\w*|require\w*)\b[^;\n]*(https?|ftps?)://"
)
LINT_ERROR = re.compile(r"(?ms)^(Parse|Fatal) error: (.*?) in (?:\0|\[no active file]) on line (\d+)$")


@dataclass(frozen=True)
class Reference:
    """What plain php does with a test. The last three fields are set when `php -l` rejects it."""

    excluded: str = ""
    status: int = 0
    error_kind: str = ""  # "Parse" or "Fatal"
    error_message: str = ""  # NUL stands for the script's path
    error_line: int = 0


@dataclass(frozen=True)
class Php:
    """The reference interpreter: no php.ini, and only the extensions asked for."""

    command: tuple[str, ...]
    version: str
    extensions: frozenset[str]

    @classmethod
    def probe(cls, binary: str, extensions: list[str]) -> "Php":
        def ask(command: list[str], code: str) -> str:
            return subprocess.run([*command, "-r", code], capture_output=True, text=True, check=True).stdout

        command = [binary, "-n"]
        for name in extensions:
            loaded = f"echo (int) extension_loaded({name!r});"
            if ask(command, loaded) != "1":
                command.append(f"-dextension={name}")
                if ask(command, loaded) != "1":
                    sys.exit(f"{binary} cannot load the extension {name}")
        return cls(tuple(command), ask(command, "echo PHP_VERSION;"), frozenset(CORE_EXTENSIONS | set(extensions)))


def exclusion(php: Php, case: Case) -> str:
    """Why a test is ruled out without running it; empty if it is not."""
    code = case.sections.get("FILE", b"") + case.sections.get("SKIPIF", b"")
    if case.sections.keys() & {"XFAIL", "FLAKY"}:
        return "marked XFAIL or FLAKY"
    if case.sections.keys() - CLI_SECTIONS or "FILE" not in case.sections:
        return "needs more than the CLI"
    if set(case.text("EXTENSIONS").lower().split()) - php.extensions:
        return "needs an extension"
    if case.pairs("INI").keys() & SCANNER_INI:
        return "changes how source text is scanned"
    if STARTS_PHP.search(code):
        return "starts another php"
    if USES_NETWORK.search(code):
        return "uses the network"
    return ""


def examine(php: Php, root: Path, name: str) -> Reference:
    case = Case.load(root, name)
    if reason := exclusion(php, case):
        return Reference(excluded=reason)
    with laid_out(case) as scratch:
        command = [*php.command, *(f"-d{setting}" for setting in scratch.ini())]
        if "SKIPIF" in case.sections:
            probe = scratch.script.with_suffix(".skip.php")
            probe.write_bytes(case.sections["SKIPIF"])
            answer = scratch.run([*command, str(probe)], CAPS, SKIP_ENV).output.lstrip().lower()
            if answer.startswith((b"skip", b"xfail", b"flaky")):
                return Reference(excluded="skipped by SKIPIF")
        run = scratch.run_test([*command, "-f", str(scratch.script), "--"], CAPS, {})
        if run.status is None or run.status < 0 or not scratch.accepts(run.output):
            return Reference(excluded="plain php fails it")
        if run.status == 255:
            lint = scratch.run([*command, "-l", str(scratch.script)], CAPS, {})
            text = lint.output.decode(errors="replace").replace(str(scratch.script), "\0")
            if lint.status != 0 and (error := LINT_ERROR.search(text)):
                return Reference("", run.status, error[1], error[2], int(error[3]))
        return Reference(status=run.status)


def references(php: Php, root: Path, folder: str, pool: Executor) -> dict[str, Reference]:
    """Every test in and below `folder`, by name."""
    names = sorted(str(path.relative_to(root)) for path in (root / folder).rglob("*.phpt"))
    digest = hashlib.sha256(repr((php.command, php.version, sorted(php.extensions), str(root), names)).encode())
    for module in ("casefile.py", "scratch.py", "eligibility.py"):
        digest.update(Path(__file__).with_name(module).read_bytes())
    stored = CACHE / f"eligible-{php.version}-{folder.replace('/', '-')}-{digest.hexdigest()[:12]}.json"
    if not stored.exists():
        print(f"running the {len(names)} tests of {folder} under plain php (once)", file=sys.stderr)
        found = pool.map(partial(examine, php, root), names, chunksize=16)
        text = json.dumps({name: asdict(reference) for name, reference in zip(names, found, strict=False)}, indent=0)
        CACHE.mkdir(parents=True, exist_ok=True)
        unfinished = stored.with_suffix(f".{os.getpid()}")
        unfinished.write_text(text)
        unfinished.replace(stored)
    return {name: Reference(**fields) for name, fields in json.loads(stored.read_text()).items()}
