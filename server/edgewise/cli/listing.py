"""`edgewise list`: the properties that the source shows. Nothing is run."""

import os
from argparse import Namespace

from edgewise.cli import exit_codes
from edgewise.cli.selection import select_projects
from edgewise.cli.terminal import Line, complain, show, show_json
from edgewise.errors import UserError
from edgewise.settings import load_settings


def list_properties(arguments: Namespace) -> int:
    entries: dict[str, dict[str, object]] = {}
    errors: list[str] = []
    for (root, language), selectors in select_projects(arguments.selectors).items():
        settings = load_settings(root, language)
        for selector in selectors:
            shown_path = os.path.relpath(root / selector.path)
            try:
                properties = selector.found_in(root)
            except (OSError, SyntaxError) as error:
                errors.append(f"{shown_path} cannot be read: {error}")
                continue
            except UserError as error:  # A missing Node is the same news for every file.
                if str(error) not in errors and not settings.excludes(selector.path):
                    errors.append(str(error))
                continue
            if selector.searched and not properties:  # They come from another file.
                entries[shown_path] = {
                    "property": selector.path,
                    "root": str(root),
                    "path": selector.path,
                    "line": 1,
                    "kind": "file",
                    "excluded": settings.excludes(selector.path),
                    "skipped": None,
                }
            for property_id, found in properties.items():
                entries[f"{shown_path}::{found.selector_name}"] = {
                    "property": property_id,
                    "root": str(root),
                    "path": selector.path,
                    "line": found.span.line,
                    "kind": found.kind,
                    "excluded": settings.excludes(property_id),
                    "skipped": found.skipped,
                }
    if not entries and not errors:
        errors.append("No property found.")
    if arguments.format == "json":
        show_json({"properties": list(entries.values()), "errors": errors})
    else:
        show(Line(key + _remark(entry)) for key, entry in entries.items())
    for message in errors:
        complain(message)
    return exit_codes.ERROR if errors else exit_codes.OK


def _remark(entry: dict[str, object]) -> str:
    if entry["excluded"]:
        return "  (excluded)"
    return f"  (skipped: {entry['skipped']})" if entry["skipped"] else ""
