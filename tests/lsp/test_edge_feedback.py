"""Edge evidence steers the search, as seen through `edgewise.explain`."""

from support.lsp_samples import PROPERTY, workspace

# Generation and mutation do not hit these values: they are far from every constant in the source.
RARE = "n * 7919 + 13 == 977654312104"
OTHER = "n * 6007 + 11 == 5932837589"
RARE_INPUT, OTHER_INPUT = 123456789, 987654


def edge(report, text, outcome):
    [found] = [e for e in report["edges"] if (e["text"], e["outcome"]) == (text, outcome)]
    return found


def key(report, text, outcome):
    return f"edge:{edge(report, text, outcome)['id']}"


def chosen(trace):
    return [step["target"] for step in trace["steps"] if step["objective"] == "edge"]


def queued(trace):
    return {target["key"]: target for target in trace["targets"] if target["objective"] == "edge"}


def explore(connect, files, **options):
    return connect(files, **{"maxExecutions": 20_000} | options).explore(PROPERTY)


def test_the_covered_outcome_is_not_queued_and_the_other_is_selected(connect):
    source = f"def fee(n):\n    if {RARE}:\n        return 1\n    else:\n        return 2\n"
    report, trace = explore(connect, workspace(source))

    assert edge(report, RARE, "false")["status"] == "covered"
    assert set(queued(trace)) == set(chosen(trace)) == {key(report, RARE, "true")}


def test_changing_only_the_edge_evidence_changes_the_goal(connect, tmp_path):
    source = f"def fee(n):\n    return 1 if {RARE} else 2 if {OTHER} else 3\n"
    for known, goal in [(RARE_INPUT, OTHER), (OTHER_INPUT, RARE)]:
        files = workspace(source, above=f"@example({known})")
        report, trace = explore(connect, files, root=tmp_path / str(known), seed=7)
        assert set(chosen(trace)) == {key(report, goal, "true")}


def test_an_if_without_else_gets_its_target_although_every_statement_ran(connect):
    condition = RARE.replace("==", "!=")
    source = f"def fee(n):\n    if {condition}:\n        n = 0\n    return n\n"
    report, trace = explore(connect, workspace(source))

    assert chosen(trace)[0] == key(report, condition, "false")
    assert edge(report, condition, "false")["status"] == "covered"


def test_a_nested_edge_is_reached_through_a_covered_prefix(connect):
    source = (
        f"def fee(n):\n    if n % 2 == 1:\n        if {RARE}:\n            return 1\n    return 0\n"
    )
    report, trace = explore(connect, workspace(source))

    assert set(chosen(trace)) == {key(report, RARE, "true")}
    nested = edge(report, RARE, "true")
    [witness] = [w for w in report["witnesses"] if w["id"] == nested["witness"]]
    assert (witness["origin"], witness["shown"]) == ("solver", f"n={RARE_INPUT}")


def test_a_replay_that_goes_elsewhere_leaves_the_edge_uncovered(connect):
    # The solver takes the hash for a constant, but it changes with the input that it proposes.
    source = """\
import hashlib


def fee(n):
    code = int.from_bytes(hashlib.sha256(b"%d" % n).digest()[:7], "big")
    return 1 if n == code else 0
"""
    editor = connect(workspace(source, domain="st.integers(0, 2**56)"), maxExecutions=20_000)
    report, trace = editor.explore(PROPERTY)

    target = queued(trace)[key(report, "n == code", "true")]
    assert target["replays"] > 0
    assert target["state"] != "reached"
    assert edge(report, "n == code", "true")["status"] == "uncovered"
    assert editor.marked("fees.py", "uncovered-edge") == ["n == code"]


def test_full_absent_stale_and_unsupported_evidence_differ(connect):
    files = workspace("def fee(n):\n    return 1 if n > 5 else 0\n")
    files["test_fees.py"] += """

@given(st.integers())
def test_discards(n):
    assume(fee(n) > 1)
"""
    files["node_modules/test_outside.py"] = files["test_fees.py"].replace("fee(n) >=", "abs(n) >=")
    editor = connect(files | {"pyproject.toml": "", "conftest.py": ""}, automatic=False)

    absent, _ = editor.explore("test_fees.py::test_discards")
    assert editor.marked("fees.py", "uncovered-edge") == []
    unsupported, _ = editor.explore("node_modules/test_outside.py::test_fee")
    full, _ = editor.explore(PROPERTY)
    editor.edit("test_fees.py", ">= 0", "> -1")
    stale = editor.command("edgewise.explain")["campaigns"][0]["report"]

    reports = [full, absent, stale, unsupported]
    assert [r["evidence"] for r in reports] == ["full", "absent", "stale", "unsupported"]
    assert len({report["scope"] for report in reports}) == 4
    assert editor.status("test_fees.py") == "Edgewise: stale: the code has changed"


def test_full_coverage_stops_the_coverage_search_and_the_property_search_goes_on(connect):
    source = "def fee(n):\n    return n if n > 5 else 0\n"
    check = "assert fee(n) * 7919 + 13 != 977654312104"
    report, trace = explore(connect, workspace(source, check))

    assert report["evidence"] == "full"
    last_open = max(
        (step["number"] for step in trace["steps"] if step["pending"].get("edge")), default=0
    )
    later = [step for step in trace["steps"] if step["number"] > last_open]
    assert "edge" not in {step["objective"] for step in later}
    assert any(step["objective"] == "violation" and step["added"] for step in later)
    assert f"n={RARE_INPUT}" in [w["arguments"] for w in report["witnesses"]]


def test_reach_this_edge_puts_it_ahead_of_the_others(connect):
    source = "def fee(n):\n    return 0 if n < 0 else 1 if n is None else n\n"
    editor = connect(workspace(source), maxExecutions=None)
    editor.command("edgewise.run", PROPERTY)
    editor.wait(lambda: editor.marked("fees.py", "uncovered-edge") == ["n < 0", "n is None"])
    editor.act("fees.py", "n is None", "Reach this edge: `n is None`")

    [campaign] = editor.settle(after=1)["campaigns"]
    asked_for = {s["target"] for s in campaign["trace"]["steps"] if "user asked" in s["why"]}
    assert asked_for == {key(campaign["report"], "n is None", "true")}
