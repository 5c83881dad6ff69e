"""The codings against the standard library's, and their inverses against them."""

from random import Random
from urllib.parse import quote, unquote

import pytest

from edgewise.solver.codings import CODING_INVERSES, CODINGS
from edgewise.solver.operators import apply


def texts(alphabet='ab/% "\\\n\xe9\xff'):
    random = Random(1)
    return ["".join(random.choices(alphabet, k=random.randint(0, 7))) for _ in range(100)]


def test_percent_coding_is_that_of_urllib():
    for text in texts("ab/% \xe9\u20ac\U0001f600"):
        assert CODINGS["encode_percent"](text, "ab/") == quote(text)
        assert CODINGS["decode_percent"](quote(text) + "%") == unquote(quote(text) + "%")


@pytest.mark.parametrize(
    ("name", "rest"), [("encode_percent", ["ab"]), ("encode_base64", []), ("quote_json", [])]
)
def test_an_encoding_can_be_undone(name, rest):
    for text in texts():
        assert text in CODING_INVERSES[name][0](apply(name, [text, *rest]), "", *rest)


@pytest.mark.parametrize("name", ["decode_percent", "decode_base64"])
def test_every_spelling_decodes_to_the_wanted_text(name):
    for text in texts():
        assert {apply(name, [guess]) for guess in CODING_INVERSES[name][0](text, "a")} == {text}


def test_a_head_of_base64_can_be_had_at_any_length():
    for size in range(1, 9):
        head = "eyJhbGci"[:size]
        guesses = CODING_INVERSES["encode_base64"][0](head, "")
        assert any(apply("encode_base64", [guess]).startswith(head) for guess in guesses), head
