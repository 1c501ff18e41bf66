#!/usr/bin/env python3
"""Draw each kernel's speed against the tracing JIT, from the files that bench.py --json writes."""

import json
import math
import sys
from html import escape
from pathlib import Path

LEFT, TOP, ROW, SCALE = 130, 34, 22, 80


def ratios(paths: list[str]) -> list[tuple[str, float]]:
    rows = [row for path in paths for row in json.loads(Path(path).read_text())["rows"]]
    return sorted(((row["name"], row["ratios"]["jit/aot"]) for row in rows if row["in_mean"]), key=lambda it: -it[1])


def chart(bars: list[tuple[str, float]]) -> list[str]:
    longest, bottom = math.ceil(bars[0][1]), TOP + ROW * len(bars)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{LEFT + SCALE * longest + 50}" height="{bottom + 26}"'
        ' font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="{LEFT}" y="20">Times as fast as the tracing JIT</text>',
    ]
    for step in range(longest + 1):
        x = LEFT + SCALE * step
        lines.append(f'<path d="M{x} {TOP}V{bottom}" stroke="{"#555" if step == 1 else "#ddd"}"/>')
        lines.append(f'<text x="{x}" y="{bottom + 17}" text-anchor="middle">{step}</text>')
    for index, (name, ratio) in enumerate(bars):
        y = TOP + ROW * index
        lines.append(f'<text x="{LEFT - 8}" y="{y + 15}" text-anchor="end">{escape(name)}</text>')
        lines.append(f'<rect x="{LEFT}" y="{y + 3}" width="{SCALE * ratio:.0f}" height="{ROW - 6}" fill="#4f5b93"/>')
        lines.append(f'<text x="{LEFT + SCALE * ratio + 6:.0f}" y="{y + 15}">{ratio:.1f}</text>')
    return [*lines, "</svg>"]


if __name__ == "__main__":
    print(*chart(ratios(sys.argv[1:])), sep="\n")
