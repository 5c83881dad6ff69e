"""Each function's decision graph: conditions, their outcomes, and what lies behind each outcome."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from edgewise.campaign.report import Edge
from edgewise.page.markup import Markup, picture, tag
from edgewise.phrases import counted, printable

_ROW, _INDENT, _MARGIN = 24, 22, 10
_CHARACTER = 7.3
"""The width of one character of the picture's monospaced text."""
_LONGEST_CONDITION = 72
_SIGNS = {"covered": "✓", "frontier": "✗", "uncovered": "○", "unknown": "?"}
_LEGEND = {
    "covered": "covered",
    "frontier": "never taken",
    "uncovered": "behind another, or ignored",
    "unknown": "unknown",
}
_REASONS = {
    "untried": "not tried yet",
    "gave-up": "the solver gave up",
    "infeasible": "no input on the explored paths",
    "opaque": "behind an opaque call",
    "discarded": "only discarded inputs",
    "constant": "does not depend on the input",
}


@dataclass(frozen=True)
class _Node:
    """One row of the picture: a decision, named by its first edge, or one of its outcomes."""

    edge: Edge
    is_decision: bool
    depth: int
    above: int
    """The row that it hangs from. Row 0 is the function's entry."""


def decision_graphs(edges: Sequence[Edge], most_edges: int) -> Iterator[Markup]:
    """Functions with the most to look at come first, and are the ones drawn if not all can be."""
    functions: dict[tuple[str, int, str], list[Edge]] = defaultdict(list)
    for edge in edges:
        functions[edge.path, edge.function_line, edge.function].append(edge)
    ranked = sorted(functions.values(), key=lambda own: -sum(edge.frontier for edge in own))
    signs = (
        tag("li", None, tag("b", f"sign {state}", _SIGNS[state]), words)
        for state, words in _LEGEND.items()
    )
    yield tag("ul", "legend", signs)
    for drawn, own in enumerate(ranked):
        if most_edges <= 0:
            rest = counted(len(ranked) - drawn, "more function")
            yield tag("p", "quiet", f"{rest} not drawn. A report of this property alone has room.")
            return
        most_edges -= len(own)
        yield _function(own, is_open=drawn < 3)


def _function(edges: list[Edge], is_open: bool) -> Markup:
    first = edges[0]
    covered = sum(edge.status == "covered" for edge in edges)
    counts = f"{covered} of {counted(len(edges), 'edge')} covered"
    place = f"{first.path}:{first.function_line or first.line}"
    heading = tag("code", None, first.function), tag("span", "quiet", f" {place}, {counts}")
    graph = _draw(edges, f"Decisions of {first.function}: {counts}")
    return tag(
        "details",
        "function",
        tag("summary", None, heading),
        tag("div", "scroll", graph),
        open=is_open and "",
    )


def _lay_out(edges: list[Edge]) -> list[_Node]:
    """A spanning tree in source order. A decision with several ways in hangs from the first."""
    outcomes: dict[int, list[Edge]] = defaultdict(list)
    for edge in edges:
        outcomes[edge.decision].append(edge)
    decisions = [own[0] for own in outcomes.values()]
    behind: dict[int, list[Edge]] = defaultdict(list)
    for decision in decisions:
        for parent in decision.parents:
            behind[parent].append(decision)
    # Decisions with parents come last, for those in a cycle that no other leads to.
    roots = sorted(decisions, key=lambda decision: bool(decision.parents))
    waiting = [_Node(decision, True, 1, 0) for decision in reversed(roots)]
    nodes: list[_Node] = []
    placed: set[int] = set()
    while waiting:
        node = waiting.pop()
        if node.is_decision and node.edge.decision in placed:
            continue
        placed.add(node.edge.decision)
        nodes.append(node)
        below = outcomes[node.edge.decision] if node.is_decision else behind[node.edge.id]
        waiting += (
            _Node(each, not node.is_decision, node.depth + 1, len(nodes))
            for each in reversed(below)
        )
    return nodes


def _draw(edges: list[Edge], label: str) -> Markup:
    nodes = _lay_out(edges)
    by_id = {edge.id: edge for edge in edges}
    reached = {edge.decision for edge in edges if edge.status == "covered"}
    links, shapes, width = [], [], 0.0
    for row, node in enumerate(nodes, 1):
        x, y = _MARGIN + node.depth * _INDENT, _middle(row)
        if node.is_decision:
            state = "reached" if node.edge.decision in reached else "uncovered"
            hangs_from = nodes[node.above - 1].edge.id if node.above else None
            others = [by_id[n] for n in node.edge.parents if n != hangs_from and n in by_id]
            shape, length = _decision(node.edge, others, x, y)
        else:
            state = _state(node.edge)
            shape, length = _outcome(node.edge, x, y)
        route = f"M{x - _INDENT} {_middle(node.above)}V{y}H{x}"
        links.append((state in ("covered", "reached"), tag("path", f"link {state}", d=route)))
        shapes.append(shape)
        width = max(width, x + length)
    entry = (
        tag("circle", "entry", cx=_MARGIN, cy=_middle(0), r=5),
        tag("text", "quiet", "entry", x=_MARGIN + 12, y=_middle(0) + 4),
    )
    # Where links share a stretch, the one that was taken lies on top.
    ordered = [link for _, link in sorted(links, key=lambda each: each[0])]
    height = _ROW * (len(nodes) + 1)
    return picture(width + _MARGIN, height, label, ordered, entry, shapes, kind="graph")


def _decision(edge: Edge, others: list[Edge], x: int, y: int) -> tuple[Markup, float]:
    text = printable(edge.text)
    if len(text) > _LONGEST_CONDITION:
        text = text[: _LONGEST_CONDITION - 1] + "…"
    aside = f"line {edge.line}"
    if others:
        ways = ", ".join(f"{other.outcome} at line {other.line}" for other in others[:2])
        aside += f", also after {ways}{' and more' * (len(others) > 2)}"
    length = len(text) * _CHARACTER
    shape = tag(
        "g",
        None,
        tag("title", None, edge.text),
        tag("rect", "condition", x=x - 8, y=y - 10, width=length + 16, height=20, rx=3),
        # Fonts differ, so the text is told how much room it has.
        tag("text", None, text, x=x, y=y + 4, textLength=length, lengthAdjust="spacingAndGlyphs"),
        tag("text", "quiet", aside, x=x + length + 16, y=y + 4),
    )
    return shape, length + 16 + len(aside) * _CHARACTER


def _outcome(edge: Edge, x: int, y: int) -> tuple[Markup, float]:
    state = _state(edge)
    if edge.status == "covered":
        aside = counted(edge.count, "run") + (", first by the solver" * (edge.origin == "solver"))
    elif edge.frontier:
        aside = f"never: {_REASONS[edge.reason]}" if edge.reason in _REASONS else "never"
    else:
        aside = "ignored" if edge.ignored else "unknown" if state == "unknown" else ""
    words = edge.outcome, tag("tspan", "quiet", aside, dx=10)
    shape = tag(
        "g",
        f"outcome {state}",
        tag("title", None, edge.why) if edge.why else None,
        tag("circle", None, cx=x, cy=y, r=8),
        tag("text", "mark", _SIGNS[state], x=x, y=y + 4),
        tag("text", None, words, x=x + 14, y=y + 4),
    )
    return shape, 24 + (len(edge.outcome) + len(aside)) * _CHARACTER


def _state(edge: Edge) -> str:
    return "frontier" if edge.frontier else edge.status


def _middle(row: int) -> int:
    return row * _ROW + _ROW // 2
