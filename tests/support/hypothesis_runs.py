"""Campaigns on one small module, and the hypotheses that they show."""

import textwrap

from support.projects import explore, write_project

HEADER = "from hypothesis import assume, given, strategies as st\nfrom tested import *\n"
EXECUTIONS = 24_000


def project_for(root, code, check, **strategies):
    """`check` is the test's body; the keywords are those of its `given`."""
    body = textwrap.indent(textwrap.dedent(check).strip(), "    ")
    given = ", ".join(f"{name}={strategy}" for name, strategy in strategies.items())
    test = f"{HEADER}@given({given})\ndef test_it({', '.join(strategies)}):\n{body}\n"
    return write_project(root, {"tested.py": code, "test_it.py": test})


def run(project, **options):
    report = explore(project, "test_it.py", 120, **{"max_executions": EXECUTIONS, **options})
    assert report.verdict == "no-counterexample", report.message
    return report


def claim(hypothesis):
    guard = f" when {hypothesis.guard}" if hypothesis.guard else ""
    return hypothesis.formula + guard


def claims(report, function=None, status="supported"):
    return {
        claim(each)
        for each in report.hypotheses
        if each.status == status and function in (None, each.function)
    }


def outcomes(campaign):
    """What became of each formula considered, over all points."""
    found = {}
    for candidates in campaign.decisions().candidates.values():
        for each in candidates:
            guard = f" when {each['guard']}" if each["guard"] else ""
            found.setdefault(each["formula"] + guard, set()).add(each["outcome"])
    return found
