"""Tests that pass under the plain runner raise no alarm, whatever else they lean on."""

import json

import pytest

from edgewise.project import Project
from edgewise.runtimes.discovery import find_properties
from edgewise.runtimes.launch import launch
from edgewise.runtimes.node.runners import plan_run
from support.node import node_program, write_node_project
from support.projects import explore
from support.tools import npm_packages

LEANING = """
    import assert from "node:assert";
    import { writeFileSync } from "node:fs";
    import { before, describe, it } from "node:test";
    import fc from "fast-check";
    import { crc } from "./crc.js";

    let table;
    it("builds", () => void (table = [1, 2]));
    it("needs an earlier test", () => fc.assert(fc.property(fc.nat(1), (i) => table[i] > 0)));
    it("needs an earlier call", () => {
      assert.throws(() => fc.assert(fc.property(fc.nat(), (n) => n < 0)));
      fc.assert(fc.property(fc.nat(), (n) => n >= 0));
    });
    it("spies", (t) => {
      const write = t.mock.method(process.stdout, "write");
      let code;
      process.exit = (given) => void (code = given);
      fc.assert(fc.property(fc.nat(9), (n) => {
        write.mock.resetCalls();
        process.stdout.write("x");
        process.exit(n);
        return write.mock.callCount() === 1 && code === n;
      }));
    });
    describe("another group", () => {
      before(() => writeFileSync("made", ""));
      it("does not run", () => {});
    });
    describe("a group", () => {
      it("sums", () => fc.assert(fc.property(fc.nat(), (n) => crc(n) > 0)));
    });
"""


@pytest.fixture
def leaning(tmp_path):
    files = {"a.test.js": LEANING, "crc.js": "export const crc = (n) => (n > 5 ? 1 : 2);"}
    return write_node_project(tmp_path, files)


@pytest.mark.parametrize("name", ["needs an earlier test", "needs an earlier call#2", "spies"])
def test_what_a_test_leans_on_is_there(leaning, name):
    report = explore(leaning, f"a.test.js::{name}", max_executions=20)
    assert (report.verdict, report.executions, report.incidents) == ("no-counterexample", 20, [])


def test_other_groups_hooks_do_not_run_and_any_source_name_has_edges(leaning):
    report = explore(leaning, "a.test.js::a group > sums", max_executions=20)
    assert not report.incidents
    assert "crc.js" in {edge.path for edge in report.edges}


def test_only_tests_that_change_what_another_uses_prepare_it(tmp_path):
    text = """
        import fc from "fast-check";
        const assert = require("assert");
        const store = new Map();
        let key, other;
        const look = () => store.get(key);
        it("names", () => { other = "k"; });
        it("copies", () => { key = other; });
        it("fills", async () => { await store.set("k", 1); });
        it("reads", () => { assert.ok(store.has("k")); });
        it("shadows", () => { const store = []; store.push(1); });
        it.skip("clears", () => { store.clear(); });
        it("holds", () => fc.assert(fc.property(fc.nat(), () => assert.ok(look()))));
        it("comes later", () => { key = 1; });
    """
    (found,) = find_properties(tmp_path / "a.test.js", text)
    assert found.preparers == (("names",), ("copies",), ("fills",))


def test_a_promise_that_is_dropped_is_skipped_and_one_that_is_made_is_followed(tmp_path):
    text = """
        import fc from "fast-check";
        const property = fc.asyncProperty(fc.nat(), async () => {});
        it("drops", () => { fc.assert(property); });
        it("awaits", async () => { await fc.assert(property); });
        it("makes", () => new Promise((done) => fc.assert(property).then(done)));
    """
    found = find_properties(tmp_path / "a.test.js", text)
    assert {each.name: "await" in (each.skipped or "") for each in found} == {
        "drops": True,
        "awaits": False,
        "makes": False,
    }


CONCURRENT = {
    "node": 'import { describe, it } from "node:test"; describe("g", { concurrency: true }, () =>',
    "vitest": 'import { describe, it } from "vitest"; describe.concurrent("g", () =>',
    "jest": 'const it = test.concurrent; describe("g", () =>',
}
LOADS = {"jest": 'const fc = require("fast-check");'}


