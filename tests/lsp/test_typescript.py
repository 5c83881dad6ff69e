"""What only TypeScript needs: Node, a parser, and its own comments and assertions."""

import os
import shutil

from support.lsp_samples import FAILING, LANGUAGES, PROPERTY, failing

TYPESCRIPT = LANGUAGES["typescript"]


def test_without_node_there_is_one_message_and_python_goes_on(connect, monkeypatch, tmp_path):
    files = FAILING | {"fees.test.mts": failing(TYPESCRIPT)[TYPESCRIPT.test]}
    monkeypatch.setenv("PATH", str(tmp_path / "nothing"))
    editor = connect(files)
    for _ in range(2):
        assert editor.lenses("fees.test.mts") == []
        editor.edit("fees.test.mts", "fee(n)", "fee(n) ")

    assert editor.explore(PROPERTY)[0]["verdict"] == "counterexample"
    [message] = editor.messages()
    assert "Node" in message


def test_requests_are_answered_while_the_parser_is_installed(connect, monkeypatch, tmp_path):
    npm, go = tmp_path / "bin" / "npm", tmp_path / "go"
    npm.parent.mkdir()
    waiting = f"until [ -e '{go}' ]; do sleep 0.1; done"
    npm.write_text(f"#!/bin/sh\n{waiting}\nexec '{shutil.which('npm')}' \"$@\"\n")
    npm.chmod(0o755)
    monkeypatch.setenv("PATH", f"{npm.parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("EDGEWISE_HOME", str(tmp_path / "new home"))
    try:
        editor = connect(FAILING | {"fees.test.mts": failing(TYPESCRIPT)[TYPESCRIPT.test]})
        assert editor.lenses("fees.test.mts") == []
        assert editor.titles("test_fees.py")[0] == "Explore"
        refreshes = len(editor.sent("workspace/codeLens/refresh"))
    finally:
        go.touch()
    editor.wait(lambda: len(editor.sent("workspace/codeLens/refresh")) > refreshes)
    assert editor.wait(lambda: editor.titles("fees.test.mts"))[0] == "Explore"
    assert editor.messages() == []


def test_c8_comments_are_honoured_and_a_hypothesis_becomes_an_assertion(connect):
    source = """\
export function fee(n: number): number {
  /* c8 ignore next */
  if (n < -1) return 0;
  const capped = Math.min(n, 1000);
  return capped;
}
"""
    editor = connect(TYPESCRIPT.workspace(source), automatic=False, maxExecutions=100_000)
    editor.open("fees.ts")
    report, _ = editor.explore(TYPESCRIPT.property)
    assert report["hypotheses"], (report["notes"], report["faults"])
    [hint, *_] = editor.diagnostics("fees.ts", "hypothesis")
    assert editor.marked("fees.ts", "uncovered-edge") == []
    assert "**Hypothesis**" in editor.hover("fees.ts", editor.quote("fees.ts", hint["range"]))

    editor.act("fees.ts", hint["range"]["start"], "Insert as an assert")
    assert "throw new Error(" in editor.text("fees.ts"), editor.messages()
