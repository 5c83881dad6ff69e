import pytest

from support.lsp_samples import ENDLESS, FAILING, PROPERTY, workspace


def test_progress_is_reported_and_can_be_cancelled(connect):
    editor = connect(ENDLESS, maxExecutions=None)
    editor.command("edgewise.run", PROPERTY)
    editor.wait(lambda: any("runs" in p["value"]["message"] for p in editor.sent("$/progress")))
    begin = editor.sent("$/progress")[0]
    assert (begin["value"]["title"], begin["value"]["cancellable"]) == ("Edgewise: test_fee", True)

    editor.notify("window/workDoneProgress/cancel", token=begin["token"])
    editor.wait(lambda: editor.sent("$/progress")[-1]["value"]["kind"] == "end")
    assert editor.status("test_fees.py").startswith("Edgewise: stopped")
    editor.wait(
        lambda: editor.command("edgewise.explain")["campaigns"][0]["report"]["ended"] == "stopped"
    )


@pytest.mark.parametrize(
    ("files", "options", "state", "reason"),
    [
        (
            workspace(FAILING["fees.py"], above="@pytest.mark.skip(reason='not on Tuesdays')"),
            {},
            "skipped",
            "not on Tuesdays",
        ),
        (
            FAILING | {"pyproject.toml": "[tool.edgewise]\nexclude = ['test_fees.py']\n"},
            {},
            "skipped",
            "`exclude`",
        ),
        (workspace("import absent_module\n"), {}, "cannot-run", "absent_module"),
        (FAILING, {"python": "/absent/python"}, "cannot-run", "/absent/python"),
    ],
    ids=["marked", "excluded", "import error", "wrong interpreter"],
)
def test_a_property_that_does_not_run_says_why(connect, files, options, state, reason):
    editor = connect(files, **options)
    editor.explore(PROPERTY)

    assert editor.states() == ["running", state]
    assert reason in editor.hover("test_fees.py", "test_fee(")
    assert reason in editor.log()[-1]
    assert editor.status("test_fees.py").startswith(f"Edgewise: {state.replace('-', ' ')}: ")
    assert all(mark["severity"] > 1 for mark in editor.diagnostics("test_fees.py"))


def test_a_property_belongs_to_its_nearest_project(connect):
    inner = {f"packages/fees/{name}": text for name, text in FAILING.items()}
    editor = connect(inner | {"pyproject.toml": "", "packages/fees/pyproject.toml": ""})
    report, _ = editor.explore(f"packages/fees/{PROPERTY}")

    assert report["property"] == PROPERTY
    assert editor.diagnostics("packages/fees/fees.py", "counterexample")
