#!/usr/bin/env python3
"""Run check, fmt and lsp on real packages and applications. See README.md."""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from pathlib import Path
from statistics import median

BENCHES = Path(__file__).resolve().parents[1]
sys.dont_write_bytecode = True
sys.path.append(str(BENCHES / "apps"))

from checker.bench import App, Bench, Failure, Result, execute, served_repository  # noqa: E402
from editor import Editor  # noqa: E402

EDITS = 21


def run(bench: Bench, project: Path, *arguments: str) -> Result:
    return execute([*bench.tool, "--builtin", *arguments], project, bench.environment(project.parent))


def demand_idempotent_format(bench: Bench, project: Path, *paths: str) -> list[str]:
    """Returns the warnings, each of which is for a file that was left as it is."""
    formatted = run(bench, project, "fmt", *paths, "--message-format", "json").demand_success("fmt")
    run(bench, project, "fmt", "--check", *paths).demand_success("fmt --check")
    return formatted.stdout.splitlines()


def unpack(archive: Path, project: Path) -> None:
    shutil.rmtree(project, ignore_errors=True)
    with zipfile.ZipFile(archive) as files:
        files.extractall(project.parent)
        (project.parent / files.namelist()[0].split("/")[0]).rename(project)
    manifest = json.loads((project / "composer.json").read_text())
    for key in ("require-dev", "repositories", "scripts"):
        manifest.pop(key, None)
    (project / "composer.json").write_text(json.dumps(manifest))
    (project / "composer.lock").unlink(missing_ok=True)


def packages(benches: dict[str, Bench]) -> None:
    bench = benches["kernel-api"]
    repository = Path(subprocess.check_output([BENCHES / "real-packages" / "make-repo"], text=True).strip())
    project = bench.root.parent / "packages" / "project"
    archives, errors, unformatted, incomplete = sorted(repository.rglob("*.zip")), 0, 0, 0
    for archive in archives:
        unpack(archive, project)
        incomplete += run(bench, project, "install", "--ignore-platform-reqs", "--no-plugins").status != 0
        checked = run(bench, project, "check", "--message-format", "json")
        errors += checked.status != 0
        found = [line for line in checked.stdout.splitlines() if json.loads(line)["severity"] == "error"]
        left = demand_idempotent_format(bench, project)
        unformatted += len(left)
        for line in found + left:
            print(archive.relative_to(repository), line)
    print(f"{len(archives)} versions, {incomplete} without their dependencies; {unformatted} files left unformatted")
    if errors:
        raise Failure(f"check fails on {errors}")


def apps(benches: dict[str, Bench]) -> None:
    for name, bench in benches.items():
        for project in (bench.reference, bench.subject):
            bench.fresh_project(project)
            bench.install(bench.tool, project)
        left = demand_idempotent_format(bench, bench.subject, "vendor")
        files = [path.relative_to(bench.subject) for path in bench.subject.glob("vendor/**/*.php")]
        changed = sum((bench.subject / it).read_bytes() != (bench.reference / it).read_bytes() for it in files)
        bench.demand_same_behaviour(bench.interpreted(bench.subject))
        print(f"{name} behaves the same; {changed} of {len(files)} files changed, {len(left)} left unformatted")


def speed(benches: dict[str, Bench]) -> None:
    bench = benches["kernel-api"]
    project = bench.subject
    bench.fresh_project(project)
    bench.install(bench.tool, project)

    def check() -> float:
        return run(bench, project, "check").demand_success("check").seconds

    def check_with_no_cache() -> float:
        for cache in (project / "target", project.parent / "php-aot"):
            shutil.rmtree(cache, ignore_errors=True)
        return check()

    files = list(project.rglob("*.php"))
    start = time.perf_counter()
    for file in files:
        subprocess.run([*bench.php, "-l", file], stdout=subprocess.DEVNULL, check=False)
    print(f"php -l on {len(files)} files: {time.perf_counter() - start:.2f} s")
    for name, timed in (("with no cache", check_with_no_cache), ("cached", check)):
        print(f"check {name}: {median(timed() for _ in range(5)):.3f} s")

    file = project / "src" / "NoteStore.php"
    text = file.read_text()
    edits: dict[str, Callable[[str], str]] = {
        "a body": lambda fault: text.replace("return $id;", f"return {fault}($id);"),
        "a declaration": lambda fault: f"{text}function added_for_{fault}(): void {{ {fault}(); }}",
    }
    pipe, environment = subprocess.PIPE, bench.environment(project.parent)
    with subprocess.Popen([*bench.tool, "lsp"], cwd=project, env=environment, stdin=pipe, stdout=pipe) as server:
        editor = Editor(server, file)
        for kind, (name, edit) in enumerate(edits.items()):
            faults = (f"missing_{kind}_{number:02}" for number in range(EDITS))
            ratios = [editor.seconds_to_report(edit(fault), fault) / check() for fault in faults]
            print(f"lsp after an edit of {name}: {median(ratios):.1%} of a cached check")
        server.terminate()


def main() -> None:
    parts = {part.__name__: part for part in (packages, apps, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="|".join(parts), default=list(parts))
    parser.add_argument("--tool", type=Path, default=Path("target/release/php-aot"))
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"no such part: {unknown.pop()}")
    tool = [str(arguments.tool.resolve())]
    found = [App.load(path.parent) for path in sorted(BENCHES.glob("apps/*/app.json"))]
    with tempfile.TemporaryDirectory() as scratch, served_repository(0) as url:
        benches = {app.name: Bench(app, Path(scratch, app.name), url, tool, ["composer"], ["php"]) for app in found}
        try:
            for name in arguments.parts:
                parts[name](benches)
        except Failure as failure:
            sys.exit(str(failure))


if __name__ == "__main__":
    main()
