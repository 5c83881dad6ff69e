"""JUnit XML: a suite for each file and a case for each property."""

from collections import defaultdict
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from edgewise.cli.formats.finished import FinishedRun
from edgewise.cli.terminal import plain_text
from edgewise.cli.view import shown_path
from edgewise.phrases import printable
from edgewise.suite.outcome import Outcome, headline, is_alarm


def junit_xml(run: FinishedRun) -> str:
    cases: dict[str, list[Element]] = defaultdict(list)
    for outcome in run.outcomes:
        file, _, name = outcome.report.property.partition("::")
        path = printable(shown_path(outcome.root / file))
        cases[path].append(_case(run, outcome, path, printable(name) or path))
    for number, problem in enumerate(map(printable, run.problems()), 1):
        case = Element("testcase", classname="edgewise", name=f"error {number}", time="0")
        SubElement(case, "error", message=problem.partition("\n")[0], type="error").text = problem
        cases["edgewise"].append(case)
    every_case = [case for own in cases.values() for case in own]
    root = Element("testsuites", _totals(every_case), name="edgewise", time=f"{run.seconds:.3f}")
    for path, own in cases.items():
        seconds = sum(float(case.attrib["time"]) for case in own)
        skipped = str(_count(own, "skipped"))
        suite = SubElement(
            root, "testsuite", _totals(own), name=path, skipped=skipped, time=f"{seconds:.3f}"
        )
        suite.extend(own)
    indent(root)
    # Character references keep it ASCII, and so right in any locale.
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root).decode()}\n'


def _case(run: FinishedRun, outcome: Outcome, path: str, name: str) -> Element:
    report = outcome.report
    case = Element("testcase", classname=path, name=name, time=f"{report.seconds:.3f}")
    text, message = plain_text(run.lines_of(outcome)), printable(headline(report))
    if report.verdict == "skipped":
        SubElement(case, "skipped", message=message)
    elif is_alarm(report):
        kind = "failure" if report.verdict == "counterexample" else "error"
        cause = "incident" if report.verdict == "no-counterexample" else report.verdict
        SubElement(case, kind, message=message, type=cause).text = text
    else:
        SubElement(case, "system-out").text = text
    return case


def _totals(cases: list[Element]) -> dict[str, str]:
    failures, errors = _count(cases, "failure"), _count(cases, "error")
    return {"tests": str(len(cases)), "failures": str(failures), "errors": str(errors)}


def _count(cases: list[Element], ending: str) -> int:
    return sum(case.find(ending) is not None for case in cases)
