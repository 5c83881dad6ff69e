"""The page as a whole: a summary, and one folding row for each campaign."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from pathlib import Path

from edgewise.campaign.report import Verdict
from edgewise.page.budget import bar, budget
from edgewise.page.campaign import campaign_body
from edgewise.page.markup import Content, Markup, join, tag
from edgewise.page.timeline import textures
from edgewise.phrases import VERDICTS, counted
from edgewise.quoting import Sources
from edgewise.suite.outcome import Outcome, is_alarm

_HEAD = """<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
"""
_SIGNS: dict[Verdict, str] = {"counterexample": "✗", "no-counterexample": "✓", "skipped": "○"}
_EDGES_ON_A_PAGE = 20_000
_LEAST_EDGES = 40
"""For each campaign. With the above, this keeps a large suite's page to some megabytes."""
_MOST_OPEN = 3


def render_page(
    outcomes: Sequence[Outcome],
    remarks: Sequence[str] = (),
    buffers: Mapping[str, str] | None = None,
) -> str:
    """The result is ASCII, so that it survives any locale and any viewer.

    `buffers` is the unsaved text that the campaigns saw, by absolute path.
    """
    roots = list(dict.fromkeys(outcome.root for outcome in outcomes))
    subject = outcomes[0].report.property if len(outcomes) == 1 else _projects(roots)
    style = files("edgewise.page").joinpath("style.css").read_text("utf-8")
    rows = _Rows(outcomes, {root: Sources(root, buffers) for root in roots})
    body = tag(
        "body",
        None,
        textures(),
        tag("p", "quiet", "Edgewise report"),
        tag("h1", None, subject),
        (tag("p", "finding message", remark) for remark in remarks),
        _summary(outcomes) if len(outcomes) > 1 else None,
        rows.by_file(),
        _whole_run(outcomes) if len(outcomes) > 1 else None,
        tag(
            "p", "quiet footer", "A search that finds nothing does not show that a property holds."
        ),
    )
    head = join([tag("title", None, f"Edgewise: {subject}"), tag("style", None, Markup(style))])
    return f"{_HEAD}{head}</head>{body}</html>\n".encode("ascii", "xmlcharrefreplace").decode()


def _projects(roots: list[Path]) -> str:
    return (
        ", ".join(root.name for root in roots[:3]) + " and more" * (len(roots) > 3) or "No result"
    )


def _summary(outcomes: Sequence[Outcome]) -> Markup:
    reports = [outcome.report for outcome in outcomes]
    verdicts = Counter(report.verdict for report in reports)
    runs = counted(sum(report.executions for report in reports), "run")
    return tag(
        "ul",
        "legend",
        tag("li", None, f"{counted(len(reports), 'property', 'properties')}, {runs}"),
        (tag("li", None, _verdict(key), f"{verdicts[key]:,}") for key in VERDICTS if verdicts[key]),
    )


def _whole_run(outcomes: Sequence[Outcome]) -> Content:
    traces = (outcome.decisions for outcome in outcomes if outcome.decisions)
    figure = budget((outcome.report for outcome in outcomes), traces)
    return figure and (tag("h2", None, "The whole run"), figure)


class _Rows:
    def __init__(self, outcomes: Sequence[Outcome], sources: Mapping[Path, Sources]) -> None:
        self._outcomes = outcomes
        self._sources = sources
        self._most_edges = max(_LEAST_EDGES, _EDGES_ON_A_PAGE // max(len(outcomes), 1))
        self._longest = max((outcome.report.seconds for outcome in outcomes), default=0.0)

    def by_file(self) -> Iterator[Content]:
        """What needs a look comes first, counterexamples at the top, and then each file."""
        alarms = [outcome for outcome in self._outcomes if is_alarm(outcome.report)]
        alarms.sort(key=lambda outcome: outcome.report.verdict != "counterexample")
        is_alone = len(self._outcomes) == 1
        if alarms and not is_alone:
            yield tag("h2", None, f"To look at ({len(alarms)})")
        for index, outcome in enumerate(alarms):
            yield self._row(outcome, self._name(outcome), is_alone or index < _MOST_OPEN)
        by_file: dict[str, list[Outcome]] = defaultdict(list)
        for outcome in self._outcomes:
            if not is_alarm(outcome.report):
                by_file[self._name(outcome).partition("::")[0]].append(outcome)
        for path, own in by_file.items():
            yield None if is_alone else tag("h2", None, path)
            for outcome in own:
                yield self._row(outcome, outcome.report.property.split("::", 1)[-1], is_alone)

    def _name(self, outcome: Outcome) -> str:
        return f"{outcome.root.name}/" * (len(self._sources) > 1) + outcome.report.property

    def _row(self, outcome: Outcome, name: str, is_open: bool) -> Markup:
        report = outcome.report
        covered = sum(edge.status == "covered" for edge in report.edges)
        edges: Content = (
            None
            if not report.edges
            else (
                f"{covered}/{len(report.edges)} edges ",
                bar(covered / len(report.edges), "covered"),
            )
        )
        time: Content = (
            (f"{report.seconds:.1f} s ", bar(report.seconds / self._longest))
            if report.seconds and len(self._outcomes) > 1
            else None
        )
        heading = tag(
            "summary",
            None,
            tag("span", "name", name),
            _verdict(report.verdict),
            tag("span", "measure", edges),
            tag("span", "measure", time),
        )
        sources = self._sources[outcome.root]
        body = tag(
            "div", "body", campaign_body(report, outcome.decisions, sources, self._most_edges)
        )
        return tag("details", "campaign", heading, body, open=is_open and "")


def _verdict(verdict: Verdict) -> Markup:
    return tag("span", f"verdict {verdict}", f"{_SIGNS.get(verdict, '!')} {VERDICTS[verdict]}")
