"""Each model against the real interpreter."""

import pytest

from edgewise.solver.graph import Graph
from edgewise.solver.points import Budget, Point
from support.modelled_expressions import COLLECTIONS, EXPRESSIONS, PACKED, TEXTS
from support.shadowed import Shadowed

SAMPLES = 25


def as_term_value(value):
    return value.decode("latin-1") if isinstance(value, bytes) else value


def moved_to(graph, choices):
    """The trace's variables with the values of another input of the same layout."""
    changes = {
        index: as_term_value(choices[domain.variable.position])
        for index, domain in enumerate(graph.domains)
    }
    return Point(graph, Budget(60), changes)


PROGRAMS = [
    """
    def check(s, b):
        source, sink = io.BytesIO(s), io.BytesIO()
        head = source.read(b % 3)
        sink.write(source.read(1))
        sink.write(b'-')
        sink.write(head)
        return sink.getvalue() + source.read()
    """,
    """
    class Account: total = 0.5
    def check(s, b):
        account, row = Account(), [0.25]
        account.total += b
        row[0] *= b
        return account.total - row[0]
    """,
    """
    def check(s, b):
        array = bytearray()
        array.append(b % 256)
        array += s[:2]
        array.extend(code ^ 9 for code in s[:3])
        array[1] ^= 0x5A
        array[2:3] = b'xy'
        del array[-1:]
        return int.from_bytes(array, 'big') + sum(code for code in array)
    """,
    """
    class Cents(int):
        def taxed(self): return Cents(self * 107 // 100)
    def check(s, b): return Cents(b).taxed() + 3
    """,
    """
    class Source(str):
        def __init__(self, _): self.first = self[:1]
    class Tag(str):
        def __new__(cls, text): return super().__new__(cls, text + '>')
    def check(s, b): return Source(str(b)).first + Tag(str(b))
    """,
]
CASES = [*EXPRESSIONS, *((program, PACKED) for program in PROGRAMS)]


@pytest.mark.parametrize(("expression", "given"), CASES, ids=[e.strip()[:80] for e, _ in CASES])
def test_a_term_predicts_the_real_value_wherever_the_path_is_the_same(expression, given):
    program = Shadowed(expression, **given)
    inputs = [program.sample() for _ in range(SAMPLES)]
    results = [program.real(choices) for choices in inputs]
    modelled = 0
    for choices, real in zip(inputs, results, strict=True):
        trace = program.trace(choices)
        assert repr(program.result) == repr(real)
        if "unsupported" in {m.fit for m in trace.models}:
            continue
        assert trace.losses == []
        graph = Graph(trace)
        path = [(decision.term, decision.taken) for decision in trace.decisions]
        assert [(term, graph.values[term]) for term, _ in path] == path
        assert all(graph.values[term] for term in trace.domain)
        if program.term is None and not path:
            continue
        modelled += 1
        comparable = (
            [(choices, real)] if given is COLLECTIONS else zip(inputs, results, strict=True)
        )
        for other, expected in comparable:
            if list(map(type, other)) != list(map(type, choices)):
                continue
            point = Point(graph, Budget(60)) if other is choices else moved_to(graph, other)
            if point.meets(path):
                predicted = real if program.term is None else point.value(program.term)
                assert repr(as_term_value(predicted)) == repr(as_term_value(expected)), other
    assert modelled


@pytest.mark.parametrize(
    "expression",
    [
        "s.split()[-1]",
        "s.splitlines()[0]",
        "s[::2]",
        "''.join(reversed(s))",
        "''.join(char.upper() for char in s)",
        r"re.sub(r'(a)', r'<\1>', s)",
    ],
)
def test_a_cut_at_fixed_places_is_right_for_the_traced_input(expression):
    program = Shadowed(expression, **TEXTS)
    modelled = 0
    for _ in range(SAMPLES):
        choices = program.sample()
        trace = program.trace(choices)
        assert program.result == program.real(choices)
        assert trace.losses == []
        if program.term is not None:
            modelled += 1
            assert Graph(trace).values[program.term] == program.result
    assert modelled


@pytest.mark.parametrize(
    ("expression", "checks"),
    [
        ("s[1]", 1),
        ("s and s[0]", 0),
        ("s and s[1]", 1),
        ("len(s) > 1 and s[1]", 0),
        ("len(s) >= 1 and s[1]", 1),
        ("len(s) < 2 or s[-2]", 0),
        ("len(s) <= 1 or s[2]", 1),
        ("len(s) < 9 and s[0]", 1),
        ("s[2] + s[0]", 1),
        (r"int(re.search(r'(0|[1-9]\d*)', s)[1])", 0),
        (r"int(re.search(r'z(\d*)', s)[1])", 1),
        (r"int(re.search(r'z([^a]+)', s)[1])", 1),
        ("f'id={s}'.replace('\\t', ' ')[1:][1]", 0),
        ("f'id={s}'.replace('=a', '')[2]", 1),
    ],
)
def test_an_operation_is_checked_only_if_it_can_fail(expression, checks):
    trace = Shadowed(expression, s="st.text()").trace(["xz1"])
    assert sum(decision.kind == "implicit" for decision in trace.decisions) == checks


def test_a_delay_that_could_reorder_tasks_is_a_loss():
    source = """
    import asyncio
    async def wait(n): await asyncio.sleep(n / 1e9)
    def check(n): asyncio.run(wait(n))
    """
    trace = Shadowed(source, n="st.integers(0, 9)").trace([3])
    assert [loss.name for loss in trace.losses] == ["asyncio.tasks.sleep"]
