from support.lsp_samples import FAILING, PROPERTY, UNREACHABLE, workspace


def test_a_counterexample_is_marked_in_the_test_and_in_an_unopened_source(connect):
    editor = connect(FAILING)
    editor.explore(PROPERTY)

    [error] = editor.diagnostics("test_fees.py", "counterexample")
    assert (error["source"], error["severity"]) == ("edgewise", 1)
    assert error["message"] == "test_fee fails with n=1001\nValueError: too much"
    assert error["relatedInformation"][-1]["location"]["uri"] == editor.uri("fees.py")
    assert editor.marked("test_fees.py", "counterexample") == ["assert fee(n) >= 0"]
    assert editor.marked("fees.py", "counterexample") == ['raise ValueError("too much")']


def test_a_throwing_precondition_is_a_definition_error(connect):
    editor = connect(workspace("def fee(n):\n    return 1 // 0\n", check="assume(fee(n))"))
    editor.explore(PROPERTY)

    [error] = editor.diagnostics("test_fees.py")
    assert (error["code"], error["severity"]) == ("definition-error", 1)
    assert "ZeroDivisionError" in error["message"]


def test_only_the_frontier_is_marked_and_pragmas_are_honoured(connect):
    ignored = "def fee(n):\n    if n is None:  # pragma: no cover\n        return 0\n"
    source = UNREACHABLE["fees.py"].replace("def fee(n):\n", ignored)
    editor = connect(workspace(source))
    editor.explore(PROPERTY)

    assert editor.marked("fees.py", "uncovered-edge") == ["n < 0"]
    [mark] = editor.diagnostics("fees.py", "uncovered-edge")
    assert mark["severity"] == 3
    assert mark["message"].startswith("`n < 0` was never true")


def test_a_kind_can_be_switched_off(connect):
    editor = connect(UNREACHABLE, diagnostics={"uncovered-edge": False})
    editor.explore(PROPERTY)
    assert editor.marked("fees.py", "uncovered-edge") == []

    editor.command("edgewise.toggle", {"kind": "uncovered-edge"})
    assert editor.marked("fees.py", "uncovered-edge") == ["n < 0"]

    settings = {"edgewise": {"diagnostics": {"uncovered-edge": False}}}
    editor.notify("workspace/didChangeConfiguration", settings=settings)
    assert not any(title.startswith("Reach") for title in editor.titles("fees.py"))
    assert editor.marked("fees.py", "uncovered-edge") == []


def test_a_dismissed_mark_stays_away_after_it_moves_and_a_restart(connect):
    source = "def fee(n):\n    if n < 0:\n        n = 0\n    return 0 if n is None else n\n"
    editor = connect(workspace(source))
    editor.explore(PROPERTY)
    editor.act("fees.py", "n < 0", "Dismiss: `n < 0`")
    assert editor.marked("fees.py", "uncovered-edge") == ["n is None"]

    later = connect(workspace("# Moved down.\n" + source))
    later.explore(PROPERTY)
    assert later.marked("fees.py", "uncovered-edge") == ["n is None"]
    later.command("edgewise.restore")
    assert later.marked("fees.py", "uncovered-edge") == ["n < 0", "n is None"]


def test_marks_use_the_clients_spelling_of_a_symlinked_workspace(connect, tmp_path):
    (tmp_path / "real").mkdir()
    (tmp_path / "link").symlink_to(tmp_path / "real")
    editor = connect(UNREACHABLE, root=tmp_path / "link")
    editor.explore(PROPERTY)
    assert editor.marked("fees.py", "uncovered-edge") == ["n < 0"]
