"""fast-check properties of shapes that have tripped tools of this kind up."""

import pytest

from support.node import write_node_project
from support.projects import explore

SOURCE = """
import * as fs from "node:fs";
import { test } from "node:test";
import fc from "fast-check";

test("huge", () => {
  fc.assert(
    fc.property(fc.bigInt(1n << 20_000n, 1n << 20_001n), (n) => n % 1_000_003n !== 77n),
  );
});
test("recursive", () => {
  const { tree } = fc.letrec((tie) => ({
    tree: fc.oneof({ depthSize: "large" }, fc.nat(), fc.array(tie("tree"), { maxLength: 3 })),
  }));
  fc.assert(fc.property(tree, (each) => JSON.stringify(each).length > 0));
});
test("forced", () => {
  const three = fc.array(fc.boolean(), { minLength: 3, maxLength: 3 });
  fc.assert(fc.property(three, (each) => each.length === 3));
});
test("filter", () => {
  fc.assert(fc.property(fc.nat().filter((n) => n !== n), () => true));
});
test("folders", () => {
  fc.assert(fc.property(fc.stringMatching(/^[abc]{1,5}$/), (name) => void fs.mkdirSync(name)));
});
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    manifest = {"scripts": {"test": "node --test"}}
    return write_node_project(
        tmp_path_factory.mktemp("shapes"), {"it.test.js": SOURCE}, manifest=manifest
    )


def run(project, name, executions=300, **options):
    return explore(project, f"it.test.js::{name}", 300, max_executions=executions, **options)


@pytest.mark.parametrize("name", ["recursive", "forced"])
def test_every_input_is_one_that_the_arbitrary_can_make(project, name):
    report = run(project, name)
    assert (report.verdict, report.executions, report.incidents) == ("no-counterexample", 300, [])


def test_an_integer_too_long_for_decimal_is_solved_for_and_shown(project):
    report = run(project, "huge", 3000, exit_first=True)
    assert report.verdict == "counterexample", report.message
    assert report.witnesses[0].arguments.endswith("n]")


def test_a_filter_that_nothing_passes_ends_as_inconclusive(project):
    report = run(project, "filter", 5)
    assert (report.verdict, list(report.statuses)) == ("inconclusive", ["discarded"])


def test_odd_inputs_leave_no_oddly_named_folders(project):
    assert list(run(project, "folders").statuses) == ["blocked"]
    assert not list(project.root.glob("[abc]*"))
