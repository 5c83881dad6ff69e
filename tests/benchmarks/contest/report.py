"""Prints a match's tables, as Markdown."""

import statistics

import harness

from contest import results, setups
from contest.trials import EDGEWISE

AT_ONCE_SECONDS = 0.1


def _table(title, heads, lines):
    print(f"\n{title}\n")
    widths = [max(len(str(cell)) for cell in column) for column in zip(heads, *lines, strict=True)]
    table = harness.Table(**dict(zip(heads, widths, strict=True)))
    for line in lines:
        table.row(*line)


def _ratio(above, below):
    return f"{above / below:.2f}x" if below else f"{above:.1f}/0"


def _groups(rows):
    names = dict.fromkeys(row.subject.case.group for row in rows)
    return {name: [row for row in rows if row.subject.case.group == name] for name in names}


def _tally(title, rows, tools, budget):
    findable = len(results.found_by_any(rows))
    ours = results.mean_seconds(rows, EDGEWISE) if EDGEWISE in tools else 0
    marks = sorted({min(1, budget), budget})
    lines = [
        [
            tool,
            *(f"{results.found(rows, tool, mark):.1f}" for mark in marks),
            f"{findable - results.found(rows, tool):.1f}",
            f"{results.mean_seconds(rows, tool):.3f} s",
            _ratio(results.mean_seconds(rows, tool), ours),
            f"{results.median_startup(rows, tool):.2f} s",
        ]
        for tool in tools
    ]
    heads = ["Tool", *(f"Found in {mark:g} s" for mark in marks), "Missed of those", "Time to bug"]
    title = f"{title}: {len(rows)}, of which some tool found {findable}."
    _table(title, [*heads, "Against Edgewise", "Start-up"], lines)


def _each_case(rows, tools):
    def cell(row, tool):
        trials = row.trials[tool]
        return f"{sum(trial.found for trial in trials)}/{len(trials)}, {row.seconds(tool):.3f} s"

    lines = [[row.subject.name, *(cell(row, tool) for tool in tools)] for row in rows]
    _table("Seeds that found it, and time to bug.", ["Case", *tools], lines)


def _easy_bugs(rows, framework):
    ratios = {
        row.subject.name: row.seconds(EDGEWISE) / row.seconds(framework)
        for row in rows
        if row.seconds(framework) <= AT_ONCE_SECONDS
    }
    slow = [f"{name} ({ratio:.1f}x)" for name, ratio in ratios.items() if ratio > 2]
    print(
        f"\nOf the {len(ratios)} that {framework} finds within {AT_ONCE_SECONDS} s, Edgewise is "
        f"more than twice as late on: {', '.join(slow) or 'none'}."
    )


def _against_best_peer(rows, peers):
    best = max(peers, key=lambda peer: results.found(rows, peer))
    findable = len(results.found_by_any(rows))
    ours, theirs = results.found(rows, EDGEWISE), results.found(rows, best)
    print(
        f"\nAgainst {best}, the best peer, Edgewise has {_ratio(ours, theirs)} the finds "
        f"and {_ratio(findable - ours, findable - theirs)} the misses."
    )


def _finds(match, rows, budget):
    peers = [tool for tool in match.tools if tool in setups.RELEASES and EDGEWISE in match.tools]
    groups = _groups(rows)
    if len(groups) > 1 and match.part != "survivors":
        groups["all"] = rows
    for name, group in groups.items():
        _tally(name.capitalize(), group, match.tools, budget)
        if peers:
            _against_best_peer(group, peers)
    if setups.PEERS[match.language][0] in peers and match.part == "bugs":
        _easy_bugs(rows, peers[0])
    # The untouched half is never shown case by case, so that nobody tunes on it.
    shown = [row for row in results.found_by_any(rows) if row.subject.case.group != "untouched"]
    if listed := rows if match.part == "bugs" else shown:
        _each_case(listed, match.tools)


def _edges(match, rows):
    lines, left, behind = [], dict.fromkeys(match.tools, 0), []
    for row in rows:
        union = set().union(*(each for tool in match.tools for each in row.edges(tool)))
        means = {tool: statistics.mean(map(len, row.edges(tool))) for tool in match.tools}
        left = {tool: left[tool] + len(union) - means[tool] for tool in match.tools}
        if means.get(EDGEWISE, len(union)) < max(means.values()):
            behind.append(row.subject.name)
        lines.append([row.subject.name, len(union), *(f"{mean:.1f}" for mean in means.values())])
    lines.append(["Left uncovered", "", *(f"{count:.1f}" for count in left.values())])
    _table("Edges reached, as a mean over seeds.", ["Property", "Any tool", *match.tools], lines)
    if EDGEWISE in left and len(left) > 1:
        ours = left.pop(EDGEWISE)
        print(
            f"\nEdgewise leaves {_ratio(ours, min(left.values()))} as many as the best peer, "
            f"and reaches fewer than some peer on: {', '.join(behind) or 'none'}."
        )


def _troubles(match, rows):
    """Trials whose result needs a look."""
    for row in rows:
        for trial in (trial for trials in row.trials.values() for trial in trials):
            broken = trial.found and match.part == "edges"
            note = f"the property fails for {trial.arguments}" if broken else trial.note
            # CrossHair is usually inside a query when its time is up.
            if note and (trial.tool, note) != ("crosshair", "stalled"):
                yield f"- {trial.subject}, {trial.tool}, seed {trial.seed}: {note[:300]!r}"


def show(match, rows, contested, seeds, budget):
    done = sum(len(row.trials[match.tools[0]]) for row in rows)
    print(f"\n## {match.part.capitalize()}, {match.language}\n")
    if contested < len(match.subjects):
        print(f"Of {len(match.subjects)} subjects, {contested} go on from the first heat.")
    print(f"Every tool has finished {done} of {contested * len(seeds)} subjects and seeds.")
    if not rows:
        return
    if match.part == "edges":
        _edges(match, rows)
    else:
        _finds(match, rows, budget)
    if noted := list(_troubles(match, rows)):
        print("", *noted, sep="\n")
