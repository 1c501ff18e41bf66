import argparse
import sys
from pathlib import Path

from . import __doc__ as summary
from . import fuzz, huge, language
from .batch import PROFILES, Tool


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m tests.conformance", description=summary)
    parser.add_argument("--tool", type=Path, default=Path("target/release/php-aot"))
    parser.add_argument("--profile", action="append", choices=PROFILES, help="default: debug and release")
    checks = parser.add_subparsers(dest="check", required=True)

    tests = checks.add_parser("language", help="the PHP files in tests/language")
    tests.add_argument("names", nargs="*", help="only files whose path has one of these in it")

    programs = checks.add_parser("fuzz", help="generated programs")
    programs.add_argument("--kind", choices=fuzz.KINDS, default="any")
    programs.add_argument("--seed", type=int, default=0, help="that of the first program")
    programs.add_argument("--count", type=int, default=100)
    programs.add_argument("--reduce", type=int, default=1, metavar="N", help="shrink the first N that differ")
    programs.add_argument("--keep", type=Path, default=Path("target/fuzz"), help="where those that differ go")

    sizes = checks.add_parser("huge", help="very large files")
    sizes.add_argument("--growth", action="store_true", help="also compare each cost with that of a quarter the size")
    sizes.add_argument("--scale", type=float, default=1.0, help="a factor on every size")
    sizes.add_argument("names", nargs="*", choices=[[], *huge.INPUTS])
    return parser.parse_args()


def main() -> int:
    options = parse_arguments()
    tools = [Tool(options.tool.resolve(), profile) for profile in options.profile or ["debug", "release"]]
    if options.check == "language":
        results = language.check(tools, options.names)
    elif options.check == "fuzz":
        seeds = range(options.seed, options.seed + options.count)
        results = fuzz.check(tools, options.kind, seeds, options.reduce, options.keep)
    elif options.growth:
        results = huge.check_growth(tools, options.names, options.scale)
    else:
        results = huge.check(tools, options.names, options.scale)
    passed = failed = 0
    for name, fault in results:
        if fault:
            print(f"FAIL {name}: {fault}", flush=True)
        passed, failed = passed + (not fault), failed + bool(fault)
    print(f"{passed} passed, {failed} failed")
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.exit(main())
