"""`edgewise explain`: the stored record of what a campaign chose, why, and what it cost."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from edgewise.campaign.report import DecisionTrace, Report, Step, TargetRecord
from edgewise.cli import exit_codes
from edgewise.cli.selection import stored_roots
from edgewise.cli.terminal import Line, show, show_json
from edgewise.errors import UserError
from edgewise.evidence.store import Store
from edgewise.phrases import counted

_SHOWN = 12


@dataclass(frozen=True)
class _Record:
    root: Path
    report: Report
    trace: DecisionTrace


def explain(arguments: Namespace) -> int:
    wanted = arguments.property
    records = [record for root in stored_roots(arguments.root) for record in _records(root, wanted)]
    if not records:
        subject = f"of {wanted} " if wanted else ""
        raise UserError(f"No campaign {subject}is stored for this project. Use `edgewise run`.")
    if arguments.format == "json":
        show_json({"campaigns": [_as_json(record) for record in records]})
    else:
        for record in records:
            show([*_lines(record, verbose=arguments.verbose), Line()])
    return exit_codes.OK


def _records(root: Path, wanted: str) -> Iterator[_Record]:
    """`wanted` is a property's ID, its selector from the working folder, or a part of its ID."""
    path, separator, rest = wanted.partition("::")
    with Store(root) as store:
        names = store.properties()
        selector = f"{Path(path).resolve()}{separator}{rest}"
        exact = [name for name in names if name == wanted or f"{root}/{name}" == selector]
        for name in exact or [n for n in names if wanted in n or f"{selector}::" in f"{root}/{n}"]:
            report, trace = store.report(name), store.decisions(name)
            if report and trace:
                yield _Record(root, report, trace)


def _as_json(record: _Record) -> dict[str, object]:
    summary = record.report.model_dump(
        include={"property", "verdict", "ended", "executions", "seconds", "phases"}
    )
    return {**summary, "root": str(record.root), **record.trace.model_dump()}


def _lines(record: _Record, *, verbose: bool) -> Iterator[Line]:
    report, trace = record.report, record.trace
    yield Line(report.property, style="bold")
    yield Line(
        f"Policy {trace.policy}, seed {trace.seed}: {counted(len(trace.steps), 'step')} and "
        f"{counted(report.executions, 'run')} in {report.seconds:.1f} s. "
        "Cost is counted work, about a microsecond to the unit.",
        1,
    )
    yield from _heading("Time by phase")
    for phase, seconds in sorted(report.phases.items(), key=lambda item: -item[1]):
        yield Line(f"{seconds:7.2f} s  {phase}", 2)
    yield from _heading("Cost by objective")
    yield from _objectives(trace.targets)
    yield from _heading("Steps")
    yield from _steps(trace.steps, verbose)
    yield from _heading("Targets, costliest first")
    targets = sorted(trace.targets, key=lambda target: -target.cost)
    for target in targets if verbose else targets[:_SHOWN]:
        yield from _target(target)
    if not verbose and len(targets) > _SHOWN:
        yield _left_out(len(targets) - _SHOWN, "target")
    formulas = sum(map(len, trace.candidates.values()))
    yield Line()
    yield Line(
        f"{counted(len(trace.first_edges), 'edge')} uncovered after the first step, "
        f"{counted(len(trace.left), 'goal')} left at the end, "
        f"{counted(formulas, 'formula')} considered. --format json lists them.",
        1,
    )


def _heading(title: str) -> list[Line]:
    return [Line(), Line(title, 1, "bold")]


def _objectives(targets: Sequence[TargetRecord]) -> Iterator[Line]:
    total = sum(target.cost for target in targets) or 1
    for objective in dict.fromkeys(target.objective for target in targets):
        own = [target for target in targets if target.objective == objective]
        yield Line(
            f"{sum(target.cost for target in own) / total:9.0%}  {objective}: "
            f"{counted(len(own), 'target')}, {counted(sum(t.attempts for t in own), 'attempt')}, "
            f"{counted(sum(target.gains for target in own), 'gain')}",
            2,
        )


def _steps(steps: Sequence[Step], verbose: bool) -> Iterator[Line]:
    """The first steps, and after them those that added something."""
    shown = steps if verbose else [*steps[:_SHOWN], *(s for s in steps[_SHOWN:] if s.added)]
    for step in shown:
        yield Line(f"{step.number}. [{step.objective}] {step.label}", 2)
        yield Line(f"why: {step.why} (evidence revision {step.revision})", 4, "dim")
        if step.hint:
            yield Line(f"narrowed: {step.hint}", 4, "dim")
        solving = ""
        if step.queries or step.reused:
            solving = f", {counted(len(step.queries), 'query', 'queries')}, {step.reused} reused"
        yield Line(f"result: {step.result} (cost {step.cost:,}{solving})", 4)
        for addition in step.added if verbose else step.added[:_SHOWN]:
            yield Line(f"+ {addition}", 4, "green")
        if not verbose and len(step.added) > _SHOWN:
            yield Line(f"+ {len(step.added) - _SHOWN} more", 4, "green")
    if len(shown) < len(steps):
        yield _left_out(len(steps) - len(shown), "step")


def _target(target: TargetRecord) -> Iterator[Line]:
    yield Line(f"[{target.objective}] {target.label}: {target.state}", 2)
    yield Line(
        f"from {target.origin}; priority {target.priority:.3g}, "
        f"{counted(target.attempts, 'attempt')}, cost {target.cost:,}, "
        f"{counted(target.replays, 'replay')}, {counted(target.gains, 'gain')}",
        4,
        "dim",
    )


def _left_out(number: int, noun: str) -> Line:
    return Line(f"and {counted(number, f'more {noun}')}, which --verbose shows", 2, "dim")
