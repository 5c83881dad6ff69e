import json
import os
import re
import sys
from pathlib import Path

import pytest

from support.command import COMMAND
from support.editors.code_server import vscode
from support.editors.samples import OPTIONS, PYTHON, SAMPLES
from support.editors.workbench import spaced

SETTINGS = {f"edgewise.{name}": value for name, value in OPTIONS.items()}
WITH_SERVER = SETTINGS | {"edgewise.serverPath": str(COMMAND)}
BY_HAND = WITH_SERVER | {"edgewise.automatic": False}
FAILED = r": idle · 1 counterexample · 5/6 edges"


@pytest.mark.parametrize("language", SAMPLES)
def test_from_consent_to_a_pinned_and_fixed_counterexample(tmp_path, extensions, language):
    sample, root = SAMPLES[language], tmp_path / "a project"
    sample.write(root)

    with vscode(root, tmp_path, extensions, WITH_SERVER) as window:
        window.open(sample.test)
        window.lens("needs your consent").wait_for()
        window.go_to(sample.line(sample.test, sample.assertion), 8)
        window.answer("Allow Edgewise to run", "Allow")
        window.status(FAILED)
        window.hover(f"fails with {sample.witness}")
        window.see(".codicon-testing-failed-icon")

        window.command("Edgewise: Open the Report")
        report = window.page.frame_locator("iframe.webview").frame_locator("#active-frame")
        report.get_by_text(sample.hypothesis).first.wait_for()
        report.locator("svg").filter(visible=True).first.wait_for()
        window.command("View: Close All Editors")

        window.open(sample.source)
        window.go_to(sample.line(sample.source, sample.unreached), 10)
        window.hover(re.compile(f"{sample.unreached}.* was never true"))
        window.see_gutter_marks(1)
        window.go_to(1, sample.files[sample.source].index("discount") + 2)
        window.hover(re.compile(f"{sample.hypothesis}.*[Ss]upport", re.DOTALL))

        window.go_to(sample.line(sample.source, sample.throw), 10)
        window.quick_fix("Replay the counterexample")
        window.see_inline("1001.*true")
        window.quick_fix("Shrink the counterexample")
        window.see(".notification-toast", f"simplest input found: {sample.witness}")
        window.quick_fix("Pin the counterexample")
        window.open(sample.test)
        window.line(sample.pinned).wait_for()
        window.status(FAILED)

        window.open(sample.source)
        window.see(".squiggly-error")
        window.see(".squiggly-info")
        window.command("Edgewise: Choose Marks")
        window.see(".quick-input-list .monaco-list-row", "Uncovered edges").click()
        window.see(".quick-input-widget .monaco-button", "OK").click()
        window.see_no(".squiggly-info")

        window.go_to(sample.line(sample.source, sample.throw))
        window.keyboard.press("Home")
        window.keyboard.press("Shift+End")
        window.keyboard.insert_text(sample.fix)
        window.status(r": idle · 5/6 edges")
        window.see_no(".squiggly-error")
        window.see(".statusbar-item [aria-label*='No Problems']")

    assert sample.is_unchanged(root)


@pytest.mark.parametrize("language", SAMPLES)
def test_the_testing_view_and_the_debugger(tmp_path, extensions, language):
    sample, root = SAMPLES[language], tmp_path / "a project"
    sample.write(root)

    with vscode(root, tmp_path, extensions, BY_HAND) as window:
        window.open(sample.source)
        window.status("")
        window.command("Testing: Focus on Test Explorer View")
        window.see(".test-explorer .monaco-list-row", sample.test)
        window.command("Test: Run All Tests with Coverage")
        window.answer("Allow Edgewise to run", "Allow")
        window.see(".test-explorer .monaco-list-row .codicon-testing-failed-icon")
        window.see(".test-output-peek-tree", f"fails with {sample.witness}")
        window.see(
            ".monaco-list-row:has(.test-coverage-bars)", re.compile(f"{sample.source}.*83.33%")
        )

        window.command("Test: Debug All Tests")
        see_the_debugger_stop(window, sample, sample.throw, "1001")

        window.open(sample.source)
        window.go_to(sample.line(sample.source, "price < 100"), 10)
        window.quick_fix(re.compile("Debug the input that makes .price < 100. true"))
        see_the_debugger_stop(window, sample, "price < 100", r"\d\d?")

    assert sample.is_unchanged(root)


