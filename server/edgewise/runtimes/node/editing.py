"""Edits to a JavaScript or TypeScript file. They are worked out where the parser is."""

from dataclasses import replace
from pathlib import Path

from edgewise.campaign.report import Hypothesis
from edgewise.errors import UserError
from edgewise.runtimes.edits import SourceEdit
from edgewise.runtimes.found import FoundProperty
from edgewise.runtimes.node import analyser
from edgewise.runtimes.node.links import links_from
from edgewise.runtimes.protocol import Pin
from edgewise.source_text import BOM


def pin_edits(path: Path, text: str, found: FoundProperty, pin: Pin) -> list[SourceEdit]:
    links = links_from(path, text)
    return _edits("pin", path, text, name=found.name, example=pin.arguments, links=links)


def assertion_edits(path: Path, text: str, hypothesis: Hypothesis) -> list[SourceEdit]:
    fields = {"formula", "guard", "point", "line", "function", "function_line"}
    details = hypothesis.model_dump(include=fields)
    return _edits("assert", path, text, column=hypothesis.span.column, **details)


def _edits(operation: str, path: Path, text: str, **details: object) -> list[SourceEdit]:
    try:
        edits = [SourceEdit(**edit) for edit in analyser.ask(operation, path, text, **details)]
    except SyntaxError as error:
        raise UserError(f"The file does not parse: {error}") from error
    return list(map(_past_bom, edits)) if text.startswith(BOM) else edits


def _past_bom(edit: SourceEdit) -> SourceEdit:
    column, end_column = edit.column + (edit.line == 1), edit.end_column + (edit.end_line == 1)
    return replace(edit, column=column, end_column=end_column)