@pytest.mark.parametrize("runner", CONCURRENT)
def test_concurrent_tests_keep_their_names(tmp_path, runner):
    text = f"""
        {LOADS.get(runner, 'import fc from "fast-check";')} {CONCURRENT[runner]} {{
          for (const k of [1, 2]) it(`k ${{k}}`, async () => {{
            await new Promise((resolve) => setTimeout(resolve, 5));
            fc.assert(fc.property(fc.nat(), () => k > 0));
          }});
        }});
    """
    with launch(write_node_project(tmp_path, {"a.test.js": text}, runner)) as runtime:
        names = runtime.collect(["a.test.js"]).properties
    assert names == ["a.test.js::g > k 1", "a.test.js::g > k 2"]


@pytest.mark.parametrize("runner", ["vitest", "jest"])
def test_a_snapshot_file_says_nothing_of_new_inputs_but_an_inline_one_does(tmp_path, runner):
    imports = 'import fc from "fast-check"; import { expect, it } from "vitest";'
    text = f"""
        {LOADS.get(runner, imports)}
        it("stored", () => fc.assert(fc.property(fc.nat(), (n) => expect(n).toMatchSnapshot())));
        it("inline", () => fc.assert(fc.property(fc.nat(), (n) => {{
          expect(n > 9).toMatchInlineSnapshot(`false`);
        }})));
    """
    project = write_node_project(tmp_path, {"a.test.js": text}, runner)
    assert explore(project, "a.test.js::stored", max_executions=20).verdict == "skipped"
    assert explore(project, "a.test.js::inline", exit_first=True).verdict == "counterexample"


def test_a_namesake_in_a_file_that_mocha_adds_is_not_taken_for_the_test(tmp_path):
    def test(holds):
        check = f"fc.assert(fc.property(fc.nat(), () => {holds}))"
        return f'import fc from "fast-check"; it("same", () => {check});'

    files = {".mocharc.json": '{"file": "a.js"}', "a.js": test("false"), "b.js": test("true")}
    report = explore(write_node_project(tmp_path, files, "mocha"), "b.js", max_executions=20)
    assert report.verdict == "no-counterexample"


@pytest.mark.parametrize("packages", [["vitest@1.6.1"], ["vitest@5.1.2", "vite@8.4.6"]])
def test_the_oldest_and_newest_vitest_locate_a_failure(tmp_path, packages):
    text = """
        import { it } from "vitest";
        import * as fc from "fast-check";
        interface Unused {
          a: number;
        }

        it("fails", () => fc.assert(fc.property(fc.nat(), () => {
          throw new Error("here");
        })));
    """
    (tmp_path / "node_modules").symlink_to(npm_packages("fast-check@4.11.0", *packages))
    project = write_node_project(
        tmp_path, {"a.test.ts": text}, "vitest", executable=node_program(22)
    )
    report = explore(project, "a.test.ts", budget=120, exit_first=True)
    assert report.witnesses[0].failure.frames[-1].line == 8


def test_a_prop_test_inside_the_wrapper_for_g_is_searched_itself(tmp_path):
    text = """
        import { fc, test } from "@fast-check/vitest";
        test.prop([fc.nat()])("is small", (n) => n < 1000);
    """
    packages = npm_packages("fast-check@4.11.0", "vitest@3.2.7", "@fast-check/vitest@0.2.2")
    (tmp_path / "node_modules").symlink_to(packages)
    project = write_node_project(tmp_path, {"a.test.js": text}, "vitest")
    assert explore(project, "a.test.js", exit_first=True).witnesses[0].arguments == "[1000]"


@pytest.mark.parametrize(
    ("start", "script", "advice"),
    [("\ufeff", "node --import tsx --test", "byte order mark"), ("", "node --test", "dev tsx")],
)
def test_a_file_that_node_cannot_load_comes_with_advice(tmp_path, start, script, advice):
    files = {
        "package.json": start + json.dumps({"type": "module", "scripts": {"test": script}}),
        "a.test.ts": 'import fc from "fast-check"; fc.assert(fc.property(fc.nat(), () => true));',
    }
    project = write_node_project(tmp_path, files, executable=node_program(20))
    assert advice in explore(project, "a.test.ts").message


@pytest.mark.parametrize(
    ("path", "option"), [("src/a.test.js", "--import=unit"), ("e2e/a.test.js", "--import=e2e")]
)
def test_the_script_that_fits_the_file_gives_the_options(tmp_path, path, option):
    scripts = {f"test:{kind}": f"node --import {kind} --test" for kind in ("e2e", "unit")}
    (tmp_path / "package.json").write_text(json.dumps({"scripts": scripts}))
    project = Project(root=tmp_path, language="node", executable=tmp_path / "node")
    assert plan_run(project, tmp_path / path, "").arguments == (option,)
