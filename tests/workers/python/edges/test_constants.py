from support.probed import Probed


def test_literals_are_folded_and_prose_and_types_are_left_out():
    program = Probed('''
        "Module."
        LIMIT = 2**31 - 1
        def f(x: "Type", scale=0.5) -> "Result":
            """Function."""
            return x in (-1, 1.0, 1, "DE", b"\\0", True, None, 1 << 8)
    ''')
    [own] = program.tables["constants"].values()
    assert sorted(map(repr, own)) == sorted(map(repr, [0.5, -1, 1.0, 1, "DE", b"\0", 256]))
    assert set(program.tables["module_constants"]) == {2**31 - 1, *own}


def test_huge_and_undefined_results_are_not_computed():
    [own] = Probed("def f(): return 9**9**9**9, 1 // 0, 'a' * 10**12").tables["constants"].values()
    assert set(own) == {9, 9**9, 1, 0, "a", 10**12}


def test_a_table_does_not_crowd_out_a_named_constant():
    rows = "".join(f"({n}, 'row {n}'),\n" for n in range(3000))
    found = Probed(f"TABLE = [{rows}]\nLIMIT = 123456").tables["module_constants"]
    assert 123456 in found
    assert len(found) == 1000
