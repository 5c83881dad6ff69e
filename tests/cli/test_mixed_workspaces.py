"""One command over Python and JavaScript projects, side by side and in one folder."""

import pytest

from support.command import FAILS, HOLDS, counterexamples, edgewise, run_json
from support.node import write_node_project
from support.projects import write_project

SUITE = """
    import { describe, it } from "node:test";
    import fc from "fast-check";

    describe("sums", () => {
      it("grow [a]", () => {
        fc.assert(fc.property(fc.nat(), (n) => n + 1 > n));
        fc.assert(fc.property(fc.nat(), (n) => n < 50));
      });
      it.skip("later", () => fc.assert(fc.property(fc.nat(), () => false)));
    });
"""
GROW = "sums.test.js::sums > grow [a]"


@pytest.fixture
def workspace(tmp_path):
    write_project(tmp_path, {"test_a.py": HOLDS, "packages/web/tools/test_b.py": FAILS})
    settings = {"edgewise": {"exclude": ["*grow*#2"]}}
    write_node_project(tmp_path, {"sums.test.js": SUITE}, manifest=settings)
    inner = {"esm/package.json": '{"type": "module"}', "esm/sums.test.js": SUITE}
    write_node_project(tmp_path / "packages/web", inner)
    return tmp_path


def test_each_property_has_the_root_and_the_settings_of_its_own_language(workspace):
    listed = edgewise(workspace, "list", "--format", "json").json["properties"]
    top, web = str(workspace), str(workspace / "packages/web")
    assert {(each["root"], each["property"], each["excluded"]) for each in listed} == {
        (top, "test_a.py::test_holds", False),
        (top, "packages/web/tools/test_b.py::test_fails", False),
        (top, GROW, False),
        (top, f"{GROW}#2", True),
        (top, "sums.test.js::sums > later", False),
        (web, f"esm/{GROW}", False),
        (web, f"esm/{GROW}#2", False),
        (web, "esm/sums.test.js::sums > later", False),
    }


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("sums", 3),
        ("sums > grow [a]", 2),
        ("sums > grow [a]#1", 1),
        ("sums > grow [a]#2", 1),
        ("sum", 0),
        ("sums > grow ", 0),
    ],
)
def test_a_selector_names_a_group_a_test_or_one_property(workspace, name, count):
    assert len(edgewise(workspace, "list", f"sums.test.js::{name}").out.splitlines()) == count


def test_a_python_witness_is_found_from_a_javascript_package_inside_its_project(tmp_path):
    write_project(tmp_path, {"test_a.py": FAILS, "web/package.json": '{"name": "web"}'})
    [witness] = counterexamples(run_json(tmp_path, "--exitfirst").json["campaigns"][0])
    assert edgewise(tmp_path / "web", "replay", witness["id"]).status == 1


def test_one_run_covers_both_languages(workspace):
    selectors = ["test_a.py", "sums.test.js", f"packages/web/esm/{GROW}#2"]
    outcome = run_json(workspace, *selectors, "--cover", "@scope/some-package")
    assert outcome.status == 1, outcome.err
    assert outcome.verdicts == {
        "test_a.py::test_holds": "no-counterexample",
        GROW: "no-counterexample",
        f"{GROW}#2": "skipped",
        "sums.test.js::sums > later": "skipped",
        f"esm/{GROW}#2": "counterexample",
    }
