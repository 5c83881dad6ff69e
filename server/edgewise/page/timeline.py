"""The picture of edges covered over time, stacked by the origin of the input that covered each."""

import math
from collections import Counter
from collections.abc import Iterator

from edgewise.campaign.report import Report
from edgewise.page.markup import Markup, picture, tag
from edgewise.phrases import counted

_WIDTH, _HEIGHT = 520, 190
_LEFT, _RIGHT, _TOP, _BOTTOM = 40, 500, 22, 150
_EARLIEST = 0.001
"""Seconds. The scale is logarithmic because most edges fall in the first instant."""

_TEXTURES = {
    "earlier": "M0 4h8",
    "random": "",
    "mutation": "M-2 2l4-4M0 8l8-8M6 10l4-4",
    "solver": "M0 4h8M4 0v8",
}
"""Each band has its own texture, so that the picture reads without colour."""
_NAMES = {"earlier": "examples and stored inputs"}


def textures() -> Markup:
    """To be put into the page once."""
    patterns = (
        tag(
            "pattern",
            None,
            tag("rect", f"tint {band}", width=8, height=8),
            tag("path", f"hatch {band}", d=strokes) if strokes else None,
            id=f"texture-{band}",
            width=8,
            height=8,
            patternUnits="userSpaceOnUse",
        )
        for band, strokes in _TEXTURES.items()
    )
    return tag("svg", "definitions", tag("defs", None, patterns), aria_hidden="true")


def timeline(report: Report) -> Markup | None:
    span = max(report.seconds - report.startup_seconds, 10 * _EARLIEST)
    arrivals: list[tuple[int, str]] = [
        (
            round(_x(edge.covered_after - report.startup_seconds, span)),
            edge.origin if edge.origin in _TEXTURES else "earlier",
        )
        for edge in report.edges
        if edge.covered_after is not None
    ]
    if not arrivals:
        return None
    totals = Counter(band for _, band in arrivals)
    bands = [band for band in _TEXTURES if totals[band]]
    # The tallest stack is drawn first, and each lower one over it.
    areas = [
        _area(bands[top], [x for x, band in arrivals if band in bands[: top + 1]], report)
        for top in reversed(range(len(bands)))
    ]
    label = f"{len(arrivals)} of {counted(len(report.edges), 'edge')} covered over time"
    legend = (
        tag("li", None, _swatch(band), f"{_NAMES.get(band, band)}: {totals[band]}")
        for band in bands
    )
    return tag(
        "figure",
        None,
        tag("figcaption", None, "Edges covered over time, by origin"),
        picture(_WIDTH, _HEIGHT, label, _axes(span, len(report.edges)), areas, kind="chart"),
        tag("ul", "legend", legend),
    )


def _x(seconds: float, span: float) -> float:
    share = math.log(max(seconds, _EARLIEST) / _EARLIEST) / math.log(span / _EARLIEST)
    return _LEFT + min(share, 1.0) * (_RIGHT - 2 - _LEFT)


def _y(edges: int, total: int) -> float:
    return _BOTTOM - edges / total * (_BOTTOM - _TOP)


def _area(band: str, arrivals: list[int], report: Report) -> Markup:
    outline, covered = f"M{min(arrivals)} {_BOTTOM}", 0
    for x, more in sorted(Counter(arrivals).items()):
        covered += more
        outline += f"H{x}V{_y(covered, len(report.edges)):.1f}"
    fill = f"url(#texture-{band})"
    return tag("path", f"band {band}", d=f"{outline}H{_RIGHT}V{_BOTTOM}Z", fill=fill)


def _axes(span: float, total: int) -> Iterator[Markup]:
    for edges in sorted({0, total // 2, total}):
        y = _y(edges, total)
        yield tag("path", "grid", d=f"M{_LEFT} {y:.1f}H{_RIGHT}")
        yield tag("text", "quiet", str(edges), x=_LEFT - 8, y=y + 4, text_anchor="end")
    yield tag("text", "quiet", "all edges of the functions reached", x=_LEFT, y=_TOP - 7)
    for power in range(-3, math.floor(math.log10(span)) + 1):
        x = _x(10.0**power, span)
        label = f"{10**power:,} s" if power >= 0 else f"{10 ** (power + 3)} ms"
        yield tag("path", "grid", d=f"M{x:.1f} {_BOTTOM}v5")
        yield tag("text", "quiet", label, x=x, y=_BOTTOM + 18, text_anchor="middle")
    title = "time after start-up, logarithmic"
    yield tag("text", "quiet", title, x=(_LEFT + _RIGHT) / 2, y=_HEIGHT - 4, text_anchor="middle")


def _swatch(band: str) -> Markup:
    square = tag("rect", f"band {band}", width=16, height=16, fill=f"url(#texture-{band})")
    return picture(16, 16, band, square)
