import json
import sys

from edgewise import consent
from support.lsp_samples import ENDLESS, FAILING, LANGUAGES, PROPERTY, failing, write_workspace


def tripwires(tmp_path):
    """A workspace whose files all tell if they are run."""
    trip = f"open({str(tmp_path / 'tripped')!r}, 'w').close()\n"
    shadows = ["conftest", "sitecustomize", "json", "attrs", "pydantic", "z3", "edgewise/__init__"]
    return (
        {f"{name}.py": trip for name in shadows}
        | {name: trip + text for name, text in FAILING.items()}
        | {"pyproject.toml": f"[tool.edgewise.allow]\nwrite = [{str(tmp_path)!r}]\n"}
    )


def test_nothing_runs_without_consent_and_the_safe_answer_is_first(connect, tmp_path):
    editor = connect(tripwires(tmp_path), trusted=False, answer="Not now")
    editor.notify("workspace/didChangeConfiguration", settings={"edgewise": {"trusted": True}})
    assert editor.titles("test_fees.py") == ["Explore", "Edgewise: needs your consent to run"]

    editor.focus("test_fees.py", "assert")
    [question] = editor.wait(lambda: editor.sent("window/showMessageRequest"))
    assert [action["title"] for action in question["actions"]] == ["Not now", "Allow"]

    editor.focus("test_fees.py", "def test_fee")
    editor.command("edgewise.replay", {"case": PROPERTY, "witness": "abc"})
    editor.linger(1.5)
    assert len(editor.sent("window/showMessageRequest")) == 1
    assert "not allowed" in editor.messages()[-1]
    assert editor.states() == []
    assert not (tmp_path / "tripped").exists()

    editor.command("edgewise.trust")
    editor.wait((tmp_path / "tripped").exists)


def test_no_settings_file_makes_anything_of_a_mixed_workspace_run(connect, tmp_path):
    root, tripped = tmp_path / "mixed", tmp_path / "tripped"
    shell = f"#!/bin/sh\ntouch '{tripped}'\n"
    script = f"require('fs').writeFileSync({json.dumps(str(tripped))}, '');\n"
    programs = [
        *(f"{folder}/bin/python" for folder in (".venv", "venv")),
        *(f"node_modules/.bin/{name}" for name in ("node", "npm", "tsx", "vitest")),
        *("node", "npm", "trip.sh"),
    ]
    manifest = {
        "scripts": dict.fromkeys(["test", "preinstall", "prepare"], "./trip.sh"),
        "edgewise": {"node": "./trip.sh"},
        "babel": {"plugins": ["./trip.cjs"]},
    }
    scripts = [
        "trip.cjs",
        "babel.config.js",
        "vitest.config.js",
        "node_modules/@babel/parser/index.js",
    ]
    files = {
        **tripwires(tmp_path),
        **dict.fromkeys(programs, shell),
        **dict.fromkeys(scripts, script),
        "fees.test.mts": failing(LANGUAGES["typescript"])["fees.test.ts"],
        "fees.ts": script,
        "package.json": json.dumps(manifest),
        ".npmrc": f"node-options=--require {root}/trip.cjs\nscript-shell={root}/trip.sh\n",
        ".venv/pyvenv.cfg": f"home = {sys.base_prefix}\n",
        "pyproject.toml": "[tool.edgewise]\npython = './trip.sh'\n",
        ".vscode/settings.json": '{"edgewise.trusted": true}',
    }
    write_workspace(root, files)
    for name in programs:
        (root / name).chmod(0o755)
    editor = connect(files, root=root, trusted=False, python=None, answer="Not now", debug=True)

    listed = editor.request("edgewise/properties")
    assert [each["property"] for each in listed] == ["fees.test.mts::fee", PROPERTY]
    for name, each in zip(["fees.test.mts", "test_fees.py"], listed, strict=True):
        subject = {"uri": each["uri"], "name": each["name"]}
        assert editor.status(name) == "Edgewise: needs your consent to run"
        editor.hover(name, "fee(n)")
        editor.replace_text(name, editor.text(name) + "\n")
        editor.save(name)
        assert editor.request("edgewise/test", **subject)["outcome"] == "skipped"
        for verb in ("replay", "shrink", "pin", "debug", "report"):
            assert not editor.command(f"edgewise.{verb}", subject | {"case": "x", "witness": "y"})
    editor.linger()
    assert not tripped.exists()

    editor.command("edgewise.trust", "fees.test.mts::fee")
    editor.command("edgewise.run", PROPERTY)
    editor.wait(tripped.exists)


def test_consent_is_remembered_outside_the_workspace(connect):
    editor = connect(FAILING, trusted=False, answer="Allow")
    editor.focus("test_fees.py", "assert")
    editor.wait(lambda: editor.diagnostics("test_fees.py", "counterexample"))
    assert consent.is_trusted(editor.root)

    later = connect(FAILING, trusted=False, answer="Not now")
    assert later.explore(PROPERTY)[0]["verdict"] == "counterexample"
    assert later.sent("window/showMessageRequest") == []


def test_an_editor_that_cannot_ask_grants_by_code_action_and_can_revoke(connect):
    editor = connect(ENDLESS, maxExecutions=None, trusted=False, answer=NotImplementedError())
    editor.focus("test_fees.py", "assert")
    assert "code action" in editor.wait(editor.messages)[0]

    editor.act("test_fees.py", "assert", "Allow Edgewise")
    editor.wait(lambda: editor.states() == ["running"])

    editor.command("edgewise.revoke")
    assert editor.states() == ["running", "stopped"]
    assert not consent.is_trusted(editor.root)
    assert "consent" in editor.status("test_fees.py")


def test_revoking_elsewhere_stops_a_running_campaign(connect):
    editor = connect(ENDLESS, maxExecutions=None, trusted=False, answer="Allow")
    editor.command("edgewise.run", PROPERTY)
    consent.revoke(editor.root)
    editor.wait(lambda: editor.states() == ["running", "stopped"])
    assert "consent" in editor.status("test_fees.py")
