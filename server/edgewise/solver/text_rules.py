"""Meets at once all that a query says of one text in terms that a pattern can put."""

import re

from edgewise.solver.domains import MAX_SIZE
from edgewise.solver.graph import Query
from edgewise.solver.languages import Rule, shortest
from edgewise.solver.local_search import Found, allowance, search
from edgewise.solver.patterns import END_OF_CODES, bounds_of, matches
from edgewise.solver.points import Point
from edgewise.solver.reaching import reach

MAX_LENGTH_RULE = 200
RULES_FACTOR = 3
_FORMS = {"contains": "{}", "starts_with": r"\A{}", "ends_with": r"{}\Z", "eq": r"\A{}\Z"}


def _at_least(length: int) -> str:
    return rf"\A[\s\S]{{{max(length, 0)}}}"


def _rule(point: Point, term: int, wanted: bool) -> tuple[int, Rule] | None:
    """The text that a condition is about, and the condition as a pattern."""
    graph = point.graph
    name, arguments = graph.operators[term], graph.arguments[term]
    if name == "not":
        return _rule(point, arguments[0], not wanted)
    varying = [argument for argument in arguments if graph.supports[argument]]
    if len(varying) != 1 or len(arguments) < 2:
        return None
    subject, is_first = varying[0], varying[0] == arguments[0]
    other = graph.values[arguments[is_first]]
    if name == "matches" and graph.values[arguments[2]] == 0:
        return subject, (other, wanted)
    if name in _FORMS and isinstance(other, str) and (is_first or name == "eq"):
        return subject, (_FORMS[name].format(re.escape(other)), wanted)
    if name == "member" and is_first and all(isinstance(word, str) for word in other):
        return subject, (rf"\A(?:{'|'.join(map(re.escape, other))})\Z", wanted)
    if graph.operators[subject] == "length" and type(other) is int and other < MAX_LENGTH_RULE:
        text = graph.arguments[subject][0]
        if name == "eq":
            return text, (_at_least(other) + r"\Z", wanted)
        if name in ("lt", "le"):
            return text, (_at_least(other + ((name == "le") == is_first)), wanted != is_first)
    return None


def search_by_rules(start: Point, query: Query, work: int) -> Found | None:
    """A local search from a text that keeps all its rules. None if the target is no such rule."""
    point = None
    with allowance(start.budget, RULES_FACTOR * work):
        point = _keeping_rules(start, query)
    return search(point, query, work) if point else None


def _keeping_rules(start: Point, query: Query) -> Point | None:
    graph = start.graph
    stated = [_rule(start, *constraint) for constraint in query.constraints]
    if stated[0] is None or (now := start.value(subject := stated[0][0])) is None:
        return None
    rules = [each[1] for each in stated if each and each[0] == subject]
    alphabet, longest = bounds_of([(0, END_OF_CODES - 1)]), MAX_SIZE
    if graph.operators[subject] == "var":
        domain = graph.domains[graph.variable_of(subject)]
        alphabet, longest = bounds_of(domain.alphabet), domain.high
        rules.append((_at_least(min(domain.low, MAX_LENGTH_RULE)), True))
    # Most rules hold without being asked for, and each one that is multiplies the states.
    asked = rules[:1]
    while (text := shortest(asked, now, alphabet, longest, start.budget.spend)) is not None:
        broken = [rule for rule in rules if matches(text, rule[0], 0) != rule[1]]
        if not broken:
            return next(reach(start, subject, text), None)
        if broken[0] in asked:
            break
        asked.append(broken[0])
    return None
