import pytest

from edgewise.choices import encode_choices
from edgewise.runtimes.launch import launch
from edgewise.runtimes.protocol import Input, Narrate, Narration, Open
from support.projects import write_project

SOURCE = """
import collections, dataclasses, datetime, enum

LIMIT = 3
Point = collections.namedtuple("Point", "x y")
Colour = enum.Enum("Colour", "RED")
calls = []


@dataclasses.dataclass(slots=True)
class Box:
    size: int


class Watchful(list):
    def __init__(self):
        self.inner = 1

    def __getattribute__(self, name):
        calls.append(name)
        return object.__getattribute__(self, name)

    def __repr__(self):
        calls.append("repr")

    def __iter__(self):
        calls.append("iter")

    def __len__(self):
        calls.append("len")
        return 1

    @property
    def total(self):
        calls.append("total")
        return 2


def forms(n):
    items, table, box, point = [n, 7], {"k": n}, Box(n), Point(n, 1)
    if n > LIMIT and len(items) == 2:
        pass
    for i in range(2):
        n = items[i] or n
    if box.size + point.x > table["k"]:
        pass
    match box:
        case Box(0):
            pass
    try:
        raise KeyError(n)
    except KeyError as error:
        pass
    others = (Colour.RED, datetime.date(2020, 1, 2), 2**500)
    return 1 if others else 0


def unwatched(n):
    value = Watchful()
    if value.total + len(value) > n:
        pass
    if calls:
        pass


def long(n):
    i = 0
    while i < n:
        i += 1
    if i == n:
        pass


def generated(n):
    return n if n > 1 else 0
"""
TEST = """
from hypothesis import assume, given, strategies as st
import subject


@given(st.integers(0, 2), st.integers().map(subject.generated))
def test_it(which, n):
    assume(subject.generated(n))
    [subject.forms, subject.unwatched, subject.long][which](n)
"""


@pytest.fixture
def narrate(tmp_path):
    project = write_project(tmp_path, {"subject.py": SOURCE, "test_it.py": TEST})
    with launch(project) as runtime:
        worker = runtime.start("narrated", "test_it.py::test_it")
        opened = worker.open(Open(property="test_it.py::test_it", seed=0, patience=60), 120)
        assert opened.status == "ready", opened.message

        def ask(*choices, most_steps=100):
            request = Narrate(input=Input(choices=encode_choices(choices)), most_steps=most_steps)
            return worker.ask(request, Narration, 120)

        yield ask


def told(narration):
    return [(step.text, step.outcome, step.values) for step in narration.steps]


def test_each_decision_of_the_check_is_told_in_order_with_its_values(narrate):
    narration = narrate(0, 5)
    assert told(narration) == [
        ("n > LIMIT", "true", {"n": "5", "LIMIT": "3"}),
        ("len(items) == 2", "true", {"len(items)": "2"}),
        ("range(2)", "entered", {"i": "0"}),
        ("items[i]", "true", {"items[i]": "5", "i": "0"}),
        ("range(2)", "entered", {"i": "1"}),
        ("items[i]", "true", {"items[i]": "7", "i": "1"}),
        ("range(2)", "left", {}),
        (
            'box.size + point.x > table["k"]',
            "true",
            {"box.size": "5", "point.x": "5", "table['k']": "5"},
        ),
        ("box", "no match", {"box": "Box(size=5)"}),
        ("KeyError", "caught", {"error": "KeyError(7)"}),
        ("others", "true", {"others": "(Colour.RED, 2020-01-02, <501-bit int>)"}),
    ]
    assert {step.function for step in narration.steps} == {"forms"}
    assert set(narration.sources) == {"subject.py", "test_it.py"}


def test_reading_values_runs_none_of_the_users_code(narrate):
    assert told(narrate(1, 2)) == [
        ("value.total + len(value) > n", "true", {"value": "[]", "n": "2"}),
        ("calls", "true", {"calls": "['total', 'total', 'len']"}),
    ]


def test_a_long_path_is_cut_in_the_middle(narrate):
    narration = narrate(2, 120_000, most_steps=4)
    assert told(narration) == [
        ("i < n", "true", {"i": "0", "n": "120000"}),
        ("i < n", "true", {"i": "1", "n": "120000"}),
        ("i < n", "false", {"i": "120000", "n": "120000"}),
        ("i == n", "true", {"i": "120000", "n": "120000"}),
    ]
    assert narration.left_out == 120_002 - 4
