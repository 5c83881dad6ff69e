import re

from support.lsp_samples import FAILING, PROPERTY, UNREACHABLE, workspace


def test_lenses_show_state_and_counts_and_each_has_a_code_action(connect):
    source = FAILING["fees.py"].replace("return n", "return 0 if n < 0 else n")
    editor = connect(workspace(source), automatic=False)
    assert editor.titles("test_fees.py") == ["Explore", "Edgewise: not explored yet"]
    editor.explore(PROPERTY)

    again, status, replay = editor.titles("test_fees.py")[:3]
    assert re.fullmatch(r"Edgewise: idle.* · 1 counterexample · [\d,]+ runs · 3/4 edges", status)
    assert (again, replay) == ("Explore again", "Replay the counterexample: n=1001")
    assert "Reach this edge: `n < 0` never true" in editor.titles("fees.py")
    assert editor.sent("workspace/codeLens/refresh")
    for name in ("test_fees.py", "fees.py"):
        for lens in editor.lenses(name):
            assert lens["command"] in editor.actions(name, lens["range"]["start"])


def test_the_cases_of_a_parametrized_property_share_one_lens_and_their_coverage(connect):
    files = workspace(
        UNREACHABLE["fees.py"],
        above="@pytest.mark.parametrize('sign', [1, -1])",
        domain="n=st.integers(0, 2000)",
        check="assert fee(sign * n) != 5 or sign > 0",
    )
    files["test_fees.py"] = files["test_fees.py"].replace("test_fee(n)", "test_fee(sign, n)")
    editor = connect(files)
    editor.explore(PROPERTY)

    assert re.search(r"2 cases .* 8/8 edges", editor.status("test_fees.py"))
    assert editor.marked("fees.py", "uncovered-edge") == []
    [error] = editor.diagnostics("test_fees.py", "counterexample")
    assert error["message"].startswith("test_fee[-1] fails with n=6")
    assert editor.act("test_fees.py", "assert", "Replay the counterexample")["reproduced"]


def test_an_editor_without_a_plugin_reaches_the_switches_by_code_action(connect):
    editor = connect(UNREACHABLE, automatic=False)
    editor.explore(PROPERTY)
    for hide, show in [("Hide Edgewise's unc", "Show Edgewise's unc"), ("Dismiss", "Bring back")]:
        place = ("fees.py", "n < 0") if hide == "Dismiss" else ("test_fees.py", "assert")
        editor.act(*place, hide)
        assert editor.marked("fees.py", "uncovered-edge") == []
        editor.act("test_fees.py", "assert", show)
        assert editor.marked("fees.py", "uncovered-edge") == ["n < 0"]

    editor.act("test_fees.py", "assert", "Withdraw")
    assert editor.status("test_fees.py") == "Edgewise: needs your consent to run"
