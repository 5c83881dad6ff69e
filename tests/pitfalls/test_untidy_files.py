"""Files as people and their editors save them give the clean file's result."""

import json

import pytest

from support.command import counterexamples, run_json
from support.node import write_node_project

PYTHON = {
    "pyproject.toml": '# é\n[tool.edgewise]\nenv = { LIMIT = "40" }\n',
    "{code}.py": """# a line for the coding
def fee(n):
    if n == 1234:
        return len("é")
    return 0 if "é" and n < 0 else n
""",
    "test_{code}.py": """# a line for the coding
import os
from hypothesis import given, strategies as st
from {code} import fee

@given(st.integers(0, 99))
def test_fee(n):
    assert fee(n) < int(os.environ["LIMIT"]), "é"
""",
}
NODE = {
    "package.json": json.dumps(
        {
            "description": "é",
            "type": "module",
            "scripts": {"test": "node --import tsx --test"},
            "edgewise": {"env": {"LIMIT": "40"}},
        },
        indent=4,
        ensure_ascii=False,
    ),
    "{code}.ts": """export function fee(n: number): number {
    if (n === 1234) {
        return "é".length;
    }
    return "é".length > n + 1 ? 0 : n;
}
""",
    "{code}.test.ts": """import { test } from "node:test";
import fc from "fast-check";
import { fee } from "./{code}";

test("fee", () => {
    fc.assert(fc.property(fc.nat(99), (n) => {
        if (fee(n) >= Number(process.env.LIMIT)) throw new Error("é");
    }));
});
""",
}


def clean(name, text):
    return text.encode()


def windows(name, text):
    mark = "" if name == "package.json" else "\ufeff"  # The runner itself refuses one there.
    return (mark + text.replace("\n", "\r\n").replace("    ", "\t")).encode()


def latin(name, text):
    coded = text.replace("a line for the coding", "-*- coding: latin-1 -*-")
    return coded.encode("latin-1" if name.endswith(".py") else "utf-8")


def result(folder, files, save, code):
    if files is NODE:
        write_node_project(folder, {})
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name.replace("{code}", code)).write_bytes(
            save(name, text.replace("{code}", code))
        )
    link = folder.with_name(f"{folder.name} link")
    link.symlink_to(folder)
    done = run_json(folder.parent, folder if save is clean else link)
    assert done.status == 1, done.err + done.out[:600]
    [campaign] = done.json["campaigns"]
    [witness] = counterexamples(campaign)
    failure, indent = witness["failure"], 1 if save is windows else 4
    lines = {name: text.split("\n") for name, text in files.items()}

    def place(edge):
        path = edge["path"].replace(code, "{code}")
        line = lines[path][edge["line"] - 1]
        depth = (len(line) - len(line.lstrip())) // 4
        return path, edge["line"], edge["column"] - depth * indent

    return {
        "property": campaign["property"].replace(code, "{code}"),
        "witness": (witness["arguments"], failure["message"][:1], failure["frames"][-1]["line"]),
        "edges": [(place(e), e["text"], e["outcome"], e["status"]) for e in campaign["edges"]],
    }


@pytest.mark.parametrize(
    ("files", "savers"), [(PYTHON, [windows, latin]), (NODE, [windows])], ids=["python", "node"]
)
def test_line_ends_marks_codings_names_and_links_change_nothing(tmp_path, files, savers):
    expected = result(tmp_path / "clean", files, clean, "fees")
    assert "40" in expected["witness"][0] and expected["witness"][1] == "é"
    assert len(expected["edges"]) >= 4
    for save in savers:
        assert result(tmp_path / f"mön {save.__name__} 日", files, save, "gebühren") == expected
