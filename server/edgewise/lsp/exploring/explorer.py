"""Runs one search at a time in the campaign process, and keeps results true to the text."""

import asyncio
import contextlib
import re
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal

from edgewise.campaign.report import Report
from edgewise.errors import UserError
from edgewise.hosting.jobs import Event, Job
from edgewise.lsp.editor import Editor
from edgewise.lsp.exploring.child import Child, ChildLost
from edgewise.lsp.exploring.exploration import Exploration, State
from edgewise.lsp.exploring.setups import Setups, manifest
from edgewise.lsp.files.documents import Documents
from edgewise.lsp.files.outlines import Outlines, property_named
from edgewise.settings import load_settings

DEFAULT_BUDGET = 30.0
LEAST_BUDGET_OF_A_CASE = 2.0
START_UP_SECONDS = 120.0
WITNESS_SECONDS = 60.0
SYNTAX_ERROR = re.compile(
    r"\b(SyntaxError|IndentationError|TabError|Transform failed|PARSE_ERROR|Failed to parse)\b"
)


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
    ended: asyncio.Event = field(default_factory=asyncio.Event)


@dataclass
class Explorer:
    editor: Editor
    documents: Documents
    outlines: Outlines
    setups: Setups
    on_change: Callable[[Exploration], None]
    on_progress: Callable[[Exploration], None]
    on_rest: Callable[[], None]
    """A search has come to its own end."""
    child: Child
    search: Search | None = None
    examinations: dict[asyncio.Event, Exploration] = field(default_factory=dict)
    """The replays and shrinks under way, by the event that cancels each."""

    def start(self, exploration: Exploration, aim: Aim | None = None) -> None:
        self.stop()
        self.check(exploration)
        files = {exploration.path, manifest(exploration)}
        unsaved = bool(self.setups.unsaved(exploration))
        if exploration.state == "cannot-run" and not unsaved:
            # What it lacked may have been installed since.
            self.setups.relaunches += 1
        if exploration.stale or exploration.failed_to_load or exploration.state == "skipped":
            files |= exploration.likely_files()
            exploration.forget()
            self.setups.generation += 1
            aim = None
        exploration.digests |= {path: self.documents.get(path).digest for path in files}
        exploration.ran_unsaved = unsaved
        exploration.revision = self.documents.revision
        self.search = search = Search(exploration, aim)
        self._settle(exploration, "running")
        self.editor.spawn(self._run(search))

    def stop(self, state: State = "idle") -> None:
        if search := self.search:
            search.stop.set()
            self._end(search, state)

    def pause(self, exploration: Exploration, message: str) -> None:
        exploration.revision = self.documents.revision
        self._settle(exploration, "paused", message)

    async def broken_edit(self, exploration: Exploration) -> str | None:
        """Why there is no point in searching, if an edit has broken a file that it loads."""
        for document in self.setups.unsaved(exploration):
            used = document.path == exploration.path or document.path in exploration.digests
            if used and await self.outlines.is_broken_by_an_edit(document):
                return f"{document.path.name} has a syntax error."
        return None

    def check(self, *explorations: Exploration) -> None:
        """Compare results with the text as it is now."""
        paths = {path for exploration in explorations for path in exploration.digests}
        present = {path: self.documents.get(path).digest for path in paths}
        for exploration in explorations:
            stale = not exploration.digests.items() <= present.items()
            if exploration.failed_to_load:
                stale |= exploration.revision != self.documents.revision
            if stale and not exploration.stale:
                self.setups.generation += 1
            exploration.stale = stale

    async def prepare(self, exploration: Exploration) -> None:
        """Start the runtime and end outdated workers. The next search reports any trouble."""
        with contextlib.suppress(UserError, ChildLost):
            setup = self.setups.of(exploration)
            case = next(iter(exploration.reports), exploration.selector)
            await self.child.ask(
                Job(op="launch", setup=setup, seconds=START_UP_SECONDS, property=case)
            )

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
        if exploration.stale:
            # Edits since the first, on disk too, have not been counted.
            self.setups.generation += 1
        setup = self.setups.of(exploration)
        job = Job(op=op, setup=setup, seconds=WITNESS_SECONDS, property=case, witness=witness)
        if interrupted := self.search:
            interrupted.stop.set()
            self.search = replace(interrupted, stop=asyncio.Event())
        resumed, was_stale = self.search, exploration.stale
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
                self.editor.spawn(self._run(resumed))
        if cancel.is_set():
            raise UserError(f"The {op} was cancelled.")
        if event.error:
            raise UserError(event.error)
        # Lines from other text would be misplaced if an undo brought the old reports back.
        if not was_stale and setup.generation == self.setups.generation:
            exploration.record(case, event)
        self.on_change(exploration)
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
        except Exception as error:
            traceback.print_exc()
            state, message = "cannot-run", f"Edgewise itself failed, not your code: {error!r}"
        if state == "cannot-run" and SYNTAX_ERROR.search(message):
            state = "paused"
        if self.search is search:
            if state == "skipped":
                search.exploration.failing.clear()
            self._end(search, state, message)
            self.on_rest()

    async def _explore(self, search: Search) -> tuple[State, str]:
        exploration, aim = search.exploration, search.aim
        outline = await self.outlines.of(self.documents.get(exploration.path))
        if message := await self.broken_edit(exploration):
            return "paused", message
        if search.stop.is_set():
            return "stopped", ""
        if outline is None:
            return "paused", f"{exploration.path.name} has a syntax error."
        if not (found := property_named(outline, exploration.name)):
            return "skipped", "It is gone from its file."
        exploration.found = found
        if found.skipped:
            return "skipped", found.skipped
        settings = load_settings(exploration.root, exploration.language)
        if settings.excludes(exploration.selector):
            return "skipped", settings.exclusion
        job = Job(op="run", setup=self.setups.of(exploration), seconds=START_UP_SECONDS)
        cases = [aim.case] if aim else await self._collect(search, job)
        exploration.skipped |= {
            case: settings.exclusion for case in cases if settings.excludes(case)
        }
        cases = [case for case in cases if case not in exploration.skipped]
        if not cases:
            reasons = exploration.skipped.values()
            return "skipped", next(iter(reasons), "The test runner does not collect it.")

        in_project = settings.budget if "budget" in settings.model_fields_set else None
        budget = self.editor.options.budget or in_project or DEFAULT_BUDGET
        job.seconds = max(budget / len(cases), min(budget, LEAST_BUDGET_OF_A_CASE))
        if aim:
            job.edge, job.hypothesis = aim.edge, aim.hypothesis
        # First those that an interrupted search never got to, and of these the ones that failed.
        cases.sort(key=lambda case: (case in exploration.reports, case not in exploration.failing))
        for case in cases:
            job.property = case
            record = partial(self._record, exploration, exploration.epoch, case)
            event = await self.child.ask(job, record, search.stop)
            if error := event.error or _syntax_error(event.report):
                raise UserError(error)
        return _outcome(exploration)

    async def _collect(self, search: Search, run: Job) -> list[str]:
        job = run.model_copy(update={"op": "collect", "property": search.exploration.selector})
        event = await self.child.ask(job, stop=search.stop)
        if event.error:
            raise UserError(event.error)
        if not event.collected or search.stop.is_set():
            return []
        if event.collected.errors and not event.collected.properties:
            raise UserError("\n".join(event.collected.errors.values()))
        search.exploration.skipped = event.collected.skipped
        return event.collected.properties

    def _record(self, exploration: Exploration, epoch: int, case: str, event: Event) -> None:
        # A stopped search's last words count, unless its reports have been forgotten since.
        if exploration.epoch == epoch and not _syntax_error(event.report):
            exploration.record(case, event)
            (self.on_change if event.report else self.on_progress)(exploration)

    def _end(self, search: Search, state: State, message: str = "") -> None:
        self.search = None
        search.ended.set()
        self._settle(search.exploration, state, message)

    def _settle(self, exploration: Exploration, state: State, message: str = "") -> None:
        exploration.state, exploration.message, exploration.progress = state, message, None
        self.on_change(exploration)


def _syntax_error(report: Report | None) -> str | None:
    """Where collecting loads no file, the campaign is the first to meet one."""
    unloaded = report and not report.statuses and SYNTAX_ERROR.search(report.message)
    return report.message if report and unloaded else None


def _outcome(exploration: Exploration) -> tuple[State, str]:
    reports = list(exploration.reports.values())
    if reports and all(report.verdict == "skipped" for report in reports):
        return "skipped", reports[0].message
    if reports and all(report.verdict == "tool-error" for report in reports):
        return "cannot-run", reports[0].message
    return "idle", ""
