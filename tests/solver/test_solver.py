"""What the solver promises its callers."""

import math
import os
import subprocess
import sys

import pytest
from hypothesis import strategies as st

from edgewise.choices import decode_choices, encode_choices
from edgewise.solver.smt.process import Z3Process
from edgewise.solver.solver import Solver
from support.modelled_expressions import EXPRESSIONS
from support.shadowed import Shadowed

INT = "st.integers()"
ENDLESS = {
    "script": "(declare-const a Int)(declare-const b Int)(declare-const c Int)(assert (and (> a 0)"
    " (> b 0) (> c 0) (= (+ (* a a a) (* b b b)) (* c c c))))",
    "logic": "",
    "preferences": [],
    "limit": 0,
    "seed": 0,
}
TRIVIAL = {**ENDLESS, "script": "(declare-const v Int)(assert (= v 3))"}


@pytest.fixture(scope="module")
def solver():
    solver = Solver(seed=1)
    yield solver
    solver.close()


def flip_last(solver, program, choices, **options):
    trace = program.trace(choices)
    return solver.flip(trace, len(trace.decisions) - 1, seconds=60, **options)


def values(answer):
    return [decode_choices(candidate.choices) for candidate in answer.candidates]


def test_z3_is_not_killed_for_being_slow_to_start():
    z3 = Z3Process()
    assert z3.ask(TRIVIAL, 1e-6).status == "timeout"
    starting = z3.child
    assert (z3.ask(TRIVIAL, 60).status, z3.child) == ("sat", starting)
    z3.close()


def test_a_flip_keeps_the_related_path_and_leaves_other_choices_alone(solver):
    program = Shadowed("c != 5 and a > b > 100 and a + b == 1000", a=INT, b=INT, c=INT)
    answer = flip_last(solver, program, [5000, 4000, 77])
    assert (answer.status, program.results(answer)) == ("sat", [True])
    assert values(answer)[0][2] == 77


def test_an_impossible_path_is_unsat_but_still_offers_the_target_alone(solver):
    answer = flip_last(solver, Shadowed("n > 10 and n == 3", n=INT), [20])
    assert (answer.status, values(answer)) == ("unsat", [[3]])


def test_a_target_outside_the_domain_is_unsat(solver):
    answer = flip_last(solver, Shadowed("n * 2 > 100", n="st.integers(0, 50)"), [1])
    assert (answer.status, answer.candidates) == ("unsat", [])


def test_unsat_over_the_reals_is_unknown_until_floats_are_tried(solver):
    program = Shadowed("x < 1.0 and x > 2.0", x="st.floats()")
    assert flip_last(solver, program, [0.0]).status == "unknown"
    assert flip_last(solver, program, [0.0], effort=1).status == "unsat"


def test_unsat_at_one_length_of_text_is_unknown(solver):
    program = Shadowed("s.isdigit() and s.isalpha()", s="st.text()")
    assert flip_last(solver, program, ["1"]).status == "unknown"


def test_a_few_choices_are_all_tried(solver):
    program = Shadowed("len(word) > 2 and word == 'up'", word="st.sampled_from(['up', 'down'])")
    answer = flip_last(solver, program, [1])
    assert (answer.status, answer.tier) == ("unsat", "enumeration")


def test_z3_prefers_small_values(solver):
    program = Shadowed("a > 0 < b and 0 < a * 37 - b * 41 < 2", a=INT, b=INT)
    [found] = values(flip_last(solver, program, [10**30, 10**25]))
    assert program.real(found)
    assert max(found) <= 256


@pytest.mark.parametrize(
    ("expression", "given", "choices"),
    [
        ("a * 6007 + b * 7919 == 12345", {"a": INT, "b": INT}, [0, 0]),
        ("a + 2 * b + 2 * c == 2001", dict.fromkeys("abc", "st.integers(1, 600)"), [2, 2, 2]),
        ("int.from_bytes(s[-4:], 'big') == 0xCAFE1234", {"s": "st.binary()"}, [b"abcdef"]),
        ("s[:2] == 'ab' and s[2:].strip() == 'end'", {"s": "st.text()"}, ["ab c"]),
    ],
)
def test_a_glance_answers_a_direct_query_without_z3(solver, expression, given, choices):
    program = Shadowed(expression, **given)
    answer = flip_last(solver, program, choices, effort=-1)
    assert (answer.status, answer.tier, program.results(answer)) == ("sat", "glance", [True])


def test_a_glance_finds_a_day_that_a_pattern_allows_and_its_month_lacks(solver):
    source = r"date(2001, *map(int, re.fullmatch(r'(0[1-9])-([012]\d|3[01])', s).groups()))"
    program = Shadowed(source, s="st.text()")
    assert program.results(flip_last(solver, program, ["01-01"], effort=-1)) == [ValueError]


def test_a_glance_doubles_a_list_that_is_too_short_for_its_sum(solver):
    program = Shadowed("sum(xs) > 30", xs="st.lists(st.integers(0, 9))")
    [doubled] = values(flip_last(solver, program, [True, 1, True, 2, False], effort=-1))
    assert program.arguments(doubled) == {"xs": [1, 2, 1, 2]}


def test_each_word_of_a_set_is_a_boundary(solver):
    trace = Shadowed("s.lower() in ('get', 'put', 'head')", s="st.text()").trace(["a"])
    assert values(solver.boundaries(trace, 0, seconds=60)) == [["get"], ["put"], ["head"]]


def test_a_key_depends_on_the_query_and_not_on_the_input(solver):
    program = Shadowed("(c > 0, a > 0, a == 77)", a=INT, c=INT)
    inputs = ([1, 1], [2, -9], [-1, 1])
    first, same_path, other_path = (solver.key(program.trace(each), 2) for each in inputs)
    assert first == same_path != other_path


