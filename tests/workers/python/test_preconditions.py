import ast

import pytest

from edgewise.workers.python.preconditions import assume_calls


@pytest.mark.parametrize(
    ("binding", "name"),
    [
        ("from hypothesis import assume", "assume"),
        ("from hypothesis import assume as need", "need"),
        ("from hypothesis import *", "assume"),
        ("from hypothesis.control import assume", "assume"),
        ("from hypothesis import control as c", "c.assume"),
        ("import hypothesis", "hypothesis.assume"),
        ("import hypothesis as h", "h.assume"),
        ("import hypothesis.strategies", "hypothesis.assume"),
        ("import hypothesis as h\nneed = h.assume", "need"),
        ("h = pytest.importorskip('hypothesis', reason='')", "h.assume"),
        ("from .compat import assume, given\n@given(s)\ndef test(x): pass", "assume"),
        ("from compat import *\n@given(s)\ndef test(x): pass", "assume"),
        ("try:\n from hypothesis import assume\nexcept ImportError: pass", "assume"),
    ],
)
def test_assume_is_found_under_any_name(binding, name):
    calls = assume_calls(ast.parse(f"{binding}\ndef f():\n if x: {name}(1)\n other(2)\n {name}(3)"))
    assert [ast.unparse(call.args[0]) for call in calls] == ["1", "3"]


@pytest.mark.parametrize(
    "source",
    [
        "assume(1)",
        "from logic import assume\nassume(1)",
        "from logic import *\nassume(1)",
        "from compat import given\nfrom logic import assume\n@given(s)\ndef test(x): assume(1)",
        "from .hypothesis import assume\nassume(1)",
        "import hypothesis.strategies as st\nst.assume(1)",
        "from hypothesis import assume\nsolver.assume(1)",
    ],
)
def test_another_function_of_that_name_is_not(source):
    assert assume_calls(ast.parse(source)) == []
