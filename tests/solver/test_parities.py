"""Elimination over input bits, against the checksum that zlib computes."""

import zlib
from random import Random

from edgewise.choices import decode_choices, encode_choice, encode_choices
from edgewise.runtimes.protocol import Input
from edgewise.runtimes.traces import Decision, Trace, Variable
from edgewise.solver.graph import Graph
from edgewise.solver.parities import by_parities
from edgewise.solver.points import Budget, Point

ONES = 0xFFFFFFFF
TABLE = [zlib.crc32(bytes([byte]), ONES) ^ ONES for byte in range(256)]


def solve(data, step, wanted):
    """Bytes that a register ends at the wanted value for, if each takes it one step on."""
    terms = []

    def term(name, *operands):
        terms.append((name, *operands))
        return len(terms) - 1

    def const(value):
        return term("const", encode_choice(value))

    register = const(ONES)
    for index in range(len(data)):
        register = step(term, const, register, term("var", index))
    decision = Decision(site="end", term=term("eq", register, const(wanted)), taken=False)
    variables = [
        Variable(kind="integer", position=at, low=encode_choice(0), high=encode_choice(255))
        for at in range(len(data))
    ]
    given = Input(choices=encode_choices(data))
    graph = Graph(
        Trace(input=given, status="passed", terms=terms, variables=variables, decisions=[decision])
    )
    point = by_parities(Point(graph, Budget(60)), graph.flipped(0))
    return point and bytes(decode_choices(point.to_input().choices))


def crc_step(term, const, register, byte):
    table = term("table", *(const(each) for pair in enumerate(TABLE) for each in pair))
    key = term("and", term("xor", register, byte), const(255))
    return term("xor", term("lookup", key, table), term("shr", register, const(8)))


def test_any_checksum_can_be_had_from_the_last_four_bytes():
    random = Random(1)
    for size in (4, 5, 9):
        data, wanted = random.randbytes(size), random.getrandbits(32)
        found = solve(data, crc_step, wanted ^ ONES)
        assert (zlib.crc32(found), found[:-4]) == (wanted, data[:-4])


def test_a_hash_that_multiplies_gets_no_answer():
    def step(term, const, register, byte):
        return term("and", term("mul", term("xor", register, byte), const(16777619)), const(ONES))

    assert solve(b"abcdef", step, 0x12345678) is None