def test_a_remembered_solution_is_applied_to_the_new_input(solver):
    program = Shadowed("a * 3 == 123456", a=INT, other=INT)
    assert not flip_last(solver, program, [0, 1]).cached
    answer = flip_last(solver, program, [5, 2])
    assert (answer.cached, values(answer)) == (True, [[41152, 2]])


def test_one_seed_gives_the_same_answers_and_work():
    program = Shadowed("a % 97 == b % 89 and (a ^ b) % 1000 == 7 and a - b > 9", a=INT, b=INT)

    def answers():
        solver = Solver(seed=3)
        trace = program.trace([1, 1])
        found = [solver.flip(trace, i, seconds=60) for i in range(len(trace.decisions))]
        solver.close()
        return found

    assert answers() == answers()


def test_integer_boundaries(solver):
    trace = Shadowed("n + 5 < 100", n=INT).trace([0])
    assert sorted(values(solver.boundaries(trace, 0, seconds=60))) == [[94], [95], [96]]


def test_boundaries_of_a_quotient_include_its_last_dividend(solver):
    trace = Shadowed("n // 1000 < 60", n=INT).trace([0])
    assert [59999] in values(solver.boundaries(trace, 0, seconds=60))


def test_float_boundaries_are_one_ulp_apart(solver):
    trace = Shadowed("x < 0.3", x="st.floats()").trace([0.0])
    found = {x for [x] in values(solver.boundaries(trace, 0, seconds=60))}
    assert found == {math.nextafter(0.3, 0), 0.3, math.nextafter(0.3, 1)}


def test_only_comparisons_of_numbers_have_boundaries(solver):
    trace = Shadowed("s.isdigit()", s="st.text()").trace(["a"])
    assert solver.boundaries(trace, 0).status == "unsupported"


@pytest.mark.parametrize(
    ("expression", "strategy"),
    [
        ("x < 1e-320 or x != x", st.floats(0, 9, exclude_min=True, allow_subnormal=False)),
        ("x == 'abcdefgh' or len(x) < 2 or 'z' in x", st.text("abc", min_size=2, max_size=5)),
        (
            "len(x) > 3 or len(x) < 1 or x[0] > 9",
            st.lists(st.integers(0, 9), min_size=1, max_size=3),
        ),
        ("len(x) == 12", st.lists(st.lists(st.booleans()))),
        ("x == b'abc'", st.binary(max_size=2)),
    ],
)
def test_candidates_replay_as_they_are(solver, expression, strategy):
    program = Shadowed(expression, x="None")
    program.strategies["x"] = strategy
    for _ in range(5):
        trace = program.trace(program.sample())
        assert trace.decisions
        for index in range(len(trace.decisions)):
            for candidate in solver.flip(trace, index, seconds=60).candidates:
                assert program.trace(decode_choices(candidate.choices)).input == candidate


@pytest.mark.parametrize("start", range(4))
def test_sat_means_that_the_real_run_changes_that_decision(solver, start):
    flipped = 0
    for expression, given in EXPRESSIONS[start::4]:
        program = Shadowed(expression, **given)
        trace = program.trace(program.sample())
        for index, decision in enumerate(trace.decisions):
            answer = solver.flip(trace, index, seconds=60)
            # Every run keeps to its own divisor.
            changes = decision.binding and not decision.site.endswith("same divisor")
            for choices in values(answer) if answer.status == "sat" and changes else ():
                after = program.trace(choices)
                assert after.input.choices == encode_choices(choices), expression
                same = [d.taken for d in after.decisions if d.site == decision.site]
                assert same != [d.taken for d in trace.decisions if d.site == decision.site], (
                    expression
                )
                flipped += 1
    assert flipped > 20


def test_no_time_is_unknown(solver):
    trace = Shadowed("n * 7 == 700700", n=INT).trace([0])
    assert solver.flip(trace, 0, seconds=-1).status == "unknown"
    assert solver.flip(trace, 0, seconds=60).status == "sat"


def test_z3_is_replaced_when_it_overruns():
    z3 = Z3Process()
    assert z3.ask(TRIVIAL, 60).values == {"v": 3}
    first = z3.child
    assert z3.ask(ENDLESS, 0.2).status == "timeout"
    assert first.returncode is not None
    assert z3.ask(TRIVIAL, 60).values == {"v": 3}
    z3.close()


def test_z3_ends_in_mid_query_when_its_parent_dies():
    # The child inherits the parent's stderr here, so end of file means that both are gone.
    parent = f"""
import json, os, subprocess
from edgewise.solver.smt.process import Z3Process
subprocess.DEVNULL = None
z3 = Z3Process()
assert z3.ask({TRIVIAL!r}, 60).status == "sat"
z3.child.stdin.write(json.dumps({ENDLESS!r}).encode() + b"\\n")
z3.child.stdin.flush()
os._exit(0)
"""
    done = subprocess.run([sys.executable, "-c", parent], capture_output=True, timeout=60)
    assert done.returncode == os.EX_OK


def test_importing_the_solver_does_not_load_z3():
    code = "import sys, edgewise.solver.solver; sys.exit('z3' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_first_query_of_a_new_z3_process_can_be_over_bit_vectors():
    process = Z3Process()
    script = "(declare-const v0i (_ BitVec 8)) (assert (= (bvxor v0i #x0f) #x1f))"
    request = {"script": script, "logic": "QF_BV", "preferences": [], "limit": 10**6, "seed": 0}
    verdict = process.ask(request, 60)
    process.close()
    assert (verdict.status, verdict.values) == ("sat", {"v0i": 16})
