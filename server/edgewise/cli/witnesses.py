"""`edgewise replay` and `edgewise shrink`: work on a witness that an earlier campaign stored."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from edgewise.campaign.campaign import Campaign
from edgewise.campaign.options import Options
from edgewise.campaign.report import Replayed
from edgewise.cli import exit_codes
from edgewise.cli.formats.json_report import witness_json
from edgewise.cli.formats.text_report import witness_lines
from edgewise.cli.progress import clear_status, show_status
from edgewise.cli.projects import project_for, runner_options
from edgewise.cli.selection import stored_roots
from edgewise.cli.terminal import Line, Style, show, show_json
from edgewise.cli.view import View
from edgewise.errors import UserError
from edgewise.evidence.records import StoredWitness
from edgewise.evidence.store import Store
from edgewise.runtimes.found import language_of
from edgewise.runtimes.launch import launch
from edgewise.settings import load_settings


def replay(arguments: Namespace) -> int:
    root, stored = _look_up(arguments)
    with _campaign(root, stored, arguments, "replaying") as campaign:
        replayed = campaign.replay(stored.witness.id)
    if arguments.format == "json":
        witness = witness_json(replayed.witness)
        show_json({"property": stored.property, **replayed.model_dump(), "witness": witness})
    else:
        show(_replay_lines(stored.property, replayed, View(root, runner_options(arguments), {})))
    if replayed.status == "failed":
        return exit_codes.COUNTEREXAMPLE
    ran_normally = replayed.status in ("passed", "discarded", "skipped")
    return exit_codes.OK if ran_normally else exit_codes.ERROR


def shrink(arguments: Namespace) -> int:
    root, stored = _look_up(arguments)
    budget = arguments.budget or load_settings(root, language_of(stored.property)).budget
    with _campaign(root, stored, arguments, "shrinking") as campaign:
        witness = campaign.shrink(stored.witness.id, budget)
    changed = witness.input.id != stored.witness.input.id
    if arguments.format == "json":
        show_json(
            {"property": stored.property, "changed": changed, "witness": witness_json(witness)}
        )
    else:
        view = View(root, runner_options(arguments), {})
        outcome = f"shrunk from {stored.witness.shown}" if changed else "no simpler input found"
        heading = Line(f"{view.path(stored.property)}: {outcome}")
        show([heading, *witness_lines(witness, view)])
    return exit_codes.OK


def _look_up(arguments: Namespace) -> tuple[Path, StoredWitness]:
    errors = []
    for root in stored_roots(arguments.root):
        try:
            with Store(root) as store:
                return root, store.witness(arguments.id)
        except UserError as error:
            errors.append(error)
    raise errors[0]


@contextmanager
def _campaign(
    root: Path, stored: StoredWitness, arguments: Namespace, activity: str
) -> Iterator[Campaign]:
    language = language_of(stored.property)
    show_status(f"{activity} {stored.witness.id}")
    try:
        with (
            launch(project_for(root, arguments, stored.cover, language)) as runtime,
            Campaign(runtime, stored.property, Options()) as campaign,
        ):
            yield campaign
    finally:
        clear_status()


def _replay_lines(property_id: str, replayed: Replayed, view: View) -> Iterator[Line]:
    outcome = "reproduced" if replayed.reproduced else "not reproduced"
    style: Style = "red" if replayed.status == "failed" else "bold"
    yield Line(f"{view.path(property_id)}: {outcome}", style=style)
    if replayed.reproduced:
        yield from witness_lines(replayed.witness, view)
    else:
        yield Line(replayed.message, 1)
        yield Line(f"Input: {replayed.witness.shown}", 1)
    if replayed.output:
        yield Line("Output", 1, "bold")
        yield Line(replayed.output, 2)
