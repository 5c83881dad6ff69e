"""Glances at a new trace: queries so cheap that dozens of them fit in one step."""

from collections import Counter
from collections.abc import Iterator

from edgewise.campaign.bench import Bench
from edgewise.runtimes.protocol import Input
from edgewise.runtimes.traces import Decision, Trace

GLANCE = -1
"""The effort of such a query."""
GLANCES_WORK = 10_000
_ORDER = {"assertion": 0, "implicit": 1, "precondition": 2, "branch": 2}

Test = tuple[str | int, ...]
"""A site and the texts that it tests for, since one helper often tests for every keyword."""


class Glances:
    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._traces: Counter[tuple[Test, bool]] = Counter()
        """How many have shown each outcome, or have been promised by the solver to show it."""
        self._given: Counter[Test] = Counter()
        self._first_tests: dict[str, Test] = {}
        self._varied: set[Test] = set()

    def at(self, trace: Trace) -> dict[Input, int]:
        """Candidates, each with the index of the decision that it is meant for."""
        bench, enough = self._bench, self._bench.work + GLANCES_WORK
        tests = [_test(trace, decision) for decision in trace.decisions]
        self._traces.update({(t, d.taken) for t, d in zip(tests, trace.decisions, strict=True)})
        # A term that the path has settled cannot be flipped where it comes again.
        firsts = {d.term: index for index, d in reversed(list(enumerate(trace.decisions)))}
        latest = {tests[index]: index for index in sorted(firsts.values())}
        aims: dict[Input, int] = {}
        for test, index in self._due(trace, latest):
            self._given[test] += 1
            answer = bench.symbolic.flip(trace, index, GLANCE)
            aims = dict.fromkeys(answer.candidates, index) | aims
            self._traces[test, not trace.decisions[index].taken] += answer.status == "sat"
            if bench.work > enough:
                return aims
        for test, index in reversed(latest.items()):
            has_options = trace.terms[trace.decisions[index].term][0] in ("member", "matches")
            if has_options and test not in self._varied and bench.work < enough:
                self._varied.add(test)
                aims = (
                    dict.fromkeys(bench.symbolic.boundaries(trace, index).candidates, index) | aims
                )
        return aims

    def repair(self, trace: Trace, origin: Trace, aim: int) -> dict[Input, int]:
        """Flips what kept a candidate from its aim, such as a checksum that no longer fits."""
        if all(decision.site != origin.decisions[aim].site for decision in trace.decisions):
            way = {(decision.site, decision.taken) for decision in origin.decisions[:aim]}
            for index, each in enumerate(trace.decisions):
                strays = (each.site, not each.taken) in way and (each.site, each.taken) not in way
                if strays and each.binding:
                    answer = self._bench.symbolic.flip(trace, index, GLANCE)
                    return dict.fromkeys(answer.candidates, index)
        return {}

    def _due(self, trace: Trace, latest: dict[Test, int]) -> Iterator[tuple[Test, int]]:
        """The decisions whose other outcome nothing has shown, ever more rarely if they resist."""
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
            is_known = shown or (is_first and self._is_covered(decision))
            if not is_known and given**2 < self._traces[test, decision.taken]:
                yield test, latest[test]

    def _is_covered(self, decision: Decision) -> bool:
        coverage = self._bench.coverage
        if decision.edge not in coverage.edges:
            return False
        others = coverage.siblings(coverage.edges[decision.edge])
        return bool(others) and all(coverage.is_covered(other.id) for other in others)


def _test(trace: Trace, decision: Decision) -> Test:
    name, *arguments = trace.terms[decision.term]
    operands = [] if name in ("var", "const") else [trace.terms[int(each)] for each in arguments]
    # A set is known by its first member.
    operands = [trace.terms[int(o[1])] if o[0] == "set" and o[1:] else o for o in operands]
    return decision.site, *(o[1] for o in operands if o[0] == "const" and str(o[1])[0] == "s")
