"""Turns an exploration into marks: everything that an editor shows or offers at one place."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from lsprotocol import types

from edgewise.campaign.report import Edge, Hypothesis, Witness
from edgewise.digests import digest
from edgewise.lsp import wording
from edgewise.lsp.documents import Documents
from edgewise.lsp.exploration import Exploration
from edgewise.lsp.options import MarkKind
from edgewise.lsp.subject import Subject
from edgewise.lsp.text import counted, one_line, plain
from edgewise.runtimes.discovery import FoundProperty
from edgewise.runtimes.protocol import Failure, Frame, Span

LONGEST_QUOTE = 50


@dataclass
class Mark:
    path: Path
    range: types.Range
    kind: MarkKind | None = None
    key: str = ""
    """Names it for dismissal. It outlasts edits elsewhere in the file."""
    message: str = ""
    """Its diagnostic, if it has one."""
    related: list[types.DiagnosticRelatedInformation] = field(default_factory=list)
    hover: Callable[[], str] | None = None
    lenses: list[types.Command] = field(default_factory=list)
    actions: list[types.Command] = field(default_factory=list)
    """Offered as code actions, as its lenses are too."""
    lines: tuple[int, int] | None = None
    """Where its actions are offered, counted from 0, if that is more than its range."""


class Marker:
    """Makes the marks of one property, whose file must parse and still hold it."""

    def __init__(
        self,
        exploration: Exploration,
        found: FoundProperty,
        documents: Documents,
        shown: Callable[[Mark], bool],
    ) -> None:
        self._exploration = exploration
        self._found = found
        self._documents = documents
        self._shown = shown
        self._subject = Subject(uri=documents.uri(exploration.path), name=exploration.name)
        self._name_range = self._range(exploration.path, found.span)

    def property_mark(self, consented: bool) -> Mark:
        exploration, command = self._exploration, self._subject.command
        status = wording.status(exploration) if consented else "needs your consent to run"
        if exploration.state == "running":
            switch = command("Stop exploring", "stop")
        else:
            switch = command("Explore" if exploration.state == "new" else "Explore again", "run")
        mark = Mark(
            exploration.path,
            self._name_range,
            hover=partial(wording.summary_hover, exploration),
            # The switch comes first, where changing counts cannot move it from under the mouse.
            lenses=[switch, command(f"Edgewise: {status}", "summary")],
            lines=(self._found.first_line - 1, self._found.last_line - 1),
        )
        if not consented:
            mark.actions.append(command("Allow Edgewise to run this workspace's code", "trust"))
        for case, witness in exploration.counterexamples():
            replay, *others = self._witness_actions(case, witness, "counterexample")
            mark.lenses.append(replay)
            mark.actions += others
        return mark

    def problem_marks(self) -> Iterator[Mark]:
        return filter(self._shown, self._problems())

    def source_marks(self) -> Iterator[Mark]:
        yield from self._edge_marks()
        yield from self._hypothesis_marks()

    def _problems(self) -> Iterator[Mark]:
        exploration = self._exploration
        if exploration.state == "cannot-run":
            yield self._problem("incident", "cannot-run", f"Cannot run: {exploration.message}")
        for case, witness in exploration.counterexamples():
            label = exploration.label(case)
            message = f"{label} fails with {wording.arguments(witness)}\n{wording.failure(witness)}"
            mark = self._problem("counterexample", witness.id, message)
            mark.hover = partial(wording.counterexample_hover, label, witness)
            mark.actions += self._witness_actions(case, witness, "counterexample")
            yield from self._at_failure(mark, witness.failure)
        for case, report in exploration.reports.items():
            label = exploration.label(case)
            for error in report.definition_errors:
                given = f" with {error.arguments}" if error.arguments else ""
                message = f"{label} is ill-defined{given}\n{error.message}"
                mark = self._problem("definition-error", error.message, message)
                yield from self._at_failure(mark, error.failure)
            if report.verdict == "definition-error" and not report.definition_errors:
                yield self._problem("definition-error", report.message, report.message)
            for incident in report.incidents:
                yield self._problem("incident", incident.kind, wording.incident(incident))

    def _problem(self, kind: MarkKind, identity: str, message: str) -> Mark:
        key = digest(kind, self._exploration.selector, identity)
        return Mark(self._exploration.path, self._name_range, kind, key, plain(message))

    def _at_failure(self, mark: Mark, failure: Failure | None) -> Iterator[Mark]:
        """The mark on the property's own failing line, and again where the error was raised."""
        file = self._exploration.file
        frames = failure.frames if failure else ()
        known = [frame for frame in frames if file(frame.path) in self._exploration.digests]
        mark.related = [
            types.DiagnosticRelatedInformation(
                location=types.Location(
                    uri=self._documents.uri(file(frame.path)), range=self._frame_range(frame)
                ),
                message=f"in {frame.function}",
            )
            for frame in known[-10:]
        ]
        first, last = self._found.first_line, self._found.last_line
        own = [f for f in known if file(f.path) == mark.path and first <= f.line <= last]
        yield replace(mark, range=self._frame_range(own[-1])) if own else mark
        if known and known[-1] not in own:
            yield replace(mark, path=file(known[-1].path), range=self._frame_range(known[-1]))

    def _edge_marks(self) -> Iterator[Mark]:
        exploration = self._exploration
        decisions: dict[int, list[tuple[str, Edge]]] = defaultdict(list)
        for case, edge in exploration.edges():
            decisions[edge.decision].append((case, edge))
        for outcomes in decisions.values():
            edges = [edge for _, edge in outcomes]
            path = exploration.file(edges[0].path)
            where = self._range(path, edges[0])
            decision = Mark(path, where, hover=partial(wording.decision_hover, exploration, edges))
            for case, edge in outcomes:
                if found := exploration.witness(edge.witness):
                    noun = f"input that makes `{one_line(edge.text, LONGEST_QUOTE)}` {edge.outcome}"
                    decision.actions += self._witness_actions(*found, noun, quoted=False)
                if edge.frontier and self._shown(mark := self._uncovered(case, edge)):
                    yield mark
            yield decision

    def _uncovered(self, case: str, edge: Edge) -> Mark:
        path = self._exploration.file(edge.path)
        title = f"Reach this edge: `{one_line(edge.text, LONGEST_QUOTE)}` never {edge.outcome}"
        never = wording.never(edge).removesuffix(".")
        return Mark(
            path,
            self._range(path, edge),
            "uncovered-edge",
            digest(self._exploration.selector, edge.path, edge.function, edge.text, edge.outcome),
            plain(f"{never} ({self._exploration.label(case)}). {edge.why or ''}".strip()),
            lenses=[self._subject.command(title, "reach", case=case, edge=str(edge.id))],
        )

    def _hypothesis_marks(self) -> Iterator[Mark]:
        functions: dict[tuple[Path, int], list[Hypothesis]] = defaultdict(list)
        for case, hypothesis in self._exploration.hypotheses():
            if self._shown(mark := self._hypothesis(case, hypothesis)):
                functions[mark.path, hypothesis.function_line].append(hypothesis)
                yield mark
        for (path, line), hypotheses in functions.items():
            held = [wording.claim(h) for h in hypotheses if h.status == "supported"]
            refuted = len(hypotheses) - len(held)
            title = counted(len(held), "hypothesis", "hypotheses")
            title += f", {refuted} refuted" if refuted else ""
            title += f": {' · '.join(held)}" if held else ""
            lens = self._subject.command(title, "hypotheses", function=hypotheses[0].function)
            yield Mark(path, self._documents.get(path).line_range(line), lenses=[lens])

    def _hypothesis(self, case: str, hypothesis: Hypothesis) -> Mark:
        exploration, claim = self._exploration, wording.claim(hypothesis)
        path = exploration.file(hypothesis.span.path)
        mark = Mark(
            path,
            self._range(path, hypothesis.span),
            "hypothesis",
            digest(hypothesis.path, wording.place(hypothesis), claim),
            hover=partial(wording.hypothesis_hover, exploration, case, hypothesis),
        )
        quote = f"`{one_line(claim, LONGEST_QUOTE)}`"
        if hypothesis.status == "supported":
            inputs = counted(sum(hypothesis.support.values()), "input")
            where = f"{wording.place(hypothesis)} for {inputs} ({exploration.label(case)})"
            mark.message = plain(f"`{claim}` has held {where}.")
            command = partial(self._subject.command, case=case, hypothesis=hypothesis.id)
            mark.actions.append(command(f"Challenge this hypothesis: {quote}", "challenge"))
            mark.actions.append(command(f"Insert as an assert: {quote}", "assert"))
        for identifier in hypothesis.contradictions[:1]:
            if found := exploration.witness(identifier):
                noun = f"refutation of {quote}"
                mark.actions += self._witness_actions(*found, noun, quoted=False)
        return mark

    def _witness_actions(
        self, case: str, witness: Witness, noun: str, quoted: bool = True
    ) -> list[types.Command]:
        quote = f": {one_line(wording.arguments(witness), LONGEST_QUOTE)}" if quoted else ""
        verbs = ["replay", "shrink"] if witness.pin_refusal else ["replay", "shrink", "pin"]
        command = partial(self._subject.command, case=case, witness=witness.id)
        return [command(f"{verb.title()} the {noun}{quote}", verb) for verb in verbs]

    def _range(self, path: Path, span: Span) -> types.Range:
        document = self._documents.get(path)
        return document.range(span.line, span.column, span.end_line, span.end_column)

    def _frame_range(self, frame: Frame) -> types.Range:
        return self._documents.get(self._exploration.file(frame.path)).line_range(frame.line)
