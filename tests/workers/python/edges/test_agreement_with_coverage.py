"""Compare edges with coverage.py's branches, on real libraries, wherever both define them.

Both do for an `if`, `while` or `for` whose header is one decision on a line of its own.
"""

import ast
import importlib
from pathlib import Path

import coverage
import pytest

from edgewise.workers.python import probes
from edgewise.workers.python.edges import nodes
from support.probed import Probed

WORKLOADS = {
    "difflib": """[
        list(ndiff(["one\\n", "two\\n", "three\\n"], ["ore\\n", "tree\\n", "emu\\n"])),
        list(unified_diff(list("abcdefghijkl"), list("abXdefghijk"))),
        list(context_diff(list("abc"), list("abd"))),
        get_close_matches("appel", ["ape", "apple", "peach"]),
    ]""",
    "textwrap": """[
        wrap("A well-known\\tsupercalifragilistic text.  More.", 9, max_lines=4),
        shorten("Hello  world! And more", 12), dedent("  a\\n   b\\n \\n"), indent("a\\n\\nb", ">"),
    ]""",
    "_pydecimal": """[
        str(operation(Decimal(a), Decimal(b)))
        for a in ("0", "-1.50", "7e3", "NaN")
        for b in ("3", "-0.25", "1e-9")
        for operation in (Decimal.__add__, Decimal.__mul__, Decimal.__truediv__, Decimal.max)
    ]""",
}


def branches_taken(text, workload, file):
    """The workload's result, and the pairs of lines that coverage.py saw it move between."""
    file.write_text(text)
    namespace = {"__name__": "program"}
    exec(compile(text, str(file), "exec"), namespace)
    measurement = coverage.Coverage(
        data_file=None, branch=True, config_file=False, include=[str(file)]
    )
    with measurement.collect():
        result = eval(workload, namespace)
    return result, set(measurement.get_data().arcs(str(file)))


def shared_decisions(text):
    """For each header's line, the lines of its body."""
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.If | ast.While | ast.For):
            header = node.iter if isinstance(node, ast.For) else node.test
            alone = node.lineno == header.end_lineno < node.body[0].lineno
            inner = (ast.GeneratorExp, ast.ListComp, ast.Lambda, ast.BoolOp, ast.IfExp)
            simple = not any(isinstance(part, inner) for part in ast.walk(header))
            if alone and simple and nodes.constant_truth(header) is None:
                yield node.lineno, range(node.body[0].lineno, node.body[-1].end_lineno + 1)


@pytest.mark.parametrize("library", WORKLOADS)
def test_edges_agree_with_branches(library, tmp_path):
    text = Path(importlib.import_module(library).__file__).read_text()
    result, arcs = branches_taken(text, WORKLOADS[library], tmp_path / "library.py")
    program = Probed(text)
    program.run(WORKLOADS[library])
    assert program.result == result

    edges = [program.edges[probe] for probe in set(probes.hits) if probe in program.edges]
    headers = dict(shared_decisions(text))
    ours = {
        (edge["line"], edge["outcome"] in ("true", "entered"))
        for edge in edges
        if edge["line"] in headers
    }
    theirs = {(start, end in headers[start]) for start, end in arcs if start in headers}
    assert ours == theirs
    assert 20 < len(ours) < 2 * len(headers)
