"""Edge evidence steers the search, as seen through `edgewise.explain`."""

import re

RARE_INPUT, OTHER_INPUT = 123456789, 987654
HASHED = {
    "fees.py": (
        "import hashlib\n",
        'code = int.from_bytes(hashlib.sha256(b"%d" % n).digest()[:6], "big")',
    ),
    "fees.ts": (
        'import { createHash } from "node:crypto";\n',
        'const code = createHash("sha256").update(String(n)).digest().readUIntBE(0, 6)',
    ),
}


def rare(operator):
    """Generation and mutation do not hit its value, which is far from every constant."""
    return f"n * 7919 + 13 {operator} 977654312104"


def other(operator):
    return f"n * 6007 + 11 {operator} 5932837589"


def edge(report, text, outcome):
    [found] = [e for e in report["edges"] if (e["text"], e["outcome"]) == (text, outcome)]
    return found


def key(report, text, outcome):
    return f"edge:{edge(report, text, outcome)['id']}"


def chosen(trace):
    return [step["target"] for step in trace["steps"] if step["objective"] == "edge"]


def queued(trace):
    return {target["key"]: target for target in trace["targets"] if target["objective"] == "edge"}


def explore(connect, language, files, **options):
    return connect(files, **{"maxExecutions": 20_000} | options).explore(language.property)


def test_the_covered_outcome_is_not_queued_and_the_other_is_selected(connect, language):
    condition = rare(language.equals)
    source = language.function((condition, "return 1"), "return 2")
    report, trace = explore(connect, language, language.workspace(source))

    assert edge(report, condition, "false")["status"] == "covered"
    assert set(queued(trace)) == set(chosen(trace)) == {key(report, condition, "true")}


def test_changing_only_the_edge_evidence_changes_the_goal(connect, language, tmp_path):
    first, second = rare(language.equals), other(language.equals)
    source = language.function((first, "return 1"), (second, "return 2"), "return 3")
    for known, goal in [(RARE_INPUT, second), (OTHER_INPUT, first)]:
        files = language.workspace(source, example=known)
        report, trace = explore(connect, language, files, root=tmp_path / str(known), seed=7)
        assert set(chosen(trace)) == {key(report, goal, "true")}


def test_an_if_without_else_gets_its_target_although_every_statement_ran(connect, language):
    condition = rare(language.differs)
    source = language.function((condition, "n = 0"), "return n")
    report, trace = explore(connect, language, language.workspace(source))

    assert chosen(trace)[0] == key(report, condition, "false")
    assert edge(report, condition, "false")["status"] == "covered"


def test_a_nested_edge_is_reached_through_a_covered_prefix(connect, language):
    condition = rare(language.equals)
    source = language.function((f"n % 2 {language.equals} 1", (condition, "return 1")), "return 0")
    report, trace = explore(connect, language, language.workspace(source))

    assert set(chosen(trace)) == {key(report, condition, "true")}
    nested = edge(report, condition, "true")
    [witness] = [w for w in report["witnesses"] if w["id"] == nested["witness"]]
    assert (witness["origin"], witness["shown"]) == ("solver", language.arguments(RARE_INPUT))


def test_a_replay_that_goes_elsewhere_leaves_the_edge_uncovered(connect, language):
    # The solver takes the hash for a constant, but it changes with the input that it proposes.
    (imports, hashing), condition = HASHED[language.source], f"n {language.equals} code"
    source = imports + language.function(hashing, f"return {language.choice(condition, 1, 0)}")
    editor = connect(language.workspace(source, most=2**48), maxExecutions=20_000)
    report, trace = editor.explore(language.property)

    target = queued(trace)[key(report, condition, "true")]
    assert target["replays"] > 0
    assert target["state"] != "reached"
    assert edge(report, condition, "true")["status"] == "uncovered"
    assert editor.marked(language.source, "uncovered-edge") == [condition]


def test_full_absent_stale_and_unsupported_evidence_differ(connect, language):
    source = language.function(f"return {language.choice('n > 5', 1, 0)}")
    files = language.workspace(source) | {"pyproject.toml": "", "conftest.py": ""}
    test, name = files[language.test], language.property.partition("::")[2]
    discarding, outside = f"discarding/{language.test}", f"lib/node_modules/{language.test}"
    discard = f"{language.precondition}(fee(n) > 1)"
    files[discarding] = re.sub(r"assert(\.ok)?.fee\(n\) >= 0\)?", discard, test)
    files[discarding] = files[discarding].replace('"./', '"../')
    files[outside] = test.replace("fee(n) >=", "n >=").replace('"./', '"../../')
    editor = connect(files, automatic=False)

    absent, _ = editor.explore(f"{discarding}::{name}")
    assert editor.marked(language.source, "uncovered-edge") == []
    unsupported, _ = editor.explore(f"{outside}::{name}")
    full, _ = editor.explore(language.property)
    editor.edit(language.test, ">= 0", "> -1")
    stale = editor.command("edgewise.explain")["campaigns"][0]["report"]

    reports = [full, absent, stale, unsupported]
    assert [r["evidence"] for r in reports] == ["full", "absent", "stale", "unsupported"]
    assert len({report["scope"] for report in reports}) == 4
    assert editor.status(language.test) == "Edgewise: stale: the code has changed"


def test_full_coverage_stops_the_coverage_search_but_not_the_property_search(connect, language):
    source = language.function(f"return {language.choice('n > 5', 'n', 0)}")
    holds = rare(language.differs).replace("n", "fee(n)")
    report, trace = explore(connect, language, language.workspace(source, holds))

    assert report["evidence"] == "full"
    last_open = max(
        (step["number"] for step in trace["steps"] if step["pending"].get("edge")), default=0
    )
    later = [step for step in trace["steps"] if step["number"] > last_open]
    assert "edge" not in {step["objective"] for step in later}
    assert any(step["objective"] == "violation" and step["added"] for step in later)
    assert language.arguments(RARE_INPUT) in [w["arguments"] for w in report["witnesses"]]


def test_reach_this_edge_puts_it_ahead_of_the_others(connect, language):
    source = language.function(("n < 0", "return 0"), ("n > 2e9", "return 1"), "return n")
    editor = connect(language.workspace(source), maxExecutions=None)
    editor.command("edgewise.run", language.property)
    editor.wait(lambda: editor.marked(language.source, "uncovered-edge") == ["n < 0", "n > 2e9"])
    editor.act(language.source, "n > 2e9", "Reach this edge: `n > 2e9`")

    def asked_for():
        [campaign] = editor.command("edgewise.explain")["campaigns"]
        steps = campaign["trace"]["steps"] if campaign["trace"] else []
        targets = {step["target"] for step in steps if "user asked" in step["why"]}
        return targets and (targets, campaign["report"])

    targets, report = editor.wait(asked_for)
    assert targets == {key(report, "n > 2e9", "true")}
