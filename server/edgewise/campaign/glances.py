"""Glances at a new trace: queries so cheap that dozens of them fit in one step."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from edgewise.campaign.bench import Bench
from edgewise.runtimes.protocol import Input
from edgewise.runtimes.traces import Decision, Trace

GLANCE = -1
"""The effort of such a query."""
GLANCES_WORK = 10_000
MOST_GROWTHS = 6
"""How often a list is doubled for one test."""
PARTS_OF_AN_ASSERTION = 3
_ORDER = {"assertion": 0, "implicit": 1, "precondition": 2, "branch": 2}

Test = tuple[str, ...]
"""A site and the texts that it tests for, since one helper often tests for every keyword."""


class Aim(NamedTuple):
    decision: int
    needs_trace: bool = False
    """No edge will show what the candidate gained, or whether an opaque call turned it aside."""


class Glances:
    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._traces: Counter[tuple[Test, bool]] = Counter()
        """How many have shown each outcome, or have been promised by the solver to show it."""
        self._given: Counter[Test] = Counter()
        self._growths: Counter[Test] = Counter()
        self._first_tests: dict[str, Test] = {}
        self._varied: set[Test] = set()

    def at(self, trace: Trace) -> dict[Input, Aim]:
        bench, enough = self._bench, self._bench.work + GLANCES_WORK
        tests = self._tests(trace)
        self._traces.update({(t, d.taken) for t, d in zip(tests, trace.decisions, strict=True)})
        # A term that the path has settled cannot be flipped where it comes again.
        firsts = {d.term: index for index, d in reversed(list(enumerate(trace.decisions)))}
        latest = {tests[index]: index for index in sorted(firsts.values())}
        candidates: dict[Input, Aim] = {}
        for test in self._due(trace, latest):
            candidates |= self._flip(trace, latest[test], test)
            if bench.work > enough:
                break
        for index in reversed(latest.values()):
            decision = trace.decisions[index]
            has_options = trace.terms[decision.term][0] in ("member", "matches")
            if has_options and bench.work < enough and _test(trace, decision) not in self._varied:
                self._varied.add(_test(trace, decision))
                options = bench.symbolic.boundaries(trace, index).candidates
                candidates = dict.fromkeys(options, Aim(index)) | candidates
        return candidates

    def repair(self, trace: Trace, origin: Trace, aim: int) -> list[Input]:
        """Flips what kept a candidate from its aim, such as a checksum that no longer fits."""
        if all(decision.site != origin.decisions[aim].site for decision in trace.decisions):
            way = {(decision.site, decision.taken) for decision in origin.decisions[:aim]}
            for index, each in enumerate(trace.decisions):
                strays = (each.site, not each.taken) in way and (each.site, each.taken) not in way
                if strays and each.binding:
                    effort = 0 if trace.terms[each.term][0] == "eq" and not each.taken else GLANCE
                    return self._bench.symbolic.flip(trace, index, effort).candidates
        return []

    def _flip(self, trace: Trace, index: int, test: Test) -> dict[Input, Aim]:
        decision, answer = trace.decisions[index], self._bench.symbolic.flip(trace, index, GLANCE)
        solved = answer.status == "sat"
        grows = answer.tier == "growth" and self._growths[test] < MOST_GROWTHS
        (self._growths if grows else self._given)[test] += 1
        self._traces[test, not decision.taken] += solved
        is_hidden = decision.edge is None and decision.kind in ("branch", "precondition")
        needs_trace = grows or (solved and (is_hidden or bool(trace.losses)))
        return dict.fromkeys(answer.candidates, Aim(index, needs_trace))

    def _tests(self, trace: Trace) -> list[Test]:
        obstacle, visits = self._obstacle(trace), Counter[str]()
        tests = []
        for decision in reversed(trace.decisions):
            test = _test(trace, decision)
            if decision.kind == "assertion":
                visits[decision.site] += 1
                test += (str(min(visits[decision.site], PARTS_OF_AN_ASSERTION)),)
            elif decision.kind == "branch" and decision.edge is None and obstacle is not None:
                # Some choice that has no edge, as of an optional group, must be made anew there.
                test += (str(obstacle),)
            tests.append(test)
        return tests[::-1]

    def _due(self, trace: Trace, latest: dict[Test, int]) -> Iterator[Test]:
        """The tests whose other outcome nothing has shown, ever more rarely if they resist."""
        ranked = (
            (self._given[test], _ORDER[kind], -index, test)
            for test, index in latest.items()
            if (kind := trace.decisions[index].kind) in _ORDER
        )
        for given, *_, test in sorted(ranked):
            decision = trace.decisions[latest[test]]
            shown = self._traces[test, not decision.taken] and decision.kind != "assertion"
            # An edge speaks for one test only.
            is_first = self._first_tests.setdefault(decision.site, test) == test
            is_known = shown or (is_first and self._others_covered(decision.edge) == {True})
            if not is_known and given**2 < self._traces[test, decision.taken]:
                yield test

    def _obstacle(self, trace: Trace) -> int | None:
        """An edge among the run's rarest that has only gone one way, and on concrete values."""
        coverage, fed = self._bench.coverage, {decision.edge for decision in trace.decisions}
        rarest = sorted(trace.probes, key=lambda probe: (coverage.counts[probe], probe))[:4]
        return next((p for p in rarest if p not in fed and False in self._others_covered(p)), None)

    def _others_covered(self, edge: int | None) -> set[bool]:
        coverage = self._bench.coverage
        others = coverage.siblings(coverage.edges[edge]) if edge in coverage.edges else []
        return {coverage.is_covered(other.id) for other in others}


def _test(trace: Trace, decision: Decision) -> Test:
    name, *arguments = trace.terms[decision.term]
    operands = [] if name in ("var", "const") else [trace.terms[int(each)] for each in arguments]
    # A set is known by its first member.
    operands = [trace.terms[int(o[1])] if o[0] == "set" and o[1:] else o for o in operands]
    return decision.site, *(str(o[1]) for o in operands if o[0] == "const" and str(o[1])[0] == "s")