def see_the_debugger_stop(window, sample, text, price):
    frame = window.see(".debug-call-stack .stack-frame", "discount")
    frame.filter(has_text=re.compile(rf"\D{sample.line(sample.source, text)}:\d+")).wait_for()
    window.see(".debug-variables .monaco-list-row", re.compile(rf"^\s*price\s*[=:]\s*{price}\s*$"))
    window.command("Debug: Continue")
    window.see_no(".debug-toolbar")
    window.see_no(".codicon-debug-breakpoint-conditional")


def test_setting_up_in_a_workspace_that_names_its_own_programs(tmp_path, extensions):
    """It trusts, installs and consents in turn, and nothing of the workspace runs before that."""
    root, ran = tmp_path / "project", tmp_path / "ran"
    PYTHON.write(root)
    program = root / "program"
    program.write_text(f"#!/bin/sh\ntouch '{ran}'\n")
    program.chmod(0o755)
    for name in ("venv", "pip", "attrs", "edgewise"):
        (root / f"{name}.py").write_text(f"open({str(ran)!r}, 'w')")
    for name in ("edgewise", "python3"):
        (root / name).symlink_to(program)
    programs = ("edgewise.serverPath", "python.defaultInterpreterPath")
    (root / ".vscode").mkdir()
    (root / ".vscode/settings.json").write_text(
        json.dumps(dict.fromkeys(programs, str(program)) | {"edgewise.trusted": True})
    )
    folders = [each for each in os.get_exec_path() if not Path(each, "edgewise").exists()]
    path = os.pathsep.join([".", str(Path(sys.executable).resolve().parent), *folders])
    settings = SETTINGS | {"edgewise.python": ""}

    with vscode(
        root,
        tmp_path,
        extensions,
        settings,
        trusted=False,
        PATH=path,
        SELECTED_PYTHON=sys.executable,
    ) as window:
        window.see(".monaco-dialog-box .monaco-button", "No, I don't trust").click()
        window.open(PYTHON.test)
        window.command("Extensions: Show Extensions Unsupported By Workspace")
        window.see(".extension-list-item", "Edgewise")
        window.command("Workspaces: Manage Workspace Trust")
        window.see(".workspace-trust-editor .monaco-button", re.compile("^Trust(?! P)")).click()

        window.answer("Edgewise needs its server", "Install")
        window.open(PYTHON.test)
        window.lens("needs your consent").wait_for()
        window.go_to(PYTHON.line(PYTHON.test, PYTHON.assertion), 8)
        window.see(".notification-toast", "Allow Edgewise to run")
        assert not ran.exists()

        window.answer("Allow Edgewise to run", "Allow")
        window.status(": cannot run")
        assert ran.exists(), "The Python extension's interpreter is the workspace's program."
        (root / "attrs.py").unlink()
        window.command("Python: Select Interpreter")
        window.status(FAILED)


def test_a_witness_shows_as_text_once_the_menu_has_switched_exploring_on(tmp_path, extensions):
    markup = "[go](command:workbench.action.quit) <b>x</b> **y**"
    source = f"""\
from hypothesis import given, strategies as st


@given(st.just({markup!r}))
def test_plain(text):
    if text:
        raise ValueError(text)
"""
    root = tmp_path / "project"
    root.mkdir()
    (root / "test_markup.py").write_text(source)

    with vscode(root, tmp_path, extensions, BY_HAND) as window:
        window.open("test_markup.py")
        window.lens("needs your consent").wait_for()
        window.go_to(7, 12)
        window.status("").click()
        window.see(".quick-input-list .monaco-list-row", "Choose when to explore").click()
        window.see(".quick-input-list .monaco-list-row", "On cursor").click()
        window.answer("Allow Edgewise to run", "Allow")
        window.status(": idle · 1 counterexample")
        hover = window.hover(spaced(markup))
        assert hover.locator("b, [data-href*='action.quit']").count() == 0
        window.command("Edgewise: Shrink the Counterexample")
        message = window.see(".notification-list-item-message", "simplest input")
        assert "<b>x</b> **y**" in message.inner_text()
        assert message.locator("a").count() == 0
