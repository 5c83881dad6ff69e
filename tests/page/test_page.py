import re
from html.parser import HTMLParser

from edgewise.campaign.report import Edge, Report
from edgewise.page.document import render_page
from edgewise.suite.outcome import Outcome
from support.command import HEADER, QUICK, edgewise
from support.projects import campaign_on, write_project

MARKUP = "</pre></title><script>alert(1)</script><a href='command:x'>`"
FILES = {
    "sizes.py": f"""
        def size(n):
            if n > 10:
                if 7 * n + 3 == 864_197_526:
                    return "exact"
            elif str(n) == {MARKUP!r}:
                if n:
                    return "never"
            return "other"
    """,
    "test_it.py": HEADER
    + "from sizes import size\n"
    + "@given(st.integers())\n"
    + "def test_size(n):\n"
    + f"    note({MARKUP!r})\n"
    + f"    assert size(n) != 'exact', {MARKUP!r} + '\\x1b\\ud800é'\n",
}


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.elements, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, name, attributes):
        self.elements.append((name, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def with_class(self, kind):
        return [own for _, own in self.elements if own.get("class") == kind]


def edge(number, decision, parents, status="covered"):
    return Edge(
        **dict.fromkeys(("line", "column", "end_line", "end_column"), decision),
        path="a.py",
        id=number,
        decision=decision,
        parents=parents,
        function="f",
        text=f"condition_{decision}",
        outcome="true",
        status=status,
        count=1,
        frontier=status == "uncovered",
        never="It never happened",
    )


def page_of(tmp_path, *edge_lists):
    reports = [
        Report(property=f"t.py::test_{n}_", verdict="no-counterexample", edges=edges)
        for n, edges in enumerate(edge_lists)
    ]
    return render_page([Outcome(tmp_path, report) for report in reports])


def test_the_command_writes_one_page_in_which_users_text_stays_text(tmp_path):
    write_project(tmp_path, FILES)
    outcome = edgewise(tmp_path, "run", *QUICK, "--max-executions", 5000, "--format", "html")
    page = Page(outcome.out)
    assert outcome.status == 1
    assert outcome.out.isascii()
    assert not {name for name, _ in page.elements} & {"script", "a", "link", "img", "iframe"}
    assert not any(key.startswith("on") or "href" in key for _, own in page.elements for key in own)
    assert all(target.startswith("#") for target in re.findall(r"url\((.*?)\)", outcome.out))
    assert f"Note: {MARKUP}" in page.text
    assert "n=123456789" in page.text
    assert "\\x1b\\ud800é" in page.text
    assert (len(page.with_class("outcome covered")), len(page.with_class("condition"))) == (5, 4)
    assert len(page.with_class("outcome frontier")) == 1
    assert len(page.with_class("outcome uncovered")) == 2
    assert "solver: 1" in page.text
    assert "breaking the check" in page.text


def test_source_is_quoted_only_while_it_is_what_ran(tmp_path):
    project = write_project(tmp_path, FILES)
    with campaign_on(project, "test_it.py", max_executions=100) as campaign:
        outcomes = [Outcome(tmp_path, campaign.run(120), campaign.decisions())]
    source = tmp_path / "sizes.py"
    ran = source.read_text()
    assert "elif <mark>" in render_page(outcomes)
    source.write_text("\n" + ran)
    assert "<mark>" not in render_page(outcomes)
    assert "elif <mark>" in render_page(outcomes, buffers={str(source): ran})


def test_every_decision_is_drawn_once_through_cycles_joins_and_long_chains(tmp_path):
    cycle = [edge(1, 1, [2]), edge(2, 2, [1]), edge(3, 3, [1, 2])]
    chain = [edge(n, n, [n - 1]) for n in range(4, 1500)]
    page = Page(page_of(tmp_path, [*cycle, *chain]))
    assert len(page.with_class("condition")) == len(page.with_class("outcome covered")) == 1499
    assert "also after true at line" in page.text


def test_a_large_suite_lists_every_property_and_says_what_it_leaves_out(tmp_path):
    edges = [
        edge(n, n, [], "uncovered").model_copy(update={"function": f"f{n // 10}"})
        for n in range(1, 300)
    ]
    html = page_of(tmp_path, *[edges] * 400)
    assert all(f"test_{n}_" in html for n in range(400))
    assert html.count("more functions not drawn") == 400
    assert len(html) < 20_000_000
