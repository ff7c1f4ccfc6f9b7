"""Run every benchmark, or those that are named, and write the tables and the chart of docs/performance.md."""

import math
import os
import re
import subprocess
import sys
from html import escape
from pathlib import Path

HERE = Path(__file__).parent
PAGE, CHART = HERE.parent / "docs" / "performance.md", HERE.parent / "docs" / "performance.svg"
SECTION = r"(<!-- (\w+) -->\n).*?(<!-- end -->)"
# The chart shows the rows that are set against another library, where both do a like job.
# It leaves out the single maps, which a mean sums up.
PEERS = re.compile("Box2D|pymunk|w9|cKDTree|numba|Mesa|JuPedSim|CartPole|Pong|fblits|PyTMX|plain esper")
NOT_CHARTED = re.compile("lengths match|scattered walls|walled-in|Simulated time")
QUIET = {**os.environ, "PYGAME_HIDE_SUPPORT_PROMPT": "1"}  # or pygame's greeting lands in a table


def measure(name):
    """Each benchmark gets a fresh process, so that none pays for another's heap."""
    print(f"== {name}", flush=True)
    output = subprocess.run(
        [sys.executable, HERE / f"{name}.py"], stdout=subprocess.PIPE, text=True, check=True, env=QUIET
    ).stdout
    print(output)
    return output


def cells_of(line):
    return [cell.strip() for cell in line.split("|")[1:-1]]


def without_targets(output):
    """Targets are for contributors, who see them in the terminal. The page holds only what was measured."""
    tables = []
    for table in output.strip().split("\n\n"):
        head, _, *rows = map(cells_of, table.splitlines())
        if head[-1] == "Target":
            rows = [[*row[:2], "", "", ""] if row[2] == "the limit" else row[:-1] for row in rows]
            width = 5 if any(row[2] for row in rows) else 2
            head, rows = head[:width], [row[:width] for row in rows]
        lines = [f"| {' | '.join(row)} |" for row in (head, *rows)]
        tables.append("\n".join([lines[0], "|---" * len(head) + "|", *lines[1:]]))
    return "\n\n".join(tables) + "\n"


def chart(page):
    """Return an SVG with one bar for each ratio to another library, on a log scale."""
    rows = map(cells_of, page.splitlines())
    bars = [
        (f"{row[0]}, against {row[2]}".replace("`", ""), float(row[4].removesuffix("x")))
        for row in rows
        if len(row) == 5 and row[4].endswith("x") and PEERS.search(row[2]) and not NOT_CHARTED.search(row[0])
    ]
    middle, decade, height = 990, 90, 18 * len(bars) + 40
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="1220" height="{height}"',
        'font-family="sans-serif" font-size="12">',
        f'<rect width="1220" height="{height}" fill="white"/>',
        f'<text x="{middle}" y="16" text-anchor="middle">faster | slower</text>',
    ]
    for index, (label, ratio) in enumerate(bars):
        y, length = 26 + 18 * index, math.log10(max(ratio, 0.003)) * decade
        color = "#2a9d6f" if ratio <= 1 else "#d1603d"
        parts += [
            f'<text x="750" y="{y + 11}" text-anchor="end">{escape(label)}</text>',
            f'<rect x="{middle + min(length, 0):.0f}" y="{y}" width="{abs(length):.0f}" height="14"',
            f'fill="{color}"/>',
            f'<text x="{middle + max(length, 0) + 5:.0f}" y="{y + 11}">{ratio:g}x</text>',
        ]
    return "\n".join([*parts, "</svg>\n"])


def write(path, text):
    draft = path.with_suffix(".tmp")
    draft.write_text(text, encoding="utf-8")
    draft.replace(path)


def main(names):
    known = [name for _, name, _ in re.findall(SECTION, PAGE.read_text(encoding="utf-8"), re.DOTALL)]
    if unknown := set(names) - set(known):
        sys.exit(f"No benchmark is called {', '.join(sorted(unknown))}. There are: {', '.join(known)}")
    for name in names or known:
        table = without_targets(measure(name))
        head, rest = PAGE.read_text(encoding="utf-8").split(f"<!-- {name} -->\n")
        page = f"{head}<!-- {name} -->\n\n{table}\n{rest[rest.index('<!-- end -->') :]}"
        write(PAGE, page)
        write(CHART, chart(page))


if __name__ == "__main__":
    main(sys.argv[1:])
