"""Node's runtime: fast-check, inside the project's own test runner."""

import contextlib
import json
from functools import partial
from pathlib import Path
from typing import Any

from edgewise.digests import source_digest
from edgewise.errors import UserError
from edgewise.project import Project
from edgewise.runtimes.discovery import find_properties, read_source
from edgewise.runtimes.found import FoundProperty, is_within
from edgewise.runtimes.node.parser import parser_module
from edgewise.runtimes.node.process import Command, fast_check_version, give_buffers, prepare_run
from edgewise.runtimes.node.runners import Plan, plan_run
from edgewise.runtimes.node.titles import find_source, patterns_for_property, patterns_for_source
from edgewise.runtimes.node.worker import NodeWorker, account_for
from edgewise.runtimes.protocol import Build, Collected
from edgewise.runtimes.runtime import COLLECTION_SECONDS, Runtime
from edgewise.runtimes.spawning import Spawned, Spawner
from edgewise.runtimes.worker import Poll, Worker, WorkerLost

_EVERY_TEST = ["."]


class NodeRuntime(Runtime):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._spawner = Spawner()
        self._plans: dict[str, Plan] = {}
        self._spares: dict[Build, tuple[str, Spawned]] = {}

    def collect(self, selectors: list[str], poll: Poll = None) -> Collected:
        """A file is run only where its source leaves the names or the number of properties open."""
        parser_module()  # If it cannot be had, that is no fault of any one file.
        collected = Collected()
        wanted: dict[str, list[str]] = {}
        for selector in selectors:
            wanted.setdefault(selector.partition("::")[0], []).append(selector)
        for path, chosen in wanted.items():
            try:
                of_file = self._collect_file(path, chosen, poll)
            except WorkerLost as lost:
                of_file = Collected(errors={path: f"Loading it {lost.detail}."})
            collected.properties += of_file.properties
            collected.skipped |= of_file.skipped
            collected.errors |= of_file.errors
        return collected

    def _collect_file(self, path: str, selectors: list[str], poll: Poll) -> Collected:
        def is_chosen(name: str) -> bool:
            return any(is_within(f"{path}::{name}", selector) for selector in selectors)

        try:
            found = self._found(path)
        except (OSError, SyntaxError, UserError) as error:
            return Collected(errors={path: str(error)})
        sources: dict[str, FoundProperty | None] = {
            each.name: each for each in found if each.certain or each.skipped
        }
        unsettled = [each for each in found if each.name not in sources]
        collected = Collected()
        names_are_known = all(each.partition("::")[2] in sources for each in selectors)
        if (unsettled or not found) and not names_are_known:
            names, collected = self._run_for_names(path, unsettled, poll)
            sources |= {name: find_source(name, found) for name in names}
        for name, source in sorted(
            sources.items(), key=lambda it: it[1].first_line if it[1] else 0
        ):
            if is_chosen(name) and source and source.skipped:
                collected.skipped[f"{path}::{name}"] = source.skipped
            elif is_chosen(name):
                collected.properties.append(f"{path}::{name}")
        if collected.properties:
            fast_check_version(self._plan(path).file)  # What is missing is said once, and now.
        return collected

    def _run_for_names(
        self, path: str, unsettled: list[FoundProperty], poll: Poll, in_full: bool = False
    ) -> tuple[list[str], Collected]:
        plan = self._plan(path)
        patterns = [each for found in unsettled for each in patterns_for_source(found, plan.runner)]
        process = self._spawner.prepare()
        try:
            give_buffers(process.folder, self.project.buffers)
            command = prepare_run(
                self.project, plan, "plain", patterns or _EVERY_TEST, process.folder, inFull=in_full
            )
            process.start(*command)
            process.accept(COLLECTION_SECONDS, poll)
            if names := _read_lines(process.folder / "found"):
                # A test that failed may have needed the calls that were left out.
                if process.exit_code and not in_full and any(map(_has_earlier_calls, unsettled)):
                    with contextlib.suppress(WorkerLost):
                        names += self._run_for_names(path, unsettled, poll, in_full=True)[0]
                return names, Collected()
            outcome = account_for(process, path)
            skipped = [f"{path}::{each.name}" for each in unsettled]
            reasons = {name: why for why in outcome.skipped.values() for name in skipped}
            return [], Collected(skipped=reasons, errors=outcome.errors)
        finally:
            process.end()

    def start(self, build: Build, property_id: str) -> Worker:
        cold = partial(self._start_with_buffers, build, property_id)
        source = self._source(property_id)
        if source and source.skipped:
            return NodeWorker(property_id, source, self._spawner.prepare())
        restarts = [partial(cold, inFull=True)] if _has_earlier_calls(source) else []
        waiting_for, spare = self._spares.pop(build, (None, None))
        if spare and waiting_for == property_id and self._is_current(spare):
            give_buffers(spare.folder, self.project.buffers)
            return NodeWorker(property_id, source, spare, [cold, *restarts])
        if spare:
            spare.end()
        return NodeWorker(property_id, source, cold(), restarts)

    def start_after_earlier_tests(self, property_id: str) -> Worker | None:
        source = self._source(property_id)
        if not (source and source.follows_tests):
            return None
        process = self._start_with_buffers("plain", property_id, whole_file=True)
        return NodeWorker(property_id, source, process)

    def stand_by(self, build: Build, property_id: str) -> None:
        waiting_for, spare = self._spares.get(build, (None, None))
        if waiting_for != property_id:
            if spare:
                spare.end()
            self._spares[build] = property_id, self._spawn(build, property_id, standsBy=True)

    def _start_with_buffers(self, build: Build, property_id: str, **details: bool) -> Spawned:
        process = self._spawn(build, property_id, **details)
        give_buffers(process.folder, self.project.buffers)
        return process

    def _spawn(self, build: Build, property_id: str, **details: bool) -> Spawned:
        process = self._spawner.prepare()
        address = {
            "endpoint": process.endpoint,
            "token": process.token,
            "slate": str(process.slate),
        }
        process.start(*self.command(build, property_id, process.folder, address=address, **details))
        return process

    def command(
        self, build: Build, property_id: str, folder: Path, whole_file: bool = False, **details: Any
    ) -> Command:
        """What runs one property. `folder` and `details` are those of `prepare_run`."""
        path, _, name = property_id.partition("::")
        plan, source = self._plan(path), self._source(property_id)
        patterns = _EVERY_TEST if whole_file else patterns_for_property(name, source, plan.runner)
        details |= {"property": name, "wrapped": bool(source and source.kind == "prop")}
        return prepare_run(self.project, plan, build, patterns, folder, **details)

    def needs_earlier_calls(self, property_id: str) -> bool:
        """Whether the test stops short of the property unless its earlier ones run. It is tried."""
        source = self._source(property_id)
        if not _has_earlier_calls(source):
            return False
        worker = NodeWorker(property_id, source, self._start_with_buffers("plain", property_id))
        try:
            return not worker.collected(COLLECTION_SECONDS).properties
        finally:
            worker.kill()

    def _is_current(self, spare: Spawned) -> bool:
        """Set-up files, and what they import, are read before the test file."""
        if spare.exit_code is not None:
            return False
        try:
            served = _read_lines(spare.folder / "served")
            return all(source_digest(self._text(path)) == then for path, then in served)
        except (OSError, SyntaxError, ValueError):
            return False

    def _source(self, property_id: str) -> FoundProperty | None:
        path, _, name = property_id.partition("::")
        try:
            return find_source(name, self._found(path))
        except (OSError, SyntaxError):
            return None  # The runner will say what is wrong with the file.

    def _found(self, path: str) -> list[FoundProperty]:
        return find_properties(self.project.root / path, self._text(path))

    def _text(self, path: str) -> str:
        file = self.project.root / path
        unsaved = self.project.buffers.get(str(file))
        return read_source(file) if unsaved is None else unsaved

    def _plan(self, path: str) -> Plan:
        if path not in self._plans:
            self._plans[path] = plan_run(self.project, self.project.root / path, self._text(path))
        return self._plans[path]

    def close(self) -> None:
        self._spawner.close()


def _has_earlier_calls(source: FoundProperty | None) -> bool:
    """They are passed by, but a test may get further only if they really run."""
    return bool(source and source.ordinal > 1)


def _read_lines(file: Path) -> list[Any]:
    return list(map(json.loads, file.read_bytes().splitlines())) if file.exists() else []
