"""What a file's earlier tests leave in other modules is no cause for an alarm."""

from edgewise.runtimes.discovery import find_properties
from support.node import write_node_project
from support.projects import explore

FILES = {
    "units.js": """
        const sizes = new Map();
        export const define = (name, size) => sizes.set(name, size);
        export const convert = (name, n) => n * sizes.get(name);
    """,
    "a.test.js": """
        import { it } from "node:test";
        import fc from "fast-check";
        import { convert, define } from "./units.js";

        const always = (check) => fc.assert(fc.property(fc.nat(99), check));
        it("is first", () => always(() => true));
        it("is second", () => always(() => true));
        it("defines", () => void define("km", 1000));
        it("holds", () => fc.assert(fc.property(fc.nat(99), (n) => convert("km", n) >= n)));
        it("fails", () => fc.assert(fc.property(fc.nat(99), (n) => n < 50)));
    """,
}


def test_only_a_test_without_a_property_counts_as_an_earlier_one(tmp_path):
    found = find_properties(tmp_path / "a.test.js", FILES["a.test.js"])
    assert [each.follows_tests for each in found] == [False, False, True, True]


def test_a_failure_that_they_prevent_is_no_counterexample(tmp_path):
    report = explore(write_node_project(tmp_path, FILES), "a.test.js::holds", max_executions=1)
    assert report.verdict != "counterexample"
    assert not [each for each in report.witnesses if each.kind == "counterexample"]
    [incident] = report.incidents
    assert "not after the earlier tests" in incident.detail


def test_any_other_failure_stands(tmp_path):
    report = explore(write_node_project(tmp_path, FILES), "a.test.js::fails", exit_first=True)
    assert (report.verdict, report.witnesses[0].arguments) == ("counterexample", "[50]")
