"""Draws bugs found against time, as SVG: one panel to a language, time on a log scale."""

import math

from contest import results
from contest.trials import FLOOR_SECONDS

COLOURS = ("#d55e00", "#0072b2", "#009e73", "#cc79a7")
WIDTH, HEIGHT, MARGIN = 340, 240, 50
"""Of a panel, and the room round it."""


def _text(x, y, words, anchor="middle", colour="#222"):
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" fill="{colour}">{words}</text>'


def _panel(match, rows, budget):
    def x(seconds):
        return WIDTH * math.log(seconds / FLOOR_SECONDS) / math.log(budget / FLOOR_SECONDS)

    def y(count):
        return HEIGHT * (1 - count / len(rows))

    yield _text(WIDTH / 2, -14, f"Bugs found of {len(rows)}, {match.language}")
    yield _text(WIDTH / 2, HEIGHT + 36, "Seconds from the first execution")
    for power in range(round(math.log10(FLOOR_SECONDS)), math.floor(math.log10(budget)) + 1):
        yield f'<path d="M{x(10**power):.1f},0 V{HEIGHT}" stroke="#ddd"/>'
        yield _text(x(10**power), HEIGHT + 16, f"{10**power:g}")
    for count in range(0, len(rows) + 1, 5 if len(rows) > 8 else 1):
        yield f'<path d="M0,{y(count):.1f} H{WIDTH}" stroke="#ddd"/>'
        yield _text(-6, y(count) + 4, count, "end")
    for number, (tool, colour) in enumerate(zip(match.tools, COLOURS, strict=False)):
        times = sorted({trial.seconds for row in rows for trial in row.trials[tool]})
        steps = [f"H{x(each):.1f} V{y(results.found(rows, tool, each)):.1f}" for each in times]
        line = f"M0,{HEIGHT} {' '.join(steps)} H{WIDTH}"
        yield f'<path d="{line}" fill="none" stroke="{colour}" stroke-width="2"/>'
        yield _text(number * WIDTH / len(COLOURS), HEIGHT + 58, tool, "start", colour)


def draw(panels, budget):
    """Each panel is a match with its rows."""
    step = WIDTH + 2 * MARGIN
    size = f'width="{step * len(panels)}" height="{HEIGHT + 2 * MARGIN + 20}"'
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
    ]
    for number, (match, rows) in enumerate(panels):
        moved = f'<g transform="translate({MARGIN + number * step},{MARGIN})">'
        parts += [moved, *_panel(match, rows, budget), "</g>"]
    return "\n".join([*parts, "</svg>\n"])
