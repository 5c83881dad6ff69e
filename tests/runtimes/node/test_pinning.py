import json
import subprocess
from pathlib import Path

import pytest

from edgewise.errors import UserError
from edgewise.runtimes.discovery import find_properties
from edgewise.runtimes.edits import apply_edits
from edgewise.runtimes.pinning import pin_edits
from edgewise.runtimes.protocol import Pin
from support.node import write_node_project

PATH = Path("/absent/it.test.ts")


def pinned(text, example="[1]", path=PATH, index=0):
    found = find_properties(path, text)[index]
    return apply_edits(text, pin_edits(path, text, found, Pin(arguments=example)))


def in_test(body):
    return f'import fc from "fast-check";\nit("a", () => {{\n{body};\n}});\n'


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("fc.assert(p)", "fc.assert(p, { examples: [[1]] })"),
        ("fc.assert(\n  p,\n)", "fc.assert(\n  p,\n  { examples: [[1]] },\n)"),
        ("fc.assert(p, undefined)", "fc.assert(p, { examples: [[1]] })"),
        ("fc.assert(p, {})", "fc.assert(p, { examples: [[1]] })"),
        ("fc.assert(p, { seed: 2 })", "fc.assert(p, { seed: 2, examples: [[1]] })"),
        ("fc.assert(p, { examples: [] })", "fc.assert(p, { examples: [[1]] })"),
        ("fc.assert(p, { examples: [[2]] })", "fc.assert(p, { examples: [[2], [1]] })"),
        (
            "fc.assert(p, {\n\tseed: 2, // Why.\n})",
            "fc.assert(p, {\n\tseed: 2, // Why.\n\texamples: [[1]],\n})",
        ),
        (
            "fc.assert(p, { numRuns: 1, examples: [[2]] })",
            "fc.assert(p, { numRuns: 1, examples: [[1], [2]] })",
        ),
        (
            "const examples = [[2]]; fc.assert(p, { examples })",
            "const examples = [[2]]; fc.assert(p, { examples: [...examples, [1]] })",
        ),
        (
            "const o = { seed: 2 }; fc.assert(p, o)",
            "const o = { seed: 2 }; fc.assert(p, { ...o, examples: [[1]] })",
        ),
    ],
)
def test_the_example_joins_whatever_parameters_there_are(before, after):
    assert pinned(in_test(before)) == in_test(after)


def test_only_the_chosen_property_is_changed():
    after = pinned(in_test("fc.assert(p); fc.assert(q)"), index=1)
    assert after == in_test("fc.assert(p); fc.assert(q, { examples: [[1]] })")


def test_the_files_quotes_line_ends_and_bom_are_kept():
    text = "\ufeffit('😀', () => fc.assert(p));\r\nit('b', () => fc.assert(\r\n\tp\r\n));\r\n"
    example = r"""["a\"b", "it's", "\\"]"""
    written = r"""{ examples: [['a"b', "it's", '\\']] }"""
    assert pinned(text, example) == text.replace("(p)", f"(p, {written})")
    assert pinned(text, example, index=1) == text.replace("\tp", f"\tp,\r\n\t{written}")


@pytest.mark.parametrize(
    ("body", "example", "reason"),
    [
        ("fc.assert(p, { examples: [[ 'a' ]] })", '["a"]', "already has this example"),
        ("fc.assert(...given)", "[1]", "does not show where"),
        ("fc.assert(p, { examples: [], ...more })", "[1]", "does not show which"),
        ('fc.assert(p, { path: "3:1" })', "[1]", "fixed `path`"),
        ("const holds = (p) => fc.assert(p); holds(a); holds(b)", "[1]", "helper"),
        ("fc.assert(p)", "[1]); evil(", "not an expression"),
    ],
)
def test_a_refusal_says_why(body, example, reason):
    with pytest.raises(UserError, match=reason):
        pinned(in_test(body), example)


SHAPES = """
    import { test } from "@fast-check/vitest";
    import fc from "fast-check";
    import { it } from "vitest";
    import { typed, untyped } from "./options.js";

    let sawOld = false;
    const holds = (n: number) => n !== 7654321;
    const property = fc.property(fc.nat(), holds);
    const afterOld = fc.property(fc.nat(), (n) => {
      sawOld = n === 1234567 || (sawOld && n === 7654321);
      return holds(n) || !sawOld;
    });
    const examples: [number][] = [[1234567]];
    const local: fc.Parameters<[number]> = { examples: [[1234567]] };

    it("bare", () => fc.assert(property));
    it("list", () => fc.assert(afterOld, { examples: [[1234567]] }));
    it("variable list", () => fc.assert(afterOld, { examples }));
    it("variable", () => fc.assert(afterOld, local));
    it("spread", () => fc.assert(afterOld, { ...local, seed: 1 }));
    it("imported", () => fc.assert(afterOld, typed));
    it("imported without examples", () => fc.assert(property, untyped));
    test.prop([fc.nat()])("prop", holds);
    test.prop({ n: fc.nat() }, { seed: 1 })("record", ({ n }) => holds(n));
"""
OPTIONS = """
    export const typed: { examples?: [number][] } = JSON.parse('{"examples": [[1234567]]}');
    export const untyped = Object.freeze({ numRuns: 5 });
"""


def test_a_pinned_file_type_checks_and_fails_under_the_plain_runner(tmp_path):
    files = {"it.test.ts": SHAPES, "options.ts": OPTIONS}
    project = write_node_project(tmp_path, files, "vitest", packages=["typescript@5.9.3"])
    path = tmp_path / "it.test.ts"

    def tool(*words):
        command = [project.executable, f"node_modules/{words[0]}", *words[1:]]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    def statuses():
        report = json.loads(
            tool("vitest/vitest.mjs", "run", "--no-cache", "--reporter=json").stdout
        )
        return [each["status"] for each in report["testResults"][0]["assertionResults"]]

    assert statuses() == ["passed"] * 9
    for index in range(9):
        example = "[{ n: 7654321 }]" if index == 8 else "[7654321]"
        path.write_text(pinned(path.read_text(), example, path, index))
    assert statuses() == ["failed"] * 9
    flags = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext"]
    checked = tool("typescript/bin/tsc", *flags, "it.test.ts")
    assert (checked.returncode, checked.stdout) == (0, "")
