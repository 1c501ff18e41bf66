"""Median wall times. The contestants take turns, so that noise falls on all alike."""

import shutil
from collections import defaultdict
from statistics import median

from .bench import Bench, Failure, demand_same_result, execute

OPCACHE = ("-dopcache.enable_cli=1", "-dopcache.file_update_protection=0")
NO_JIT = (*OPCACHE, "-dopcache.jit=disable")
JIT = (*OPCACHE, "-dopcache.jit=tracing", "-dopcache.jit_buffer_size=128M")


def installs(bench: Bench, repeat: int) -> str:
    """Cold: no lock file, empty caches. Warm: the lock file, full caches, no vendor/."""
    project = bench.root / "timed" / "project"
    times: dict[tuple[str, str], list[float]] = defaultdict(list)
    for _ in range(repeat):
        for name, installer in (("tool", bench.tool), ("composer", bench.composer)):
            bench.fresh_project(project)
            times["cold", name].append(bench.install(installer, project).seconds)
            shutil.rmtree(project / "vendor")
            times["warm", name].append(bench.install(installer, project).seconds)
    parts = []
    for state in ("cold", "warm"):
        tool, composer = median(times[state, "tool"]), median(times[state, "composer"])
        parts.append(f"{state} {tool:.3f} s = {tool / composer:.2f} x Composer ({composer:.3f} s)")
    return ", ".join(parts)


def runs(bench: Bench, repeat: int) -> str:
    probe = [*bench.php, *JIT, "-r", "exit(opcache_get_status()['jit']['on'] ? 0 : 1);"]
    if execute(probe, bench.root, bench.environment(bench.root / "work")).status:
        raise Failure("the reference PHP cannot turn on opcache and its JIT")
    programs = {
        "php": bench.interpreted(bench.reference, *NO_JIT),
        "jit": bench.interpreted(bench.reference, *JIT),
        "binary": [bench.binary],
    }
    times: dict[str, list[float]] = defaultdict(list)
    for _ in range(repeat):
        results = {name: bench.run(program, bench.app.timed) for name, program in programs.items()}
        demand_same_result(bench.app.timed, results["php"], results["binary"])
        for name, result in results.items():
            times[name].append(result.seconds)
        if results["jit"].status != results["php"].status:
            raise Failure(f"the reference exits with {results['jit'].status} under the JIT")
    php, jit, binary = (median(times[name]) for name in programs)
    return f"{binary:.3f} s = {binary / php:.2f} x php ({php:.3f} s) = {binary / jit:.2f} x tracing JIT ({jit:.3f} s)"
