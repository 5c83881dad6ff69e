"""Where the budget went: seconds by phase, and the search's work by objective."""

from collections import Counter
from collections.abc import Iterable, Mapping

from edgewise.campaign.report import DecisionTrace, Report
from edgewise.page.markup import Markup, picture, tag
from edgewise.phrases import counted

_BAR_WIDTH, _BAR_HEIGHT = 120, 10
_OBJECTIVES = {
    "violation": "breaking the check",
    "edge": "uncovered edges",
    "hypothesis": "challenging hypotheses",
}


def bar(share: float, kind: str = "") -> Markup:
    return picture(
        _BAR_WIDTH,
        _BAR_HEIGHT,
        f"{share:.0%}",
        tag("rect", "track", width=_BAR_WIDTH, height=_BAR_HEIGHT),
        tag("rect", f"bar {kind}".strip(), width=share * _BAR_WIDTH, height=_BAR_HEIGHT),
    )


def budget(reports: Iterable[Report], traces: Iterable[DecisionTrace]) -> Markup | None:
    seconds: dict[str, float] = {}
    for report in reports:
        rest = report.seconds - sum(report.phases.values())
        for phase, spent in {**report.phases, "the rest": max(rest, 0.0)}.items():
            seconds[phase] = seconds.get(phase, 0.0) + spent
    work: Counter[str] = Counter()
    gains: Counter[str] = Counter()
    for target in (target for trace in traces for target in trace.targets):
        work[_OBJECTIVES[target.objective]] += target.cost
        gains[_OBJECTIVES[target.objective]] += target.gains
    if not sum(seconds.values()):
        return None
    times = {phase: f"{spent:,.2f} s" for phase, spent in seconds.items()}
    yields = {objective: counted(gains[objective], "gain") for objective in work}
    return tag(
        "figure",
        None,
        tag("figcaption", None, "Where the budget went"),
        tag(
            "table",
            "bars",
            _rows("Time by phase", seconds, times),
            _rows("Search work by objective", work, yields) if work.total() else None,
        ),
    )


def _rows(title: str, amounts: Mapping[str, float], remarks: Mapping[str, str]) -> list[Markup]:
    total = sum(amounts.values())
    rows = [tag("tr", None, tag("th", None, title, colspan=4))]
    for name, amount in sorted(amounts.items(), key=lambda item: -item[1]):
        if amount / total >= 0.005:
            cells = (
                tag("td", None, name),
                tag("td", None, bar(amount / total)),
                tag("td", "number", f"{amount / total:.0%}"),
                tag("td", "number quiet", remarks[name]),
            )
            rows.append(tag("tr", None, cells))
    return rows
