"""Gives a residue to a hash that weighs each character by its place, as `h * 31 + code` does."""

from collections.abc import Iterator

from edgewise.solver.points import Point

MIDDLE = "O"
"""Of the printable characters, so that each can move as far either way."""
SLACK = 47
MAX_PLACES = 12


def with_hash(point: Point, term: int, wanted: int, modulus: int) -> Iterator[Point]:
    """Writes what the hash lacks into the last characters of its text, like digits."""
    graph = point.graph
    index = graph.variable_of(term)
    domain, now = graph.domains[index], point.value(term)
    if not domain.is_text or modulus <= 256 or not domain.allows(MIDDLE):
        return

    def centred(number: int) -> int:
        return (number + modulus // 2) % modulus - modulus // 2

    text = point.variable(index)
    weights: list[int] = []
    for place in list(reversed(range(len(text))))[:MAX_PLACES]:
        raised = text[:place] + chr(ord(text[place]) ^ 1) + text[place + 1 :]
        if (moved := point.assign(index, raised).value(term)) is None:
            return
        weight = centred((moved - now) * (ord(raised[place]) - ord(text[place])))
        if not 0 < weight <= 2 * SLACK * sum(weights) + 1:
            return  # Some residues would lie in a gap.
        weights.append(weight)
        if 2 * SLACK * weight >= modulus:
            break
    else:
        return
    head = text[: len(text) - len(weights)]
    if (base := point.assign(index, head + MIDDLE * len(weights)).value(term)) is not None:
        lack = centred(wanted - base)
        for weight in reversed(weights):
            step = max(-SLACK, min(round(lack / weight), SLACK))
            head, lack = head + chr(ord(MIDDLE) + step), lack - step * weight
        yield point.assign(index, domain.nearest(head))
