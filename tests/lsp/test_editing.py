from support.lsp_processes import descendants
from support.lsp_samples import (
    FAILING,
    LANGUAGES,
    PROPERTY,
    UNREACHABLE,
    failing,
    unreachable,
    workspace,
)


def test_an_unsaved_fix_clears_the_counterexample_before_the_search_goes_on(connect, language):
    editor = connect(failing(language), maxExecutions=None)
    editor.open(language.source)
    editor.command("edgewise.run", language.property)
    editor.wait(lambda: editor.marked(language.test, "counterexample"))
    editor.edit(language.source, language.raises, "return 0")
    editor.lenses(language.test)
    before = len(editor.received)

    editor.wait(lambda: editor.diagnostics(language.test, "counterexample") == [])
    statuses = [
        m["params"] for m in editor.received[before:] if m.get("method") == "edgewise/status"
    ]
    assert all(status["executions"] < 1000 for status in statuses if status["state"] == "running")
    [campaign] = editor.command("edgewise.explain")["campaigns"]
    assert campaign["report"]["verdict"] == "no-counterexample"
    assert (editor.root / language.source).read_text() == failing(language)[language.source]


def test_marks_follow_edits_without_a_gap_and_are_never_on_a_wrong_line(connect, language):
    editor = connect(failing(language), maxExecutions=None)
    source = language.source
    editor.open(source)
    editor.command("edgewise.run", language.property)

    def fresh():
        marks = editor.marked(source, "uncovered-edge"), editor.marked(source, "counterexample")
        return marks == (["n < 0"], [language.raises])

    editor.wait(fresh)
    before, lines = len(editor.received), {}
    for _ in range(3):
        lines[editor.versions[source]] = editor.position(source, "n < 0")["line"]
        editor.replace_text(source, f"{language.comment} One more line.\n{editor.text(source)}")
        lines[editor.versions[source]] = editor.position(source, "n < 0")["line"]
        [lens] = [x for x in editor.lenses(source) if x["command"]["title"].startswith("Reach")]
        assert editor.quote(source, lens["range"]) == "n < 0"
        editor.wait(fresh)

    for message in editor.received[before:]:
        published = message.get("params") or {}
        if published.get("uri") == editor.uri(source) and "diagnostics" in published:
            places = {d["code"]: d["range"]["start"]["line"] for d in published["diagnostics"]}
            assert places["uncovered-edge"] == lines[published["version"]]
            assert "counterexample" in places


def test_a_mark_leaves_a_line_that_is_edited_and_the_others_say_that_they_are_stale(connect):
    editor = connect(failing(LANGUAGES["python"]), automatic=False)
    editor.explore(PROPERTY)
    editor.open("fees.py")
    editor.edit("fees.py", "    if n < 0:", "    n += 0\n    if n < -1:")

    assert editor.hover("fees.py", "raise").startswith("**Stale")
    assert editor.diagnostics("fees.py", "uncovered-edge") == []
    assert editor.marked("fees.py", "counterexample", stale=True) == [
        'raise ValueError("too much")'
    ]
    editor.linger(0.5)
    assert editor.states() == ["running", "idle", "stale"]


def test_an_edit_keeps_the_campaign_process_and_the_interpreter(connect):
    editor = connect(UNREACHABLE)
    editor.explore(PROPERTY)
    warm = descendants(editor.process.pid)[:2]
    editor.open("fees.py")
    editor.edit("fees.py", "n < 0", "n < -1")
    editor.wait(lambda: editor.marked("fees.py", "uncovered-edge") == ["n < -1"])
    assert descendants(editor.process.pid)[:2] == warm


def test_on_save_only_saving_starts_a_campaign(connect):
    editor = connect(UNREACHABLE, runOn="save")
    editor.open("fees.py")
    editor.focus("test_fees.py", "assert")
    editor.wait(editor.states)
    editor.save("fees.py")
    editor.settle()
    editor.edit("fees.py", "n < 0", "n < -1")
    editor.linger()
    assert editor.states() == ["new", "running", "idle", "stale"]

    editor.save("fees.py")
    editor.wait(lambda: editor.marked("fees.py", "uncovered-edge") == ["n < -1"])


def test_another_propertys_counterexample_comes_back_if_an_edit_did_not_mend_it(connect):
    editor = connect(FAILING | {"test_other.py": FAILING["test_fees.py"].replace("10**9", "9")})
    editor.explore(PROPERTY)
    editor.explore("test_other.py::test_fee")
    editor.open("fees.py")
    editor.edit("fees.py", "1000", "2000")
    editor.lenses("fees.py")
    assert editor.diagnostics("test_fees.py") == []

    editor.wait(lambda: any("n=2001" in d["message"] for d in editor.diagnostics("test_fees.py")))


def test_a_change_of_the_projects_settings_takes_effect(connect):
    editor = connect(FAILING | {"pyproject.toml": ""})
    editor.explore(PROPERTY)
    (editor.root / "pyproject.toml").write_text("[tool.edgewise]\nexclude = ['test_fees.py']\n")
    editor.wait(lambda: editor.states()[-1] == "skipped")
    assert editor.diagnostics("test_fees.py") == []


def test_a_change_on_disk_is_noticed_without_the_editors_help(connect):
    editor = connect(UNREACHABLE)
    editor.explore(PROPERTY)
    (editor.root / "fees.py").write_text("\n\n" + UNREACHABLE["fees.py"].replace("< 0", "<= -1"))

    editor.settle(after=2)
    assert editor.states() == ["running", "idle", "stale", "running", "idle"]
    assert editor.marked("fees.py", "uncovered-edge") == ["n <= -1"]


def test_a_syntax_error_pauses_quietly_until_it_is_mended(connect, language):
    editor = connect(unreachable(language))
    editor.explore(language.property)
    editor.open(language.source)
    editor.edit(language.source, "return 1000", "return 1000 +* 1")

    editor.wait(lambda: editor.states()[-1] == "paused")
    assert (
        editor.status(language.test) == f"Edgewise: paused: {language.source} has a syntax error."
    )
    assert editor.messages() == []
    assert editor.marked(language.source, "uncovered-edge", stale=True) == ["n < 0"]
    assert all(mark["severity"] > 2 for marks in editor.published.values() for mark in marks)

    editor.edit(language.source, "+* 1", "+ 1")
    assert editor.wait(lambda: editor.marked(language.source, "uncovered-edge")) == ["n < 0"]

    [lens, *_] = editor.lenses(language.test)
    editor.replace_text(language.test, f"((\n{editor.text(language.test)}")
    [moved, *_] = editor.lenses(language.test)
    assert moved["range"]["start"]["line"] == lens["range"]["start"]["line"] + 1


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

    editor.save("fees.py")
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
