"""Each format's document by name. A format's code is loaded only when it is asked for."""

from edgewise.cli.formats.finished import FinishedRun
from edgewise.cli.formats.json_report import campaign_json
from edgewise.cli.terminal import Line, json_text, plain_text


def document(name: str, run: FinishedRun) -> str:
    match name:
        case "text":
            reports = (line for each in run.outcomes for line in (*run.lines_of(each), Line()))
            return plain_text([*reports, *map(Line, run.errors), *run.summary()])
        case "json":
            campaigns = [campaign_json(outcome.root, outcome.report) for outcome in run.outcomes]
            return json_text(
                {"campaigns": campaigns, "errors": run.errors, "interrupted": run.interrupted}
            )
        case "html":
            from edgewise.page.document import render_page

            return render_page(run.outcomes, run.problems())
        case "sarif":
            from edgewise.cli.formats.sarif import sarif_log

            return json_text(sarif_log(run))
        case "junit":
            from edgewise.cli.formats.junit import junit_xml

            return junit_xml(run)
        case _:
            from edgewise.cli.formats.lcov import tracefile

            return tracefile(run)
