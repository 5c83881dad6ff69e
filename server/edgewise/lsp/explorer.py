"""Runs one search at a time in the campaign process, and keeps results true to the text."""

import asyncio
import re
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Literal

from edgewise.campaign.jobs import Event, Job, Setup
from edgewise.campaign.options import Options
from edgewise.errors import UserError
from edgewise.lsp.child import Child, ChildLost
from edgewise.lsp.documents import Documents
from edgewise.lsp.exploration import Exploration, State
from edgewise.lsp.options import EditorOptions
from edgewise.settings import load_project, load_settings

DEFAULT_BUDGET = 30.0
LEAST_BUDGET_OF_A_CASE = 2.0
START_UP_SECONDS = 120.0
WITNESS_SECONDS = 60.0
SYNTAX_ERROR = re.compile(r"\b(SyntaxError|IndentationError|TabError)\b")
EXCLUDED = "The project's `exclude` setting leaves it out."


@dataclass(frozen=True)
class Aim:
    """A target of one case that the user asked for."""

    case: str
    edge: int | None = None
    hypothesis: str | None = None


@dataclass
class Search:
    exploration: Exploration
    aim: Aim | None
    stop: asyncio.Event = field(default_factory=asyncio.Event)


class Explorer:
    def __init__(
        self,
        documents: Documents,
        options: Callable[[], EditorOptions],
        consented: Callable[[Path], bool],
        on_change: Callable[[Exploration], None],
        on_progress: Callable[[Exploration], None],
        spawn: Callable[[Coroutine[None, None, object]], None],
    ) -> None:
        self.child = Child()
        self.search: Search | None = None
        self.examinations: dict[asyncio.Event, Exploration] = {}
        """The replays and shrinks under way, by the event that cancels each."""
        self._documents = documents
        self._options = options
        self._consented = consented
        self._on_change = on_change
        self._on_progress = on_progress
        self._spawn = spawn
        self._generation = 0

    def start(self, exploration: Exploration, aim: Aim | None = None) -> None:
        self.stop()
        self.check(exploration)
        exploration.revision = self._documents.revision
        if broken := self._broken_edit(exploration):
            self._settle(exploration, "paused", f"{broken.name} has a syntax error.")
            return
        if exploration.stale or exploration.state in ("paused", "skipped", "cannot-run"):
            exploration.forget()
            self._generation += 1
            aim = None
        exploration.digests[exploration.path] = self._documents.get(exploration.path).digest
        exploration.ran_unsaved = bool(self._documents.unsaved())
        self.search = Search(exploration, aim)
        self._settle(exploration, "running")
        self._spawn(self._run(self.search))

    def stop(self, state: State = "idle") -> None:
        if search := self.search:
            self.search = None
            search.stop.set()
            self._settle(search.exploration, state)

    def check(self, *explorations: Exploration) -> None:
        """Compare results with the text as it is now."""
        paths = {path for exploration in explorations for path in exploration.digests}
        present = {path: self._documents.get(path).digest for path in paths}
        for exploration in explorations:
            stale = not exploration.digests.items() <= present.items()
            if exploration.state in ("paused", "cannot-run"):
                # What failed to load never told us which files it reads.
                stale |= exploration.revision != self._documents.revision
            if stale and not exploration.stale:
                self._generation += 1
            exploration.stale = stale

    async def warm_up(self, root: Path) -> None:
        """Start the project's interpreter ahead of the first search, which reports any trouble."""
        try:
            await self.child.ask(
                Job(op="launch", setup=self._setup(root), seconds=START_UP_SECONDS)
            )
        except (UserError, ChildLost):
            return

    async def examine(
        self,
        op: Literal["replay", "shrink"],
        exploration: Exploration,
        case: str,
        witness: str,
        cancel: asyncio.Event,
    ) -> Event:
        """Work on a witness at once. A running search steps aside and then goes on."""
        self.check(exploration)
        setup = self._setup(exploration.root)
        job = Job(op=op, setup=setup, seconds=WITNESS_SECONDS, property=case, witness=witness)
        if interrupted := self.search:
            interrupted.stop.set()
            self.search = Search(interrupted.exploration, interrupted.aim)
        resumed, generation = self.search, self._generation
        was_stale = exploration.stale
        self.examinations[cancel] = exploration
        try:
            event = await self.child.ask(job, stop=cancel)
        except ChildLost as lost:
            event = Event(error=str(lost))
        except asyncio.CancelledError:
            cancel.set()
            raise
        finally:
            del self.examinations[cancel]
            if resumed and resumed is self.search:
                self._spawn(self._run(resumed))
        if cancel.is_set():
            raise UserError(f"The {op} was cancelled.")
        if event.error:
            raise UserError(event.error)
        # Lines from other text would be misplaced if an undo brought the old reports back.
        if not was_stale and generation == self._generation:
            exploration.record(case, event)
        self._on_change(exploration)
        return event

    async def _run(self, search: Search) -> None:
        state: State
        try:
            try:
                state, message = await self._explore(search)
            except ChildLost:
                state, message = await self._explore(search)
        except (UserError, ChildLost) as error:
            state, message = "cannot-run", str(error)
        if state == "cannot-run" and SYNTAX_ERROR.search(message):
            state = "paused"
        if self.search is search:
            self.search = None
            self._settle(search.exploration, state, message)

    async def _explore(self, search: Search) -> tuple[State, str]:
        exploration, aim = search.exploration, search.aim
        settings = load_settings(exploration.root)
        if settings.excludes(exploration.selector):
            return "skipped", EXCLUDED
        setup = self._setup(exploration.root)
        cases = [aim.case] if aim else await self._collect(search, setup)
        exploration.skipped |= {case: EXCLUDED for case in cases if settings.excludes(case)}
        cases = [case for case in cases if case not in exploration.skipped]
        if not cases:
            reasons = exploration.skipped.values()
            return "skipped", next(iter(reasons), "The test runner does not collect it.")

        in_project = settings.budget if "budget" in settings.model_fields_set else None
        budget = self._options().budget or in_project or DEFAULT_BUDGET
        share = max(budget / len(cases), min(budget, LEAST_BUDGET_OF_A_CASE))
        # Cases that an interrupted search never got to go first.
        for case in sorted(cases, key=exploration.reports.__contains__):
            job = Job(op="run", setup=setup, seconds=share, property=case)
            if aim:
                job.edge, job.hypothesis = aim.edge, aim.hypothesis
            record = partial(self._record, exploration, exploration.reports, case)
            if error := (await self.child.ask(job, record, search.stop)).error:
                raise UserError(error)
        return _outcome(exploration)

    async def _collect(self, search: Search, setup: Setup) -> list[str]:
        selector = search.exploration.selector
        job = Job(op="collect", setup=setup, seconds=START_UP_SECONDS, property=selector)
        event = await self.child.ask(job, stop=search.stop)
        if event.error:
            raise UserError(event.error)
        if not event.collected or search.stop.is_set():
            return []
        if event.collected.errors and not event.collected.properties:
            raise UserError("\n".join(event.collected.errors.values()))
        search.exploration.skipped = event.collected.skipped
        return event.collected.properties

    def _record(self, exploration: Exploration, reports: object, case: str, event: Event) -> None:
        # A stopped search's last words count, unless its reports have been forgotten since.
        if exploration.reports is reports:
            exploration.record(case, event)
            (self._on_change if event.report else self._on_progress)(exploration)

    def _setup(self, root: Path) -> Setup:
        """Every job needs one, so nothing gets past this check for consent."""
        if not self._consented(root):
            raise UserError(f"Edgewise is not allowed to run the code in {root}.")
        options = self._options()
        project = load_project(
            root, python=options.python or None, editor_python=options.editor_python or None
        )
        project.buffers = {str(d.path): d.source for d in self._documents.unsaved()}
        return Setup(
            project=project,
            options=Options(
                seed=options.seed, max_executions=options.max_executions, stop_at_plateau=True
            ),
            generation=self._generation,
        )

    def _broken_edit(self, exploration: Exploration) -> Path | None:
        """A file that an edit broke. Other syntax may just be newer than the server's Python."""
        for document in self._documents.unsaved():
            path = document.path
            used = path == exploration.path or path in exploration.digests
            if used and not document.parses and self._documents.saved(path).parses:
                return path
        return None

    def _settle(self, exploration: Exploration, state: State, message: str = "") -> None:
        exploration.state, exploration.message, exploration.progress = state, message, None
        self._on_change(exploration)


def _outcome(exploration: Exploration) -> tuple[State, str]:
    reports = list(exploration.reports.values())
    if reports and all(report.verdict == "skipped" for report in reports):
        return "skipped", reports[0].message
    if reports and all(report.verdict == "tool-error" for report in reports):
        return "cannot-run", reports[0].message
    return "idle", ""
