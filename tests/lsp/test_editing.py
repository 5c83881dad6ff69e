from support.lsp_samples import ENDLESS, FAILING, PROPERTY, UNREACHABLE, workspace


def test_an_unsaved_fix_clears_the_counterexample(connect):
    editor = connect(FAILING)
    editor.explore(PROPERTY)
    editor.open("fees.py")
    editor.edit("fees.py", 'raise ValueError("too much")', "return 0")

    [campaign] = editor.settle(after=2)["campaigns"]
    assert campaign["report"]["verdict"] == "no-counterexample"
    assert editor.diagnostics("test_fees.py", "counterexample") == []
    assert (editor.root / "fees.py").read_text() == FAILING["fees.py"]


def test_an_edit_during_a_search_never_leaves_a_mark_on_the_wrong_line(connect):
    source = ENDLESS["fees.py"].replace("return n", "return 0 if n < 0 else n")
    editor = connect(workspace(source), maxExecutions=None)
    editor.open("fees.py")
    editor.command("edgewise.run", PROPERTY)
    lines = {}
    for _ in range(3):
        lines[editor.versions["fees.py"]] = editor.position("fees.py", "n < 0")["line"]
        editor.wait(lambda: editor.marked("fees.py", "uncovered-edge") == ["n < 0"])
        editor.edit("fees.py", "import time", "import time\n")
        assert editor.lenses("fees.py") == []
        assert editor.diagnostics("fees.py") == []

    assert editor.states() == ["running", "stale"] * 3
    for published in editor.sent("textDocument/publishDiagnostics"):
        for mark in published["diagnostics"]:
            if mark["code"] == "uncovered-edge":
                assert mark["range"]["start"]["line"] == lines[published["version"]]


def test_a_change_on_disk_is_noticed_without_the_editors_help(connect):
    editor = connect(UNREACHABLE)
    editor.explore(PROPERTY)
    (editor.root / "fees.py").write_text("\n\n" + UNREACHABLE["fees.py"].replace("< 0", "<= -1"))

    editor.settle(after=2)
    assert editor.states() == ["running", "idle", "stale", "running", "idle"]
    assert editor.marked("fees.py", "uncovered-edge") == ["n <= -1"]


def test_a_syntax_error_pauses_quietly_until_it_is_mended(connect):
    editor = connect(UNREACHABLE)
    editor.explore(PROPERTY)
    editor.open("fees.py")
    editor.edit("fees.py", "if n < 0:", "if n <")

    editor.wait(lambda: editor.states()[-1] == "paused")
    assert editor.status("test_fees.py") == "Edgewise: paused: fees.py has a syntax error."
    assert editor.messages() == []
    assert not any(editor.published.values())

    editor.edit("fees.py", "if n <", "if n < -1:")
    assert editor.wait(lambda: editor.marked("fees.py", "uncovered-edge")) == ["n < -1"]


def test_a_saved_syntax_error_pauses_too(connect):
    editor = connect(workspace("def fee(n:\n"))
    editor.explore(PROPERTY)
    assert editor.states() == ["running", "paused"]
    assert not any(editor.published.values())

    editor.open("fees.py")
    editor.edit("fees.py", "def fee(n:\n", UNREACHABLE["fees.py"])
    assert editor.wait(lambda: editor.marked("fees.py", "uncovered-edge")) == ["n < 0"]


def test_saving_gives_a_counterexample_found_on_unsaved_text_to_hypothesis(connect):
    editor = connect(UNREACHABLE)
    editor.open("fees.py")
    editor.edit("fees.py", UNREACHABLE["fees.py"], FAILING["fees.py"])
    editor.explore(PROPERTY)
    assert not (editor.root / ".hypothesis").exists()

    (editor.root / "fees.py").write_text(FAILING["fees.py"])
    editor.notify("textDocument/didSave", textDocument={"uri": editor.uri("fees.py")})
    editor.settle(after=2)
    assert "the next plain test run fails on it" in editor.hover("fees.py", "raise")


def test_a_property_that_cannot_run_starts_again_when_a_missing_file_appears(connect):
    editor = connect({"test_fees.py": FAILING["test_fees.py"]})
    editor.explore(PROPERTY)
    assert editor.sent("client/registerCapability")
    assert "No module named 'fees'" in editor.status("test_fees.py")

    (editor.root / "fees.py").write_text(FAILING["fees.py"])
    editor.notify(
        "workspace/didChangeWatchedFiles", changes=[{"uri": editor.uri("fees.py"), "type": 1}]
    )
    editor.wait(lambda: editor.diagnostics("test_fees.py", "counterexample"))


def test_opening_another_file_is_no_change(connect):
    editor = connect({"test_fees.py": FAILING["test_fees.py"], "other.py": "x = 1\n"})
    editor.explore(PROPERTY)
    editor.open("other.py")
    assert "cannot run" in editor.status("test_fees.py")


def test_a_shrink_on_edited_text_misplaces_no_mark_after_an_undo(connect):
    editor = connect(FAILING, automatic=False)
    editor.explore(PROPERTY)
    editor.open("fees.py")
    editor.edit("fees.py", "def fee", "\ndef fee")
    assert editor.command("edgewise.shrink")["arguments"] == "n=1001"
    editor.edit("fees.py", "\ndef fee", "def fee")
    marked = editor.wait(lambda: editor.marked("fees.py", "counterexample"))
    assert marked == ['raise ValueError("too much")']
