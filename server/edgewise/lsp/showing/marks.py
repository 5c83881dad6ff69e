"""Turns an exploration into marks: everything that an editor shows or offers at one place."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from lsprotocol import types

from edgewise import phrases
from edgewise.campaign.report import Edge, Hypothesis, Witness
from edgewise.digests import digest
from edgewise.lsp.escaping import one_line, plain
from edgewise.lsp.exploring.exploration import Exploration
from edgewise.lsp.files.documents import Document, Documents
from edgewise.lsp.options import MarkKind
from edgewise.lsp.showing import wording
from edgewise.lsp.subject import Subject
from edgewise.runtimes.found import FoundProperty
from edgewise.runtimes.protocol import Failure, Frame

LONGEST_QUOTE = 50
MOST_RELATED_FRAMES = 10


@dataclass
class Mark:
    document: Document
    """The version of the file that its range is in."""
    range: types.Range
    kind: MarkKind | None = None
    key: str = ""
    """Names it for dismissal. It outlasts edits elsewhere in the file."""
    message: str = ""
    """Its diagnostic, if it has one."""
    detail: str = ""
    case: str = ""
    witness: str = ""
    stale: bool = False
    """It was found on earlier text, and has followed its lines."""
    related: list[types.DiagnosticRelatedInformation] = field(default_factory=list)
    outcomes: Sequence[Edge] = ()
    hover: Callable[[], str] | None = None
    lenses: list[types.Command] = field(default_factory=list)
    actions: Callable[[], list[types.Command]] = list
    """Offered as code actions, as its lenses are too."""
    lines: tuple[int, int] | None = None
    """Where its actions are offered, counted from 0, if that is more than its range."""


class Marker:
    """Makes the marks of one property. Those of its results need it not to be stale."""

    def __init__(
        self,
        exploration: Exploration,
        documents: Documents,
        shown: Callable[[Mark], bool] = lambda mark: True,
        debug: bool = False,
    ) -> None:
        self._exploration = exploration
        self._documents = documents
        self._shown = shown
        self._debug = debug
        self._subject = Subject(uri=documents.uri(exploration.path), name=exploration.name)
        self._files: dict[str, Document] = {}

    def property_mark(self, document: Document, found: FoundProperty, consented: bool) -> Mark:
        exploration, command = self._exploration, self._subject.command
        status = wording.status(exploration) if consented else wording.NEEDS_CONSENT
        if exploration.state == "running":
            switch = command("Stop exploring", "stop")
        else:
            switch = command("Explore" if exploration.state == "new" else "Explore again", "run")
        # The switch comes first, where changing counts cannot move it from under the mouse.
        lenses = [switch, command(f"Edgewise: {status}", "summary")]
        actions = []
        if not consented:
            actions.append(command("Allow Edgewise to run this workspace's code", "trust"))
        for case, witness in exploration.counterexamples():
            replay, *others = self._witness_actions(case, witness, "counterexample")
            lenses.append(replay)
            actions += others
        if exploration.has_run and not exploration.stale:
            lenses.append(command("Open the report", "report"))
        return Mark(
            document,
            document.span(found.span),
            hover=partial(wording.summary_hover, exploration),
            lenses=lenses,
            actions=lambda: actions,
            lines=(found.first_line - 1, found.last_line - 1),
        )

    def problem_marks(self) -> Iterator[Mark]:
        return filter(self._shown, self._problems())

    def source_marks(self) -> Iterator[Mark]:
        yield from self._edge_marks()
        yield from self._hypothesis_marks()

    def _problems(self) -> Iterator[Mark]:
        exploration, problem = self._exploration, self._problem
        if exploration.state == "cannot-run":
            yield problem("incident", "", "cannot-run", f"Cannot run: {exploration.message}")
        for case, witness in exploration.counterexamples():
            label = exploration.label(case)
            message = f"{label} fails with {phrases.arguments(witness)}\n{phrases.finding(witness)}"
            mark = problem("counterexample", case, witness.id, message)
            mark.witness = witness.id
            mark.hover = partial(wording.counterexample_hover, label, witness)
            mark.actions = partial(self._witness_actions, case, witness, "counterexample")
            yield from self._at_failure(mark, witness.failure)
        for case, report in exploration.reports.items():
            label = exploration.label(case)
            for error in report.definition_errors:
                given = f" with {error.arguments}" if error.arguments else ""
                message = f"{label} is ill-defined{given}\n{error.message}"
                mark = problem("definition-error", case, error.message, message)
                yield from self._at_failure(mark, error.failure)
            if report.verdict == "definition-error" and not report.definition_errors:
                yield problem("definition-error", case, report.message, report.message)
            for incident in report.incidents:
                yield problem("incident", case, incident.kind, wording.incident(incident))

    def _problem(self, kind: MarkKind, case: str, identity: str, message: str) -> Mark:
        exploration = self._exploration
        key = digest(kind, exploration.selector, identity)
        test = self._documents.get(exploration.path)
        return Mark(test, test.span(exploration.found.span), kind, key, plain(message), case=case)

    def _at_failure(self, mark: Mark, failure: Failure | None) -> Iterator[Mark]:
        """The mark on the property's own failing line, and again where the error was raised."""
        exploration = self._exploration
        known = exploration.frames_in_sources(failure)
        mark.related = [
            types.DiagnosticRelatedInformation(
                location=types.Location(
                    uri=self._documents.uri(exploration.file(frame.path)), range=self._line(frame)
                ),
                message=plain(f"in {frame.function}"),
            )
            for frame in known[-MOST_RELATED_FRAMES:]
        ]
        first, last = exploration.found.first_line, exploration.found.last_line
        own = [
            frame
            for frame in known
            if exploration.file(frame.path) == exploration.path and first <= frame.line <= last
        ]
        yield replace(mark, range=self._line(own[-1])) if own else mark
        if known and known[-1] not in own:
            yield replace(mark, document=self._file(known[-1].path), range=self._line(known[-1]))

    def _edge_marks(self) -> Iterator[Mark]:
        decisions: dict[int, list[Edge]] = defaultdict(list)
        for case, edge in self._exploration.edges():
            decisions[edge.decision].append(edge)
            if edge.frontier and self._shown(mark := self._uncovered(case, edge)):
                yield mark
        for edges in decisions.values():
            document = self._file(edges[0].path)
            yield Mark(
                document,
                document.span(edges[0]),
                outcomes=edges,
                hover=partial(wording.decision_hover, self._exploration, edges),
                actions=partial(self._decision_actions, edges),
            )

    def _decision_actions(self, outcomes: list[Edge]) -> list[types.Command]:
        actions = []
        for edge in outcomes:
            if found := self._exploration.witness(edge.witness):
                noun = f"input that makes `{one_line(edge.text, LONGEST_QUOTE)}` {edge.outcome}"
                actions += self._witness_actions(*found, noun, quoted=False)
        return actions

    def _uncovered(self, case: str, edge: Edge) -> Mark:
        document = self._file(edge.path)
        title = f"Reach this edge: `{one_line(edge.text, LONGEST_QUOTE)}` never {edge.outcome}"
        never = wording.never(edge).removesuffix(".")
        return Mark(
            document,
            document.span(edge),
            "uncovered-edge",
            digest(self._exploration.selector, edge.path, edge.function, edge.text, edge.outcome),
            plain(f"{never} ({self._exploration.label(case)}). {edge.why or ''}".strip()),
            lenses=[self._subject.command(title, "reach", case=case, edge=str(edge.id))],
        )

    def _hypothesis_marks(self) -> Iterator[Mark]:
        functions: dict[tuple[Document, int], list[Hypothesis]] = defaultdict(list)
        for case, hypothesis in self._exploration.hypotheses():
            if self._shown(mark := self._hypothesis(case, hypothesis)):
                functions[mark.document, hypothesis.function_line].append(hypothesis)
                yield mark
        for (document, line), hypotheses in functions.items():
            held = [phrases.formula(h) for h in hypotheses if h.status == "supported"]
            refuted = len(hypotheses) - len(held)
            title = phrases.counted(len(held), "hypothesis", "hypotheses")
            title += f", {refuted} refuted" if refuted else ""
            title += f": {' · '.join(held)}" if held else ""
            lens = self._subject.command(title, "hypotheses", function=hypotheses[0].function)
            yield Mark(document, document.line_range(line), "hypothesis", lenses=[lens])

    def _hypothesis(self, case: str, hypothesis: Hypothesis) -> Mark:
        exploration, claim = self._exploration, phrases.formula(hypothesis)
        document = self._file(hypothesis.span.path)
        mark = Mark(
            document,
            document.span(hypothesis.span),
            "hypothesis",
            digest(hypothesis.path, phrases.point(hypothesis), claim),
            hover=partial(wording.hypothesis_hover, exploration, case, hypothesis),
            actions=partial(self._hypothesis_actions, case, hypothesis),
        )
        if hypothesis.status == "supported":
            inputs = phrases.counted(sum(hypothesis.support.values()), "input")
            where = f"{phrases.point(hypothesis)} for {inputs} ({exploration.label(case)})"
            mark.message = plain(f"`{claim}` has held {where}.")
        return mark

    def _hypothesis_actions(self, case: str, hypothesis: Hypothesis) -> list[types.Command]:
        quote = f"`{one_line(phrases.formula(hypothesis), LONGEST_QUOTE)}`"
        actions = []
        if hypothesis.status == "supported":
            command = partial(self._subject.command, case=case, hypothesis=hypothesis.id)
            actions.append(command(f"Challenge this hypothesis: {quote}", "challenge"))
            actions.append(command(f"Insert as an assert: {quote}", "assert"))
        for identifier in hypothesis.contradictions[:1]:
            if found := self._exploration.witness(identifier):
                actions += self._witness_actions(*found, f"refutation of {quote}", quoted=False)
        return actions

    def _witness_actions(
        self, case: str, witness: Witness, noun: str, quoted: bool = True
    ) -> list[types.Command]:
        quote = f": {one_line(phrases.arguments(witness), LONGEST_QUOTE)}" if quoted else ""
        verbs = {
            "replay": True,
            "shrink": True,
            "pin": not witness.pin_refusal,
            "debug": self._debug,
        }
        command = partial(self._subject.command, case=case, witness=witness.id)
        return [command(f"{v.title()} the {noun}{quote}", v) for v in verbs if verbs[v]]

    def _file(self, relative: str) -> Document:
        if relative not in self._files:
            self._files[relative] = self._documents.get(self._exploration.file(relative))
        return self._files[relative]

    def _line(self, frame: Frame) -> types.Range:
        return self._file(frame.path).line_range(frame.line)
