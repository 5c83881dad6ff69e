import pytest

from support.probed import Probed


def spanned(program, site):
    lines = program.text.split("\n")[site["line"] - 1 : site["end_line"]]
    lines[-1] = lines[-1][: site["end_column"] - 1]
    return "\n".join(lines)[site["column"] - 1 :]


def test_columns_count_code_points_and_only_newlines_end_lines():
    program = Probed("# \u2028\x1c\n\f\ndef größe(é):\n\treturn '😀\x85' if é == '😀' else 0")
    edge = next(iter(program.edges.values()))
    assert (edge["line"], edge["column"], edge["end_column"]) == (4, 17, 25)
    assert spanned(program, edge) == edge["text"] == "é == '😀'"


@pytest.mark.parametrize("header", ["def {}", "async  def  {} ", "@id\ndef \\\n  {}"])
@pytest.mark.parametrize("name", ["d", "define", "größe"])
def test_the_span_of_a_function_is_its_name(header, name):
    program = Probed(header.format(name) + "():\n pass\n pass\n")
    site = program.functions[name]
    assert spanned(program, site) == name
    assert site["last_line"] == program.text.count("\n")


def test_the_text_of_a_condition_is_one_line_without_comments():
    program = Probed("def f(a):\n if max(a,  # why\n   1) > 2: pass")
    edge = next(iter(program.edges.values()))
    assert edge["text"] == "max(a, 1) > 2"
    assert (edge["line"], edge["end_line"]) == (2, 3)


def test_a_condition_in_an_f_string_lies_within_its_span():
    program = Probed('def f(a):\n return ("x"\n  f"""\n é {1 if a > 0 else 2}\n{a < 5 or 3}""")')
    assert {edge["text"] for edge in program.edges.values()} == {"a > 0", "a < 5"}
    assert all(edge["text"] in spanned(program, edge) for edge in program.edges.values())
