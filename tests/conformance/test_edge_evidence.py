"""What counts as covered, and what is said of an edge that is not."""

from support.languages import INTEGER, Pair, integers

RARE = Pair("if n * 3 == 370_370_367:\n    pass", "if (n * 3 === 370_370_367) {}")


class Edges:
    """A campaign's edges, by Python's spelling of the condition and by outcome."""

    def __init__(self, language, project, executions=None):
        self.executions = executions or 3000 * language.pace
        self._language = language
        self._edges = language.explore(project, max_executions=self.executions).edges

    def __getitem__(self, key):
        wanted = self._language.expression(key[0]), key[1]
        [edge] = [each for each in self._edges if (each.text, each.outcome) == wanted]
        return edge


def test_preconditions_generators_fixtures_and_imports_cover_nothing(language, tmp_path):
    code = Pair(
        """
        import pytest

        def sign(n):
            return "minus" if n < 0 else "plus"

        sign(-1)

        @pytest.fixture(scope="module", autouse=True)
        def prepared():
            return sign(-1)

        @st.composite
        def signs(draw):
            return sign(-draw(st.integers(1, 9)))
        """,
        """
        const sign = (n) => (n < 0 ? "minus" : "plus");
        sign(-1);
        test.beforeEach(() => sign(-1));
        const signs = () => fc.integer({ min: 1, max: 9 }).map((n) => sign(-n));
        """,
    )
    check = Pair(
        "assume(sign(-1))\ndata.draw(signs())\nsign(1)",
        "fc.pre(Boolean(sign(-1)));\ndata(signs);\nsign(1);",
    )
    data = Pair("st.data()", "fc.gen()")
    found = Edges(language, language.one_file(tmp_path, code, check, drawn="signs()", data=data))
    assert found["n < 0", "false"].count == found.executions
    assert found["n < 0", "true"].status == "uncovered"
    assert "generator, fixture or import took it" in found["n < 0", "true"].why


def test_each_uncovered_edge_says_what_never_happened_and_why(language, tmp_path):
    check = Pair(
        """
        if n > 900:
            assume(False)
        if DEBUG:
            if n == 5:
                pass
        if n * 2 == 7:
            pass
        """,
        """
        if (n > 900) fc.pre(false);
        if (DEBUG) {
          if (n === 5) {}
        }
        if (n * 2 === 7) {}
        """,
    )
    code = Pair("DEBUG = False\n", "const DEBUG = false;\n")
    found = Edges(language, language.one_file(tmp_path, code, check, n=integers(0, 1000)))
    assert found["n > 900", "true"].reason == "discarded"
    assert found["DEBUG", "true"].reason == "constant"
    assert found["n * 2 == 7", "true"].reason == "infeasible"
    never = language.expression(f"`n * 2 == 7` was never true in {found.executions:,} runs")
    assert found["n * 2 == 7", "true"].never == never
    assert (found["n == 5", "true"].reason, found["n == 5", "true"].frontier) == ("behind", False)


def test_an_edge_that_was_not_tried_says_so(language, tmp_path):
    found = Edges(language, language.one_file(tmp_path, "", RARE, n=INTEGER), executions=1)
    assert found["n * 3 == 370_370_367", "true"].reason == "untried"


def test_evidence_lost_in_a_crash_is_unknown_rather_than_uncovered(language, tmp_path):
    check = Pair("if n == 77:\n    os._exit(3)", "if (n === 77) process.reallyExit(3);")
    project = language.one_file(tmp_path, "", check, n=integers(0, 400))
    found = Edges(language, project, executions=300)
    lost = found["n == 77", "true"]
    assert (lost.status, lost.frontier) == ("unknown", False)
    assert found["n == 77", "false"].status == "covered"


def test_an_edge_witness_is_shrunk_replayed_and_replayed_first_next_time(language, tmp_path):
    project = language.one_file(tmp_path, "", RARE, n=INTEGER, b=Pair("st.integers(0)", "fc.nat()"))
    report = language.explore(project, max_executions=3000 * language.pace)
    (witness,) = [each for each in report.witnesses if each.about.endswith("true")]
    arguments = language.arguments(n=123456789, b=0)
    assert (witness.origin, witness.arguments) == ("solver", arguments)

    with language.campaign(project) as later:
        replayed = later.replay(witness.id)
    assert replayed.reproduced
    assert replayed.witness.pin.arguments == arguments

    again = language.explore(project, max_executions=20)
    assert (again.evidence, {each.origin for each in again.witnesses}) == ("full", {"stored"})
    assert language.explore(project, max_executions=1, fresh=True).evidence == "partial"
