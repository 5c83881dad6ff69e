"""Helix shows no lenses and answers no prompts, so everything here is a code action."""

import json
import re

import pytest

from support.command import CHECKOUT
from support.editors.samples import ENDLESS, OPTIONS, SAMPLES
from support.editors.terminal import terminal
from support.projects import write_project
from support.tools import conda_programs

SELECTED = "ffffff"
SETTINGS = """
theme = "default"
[editor]
end-of-line-diagnostics = "info"
inline-diagnostics.cursor-line = "disable"
lsp.display-progress-messages = true
"""


def helix(root, home, *files):
    folder = home / "CONFIG/helix"
    folder.mkdir(parents=True)
    options = ", ".join(f"{name} = {json.dumps(value)}" for name, value in OPTIONS.items())
    shipped = (CHECKOUT / "editor-client/helix/languages.toml").read_text()
    languages = shipped.replace('["serve"]', f'["serve"]\nconfig = {{ {options} }}')
    (folder / "languages.toml").write_text(languages)
    (folder / "config.toml").write_text(SETTINGS)
    return terminal(
        [conda_programs("helix 25.07.*") / "hx", "--hsplit", *files],
        root,
        home,
        COLORTERM="truecolor",
    )


def choose(editor, title):
    """Asks again until the server, which may still be starting, offers the action."""
    editor.ask_until(" a", title, cancel="\x1b")
    lines = editor.text.splitlines()
    row = next(number for number, line in enumerate(lines) if title in line)
    while editor.background(row, lines[row].index(title)) != SELECTED:
        editor.type_and_wait("\t")
    editor.type("\r")


@pytest.mark.parametrize("language", SAMPLES)
def test_from_consent_to_a_pin(tmp_path, language):
    sample, root = SAMPLES[language], tmp_path / "project"
    sample.write(root)
    place = f"{sample.test}:{sample.line(sample.test, sample.assertion)}:8"

    with helix(root, tmp_path, sample.source, place) as editor:
        choose(editor, "Allow Edgewise")
        editor.wait_for(f"fails with {re.escape(sample.witness)}")
        editor.wait_for(f"{sample.unreached}.*never true")
        choose(editor, "Replay the counterexample")
        editor.wait_for(f"{sample.failing}.*1001.*true")
        choose(editor, "Pin the counterexample")
        editor.wait_for(re.escape(sample.pinned))

    assert sample.is_unchanged(root)


def test_stopping(tmp_path):
    write_project(tmp_path / "project", ENDLESS)
    with helix(tmp_path / "project", tmp_path, "test_slow.py:7") as editor:
        choose(editor, "Allow Edgewise")
        choose(editor, "Stop exploring")
        editor.ask_until(" a", "Edgewise: stopped", cancel="\x1b")
