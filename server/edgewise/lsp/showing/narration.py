"""A replay as notes on the source: the input, the outcome, and the values at each decision."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from lsprotocol import types

from edgewise import phrases
from edgewise.campaign.report import Replayed
from edgewise.lsp.escaping import code_block, one_line
from edgewise.lsp.exploring.exploration import Exploration
from edgewise.lsp.files.documents import Document, Documents
from edgewise.lsp.showing.marks import Mark
from edgewise.lsp.subject import Subject
from edgewise.runtimes.found import FoundProperty
from edgewise.runtimes.protocol import NarratedStep, Narration

LONGEST_NOTE = 120
LONGEST_CONDITION = 30
MOST_VISITS_LISTED = 20

Visit = tuple[int, NarratedStep]
"""A step with its place on the path, from 1."""


@dataclass(eq=False)
class Story:
    marks: list[Mark]
    digests: dict[Path, str]

    def holds(self, documents: Documents) -> bool:
        return all(documents.get(path).digest == then for path, then in self.digests.items())


def tell_story(
    replayed: Replayed, exploration: Exploration, found: FoundProperty, documents: Documents
) -> Story:
    """`found` is the property in the present text."""
    narration, witness = replayed.narration or Narration(), replayed.witness
    test = documents.get(exploration.path)
    digests = {exploration.file(path): digest for path, digest in narration.sources.items()}
    visits = _numbered(narration)
    path_taken = [
        f"{step.path}:{step.line}  {_visit(number, step, True)}" for number, step in visits
    ]
    if narration.left_out:
        path_taken.insert(
            len(visits) // 2, f"… {phrases.counted(narration.left_out, 'step')} left out …"
        )
    headline = f"{phrases.arguments(witness)}: {replayed.message}"
    # The line that raised gets the error itself.
    fails_again = replayed.status == "failed" and replayed.reproduced
    brief = f"{phrases.arguments(witness)}: It still fails." if fails_again else headline
    marks = [_note(test, test.span(found.span), brief, [headline, *_abridged(path_taken)])]

    decisions: dict[tuple[str, int, int, str], list[Visit]] = defaultdict(list)
    for number, step in visits:
        decisions[step.path, step.end_line, step.column, step.text].append((number, step))
    on_line = Counter(key[:2] for key in decisions)
    for key, each in decisions.items():
        number, step = each[-1]
        text = _visit(number, step, named=on_line[key[:2]] > 1)
        if len(each) > 1:
            outcomes = Counter(step.outcome for _, step in each)
            tally = ", ".join(
                f"{outcome} {'once' if count == 1 else f'{count} times'}"
                for outcome, count in outcomes.items()
            )
            text += f" ({'at least ' if narration.left_out else ''}{tally})"
        document = documents.get(exploration.file(step.path))
        details = _abridged([_visit(*visit, named=True) for visit in each])
        marks.append(_note(document, document.span(step), text, details))

    if replayed.status == "failed" and witness.failure:
        frames = [f for f in witness.failure.frames if exploration.file(f.path) in digests]
        for frame in frames[-1:] if replayed.reproduced else []:
            document = documents.get(exploration.file(frame.path))
            lines = phrases.finding(witness).splitlines()
            marks.append(_note(document, document.line_range(frame.line), f"✗ {lines[0]}", lines))
    return Story(marks, {test.path: test.digest} | digests)


def _numbered(narration: Narration) -> list[Visit]:
    middle = len(narration.steps) // 2
    return [
        (index + 1 + (narration.left_out if index >= middle else 0), step)
        for index, step in enumerate(narration.steps)
    ]


def _visit(number: int, step: NarratedStep, named: bool) -> str:
    condition = f"`{one_line(step.text, LONGEST_CONDITION)}`" if named else ""
    values = ", ".join(f"{name}={value}" for name, value in step.values.items())
    return " ".join(filter(None, [f"{number}.", values, "→", condition, step.outcome]))


def _abridged(lines: list[str]) -> list[str]:
    half = MOST_VISITS_LISTED // 2
    return lines if len(lines) <= MOST_VISITS_LISTED else [*lines[:half], "…", *lines[-half:]]


def _note(document: Document, where: types.Range, text: str, details: list[str]) -> Mark:
    detail = "\n".join(one_line(line, 2 * LONGEST_NOTE) for line in details)
    return Mark(
        document,
        where,
        "replay",
        message=one_line(text, LONGEST_NOTE),
        detail=detail,
        hover=partial("**Replay**\n\n{}".format, code_block(detail)),
        actions=lambda: [Subject().command("Clear the replay", "clear")],
    )
