"""Many small JavaScript programs in one property, traced by one real worker."""

import contextlib
from dataclasses import dataclass

from edgewise.choices import encode_choices
from edgewise.runtimes.launch import launch
from edgewise.runtimes.protocol import Input, Open
from edgewise.runtimes.traces import Trace, TraceRequest
from edgewise.solver.solver import Solver
from support.node import write_node_project

SECONDS = 120
TEST_FILE = """
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
%(prelude)s
const programs = [
%(programs)s
];
test("programs", () => {
  const pick = fc.nat(programs.length).chain((at) => {
    const [arbitraries, check] = programs[at %% programs.length];
    return fc.tuple(fc.constant(check), ...arbitraries);
  });
  return fc.assert(fc.%(property)s(pick, %(check)s));
});
"""
SYNC_CHECK = "([check, ...given]) => check(...given)"


@dataclass(frozen=True)
class Program:
    """`check` is a function of what the `arbitraries` make. Both are source text."""

    arbitraries: str
    check: str


class Tracer:
    def __init__(self, worker, programs):
        self._worker, self._programs = worker, programs

    def trace(self, program, *choices):
        """Choices that are left out are drawn at random."""
        tokens = encode_choices([self._programs.index(program), *choices])
        return self.again(Input(choices=tokens))

    def again(self, given):
        return self._worker.ask(TraceRequest(input=given, seconds=SECONDS), Trace, SECONDS)

    def falsify(self, program, most_traces):
        """A failing trace, found by flipping each new decision, from the simplest of a few."""
        solver = Solver(seed=1)
        starts = [self.trace(program) for _ in range(4)]
        assert all(trace.status != "failed" for trace in starts), "it needs no solver"
        pending = [min(starts, key=lambda trace: len("".join(trace.input.choices)))]
        asked, seen, steps = set(), set(), set()
        with contextlib.closing(solver):
            while pending and len(seen) < most_traces:
                trace = pending.pop()
                for index in range(len(trace.decisions)):
                    key = solver.key(trace, index)
                    if key in asked:
                        continue
                    asked.add(key)
                    answer = solver.flip(trace, index, seconds=SECONDS)
                    if answer.status == "unknown":
                        answer = solver.flip(trace, index, 1, seconds=SECONDS)
                    for candidate in {each.id: each for each in answer.candidates}.values():
                        if candidate.id in seen or candidate.choices[0] != trace.input.choices[0]:
                            continue
                        seen.add(candidate.id)
                        if (found := self.again(candidate)).status == "failed":
                            return found
                        passed = {(each.site, each.taken) for each in found.decisions}
                        pending.insert(len(pending) if passed - steps else 0, found)
                        steps |= passed
        return None


@contextlib.contextmanager
def tracer_of(root, programs, prelude="", asynchronous=False, name="a.test.ts", **settings):
    text = TEST_FILE % {
        "prelude": prelude,
        "programs": "\n".join(f"[[{each.arbitraries}], {each.check}]," for each in programs),
        "property": "asyncProperty" if asynchronous else "property",
        "check": f"async {SYNC_CHECK}" if asynchronous else SYNC_CHECK,
    }
    with launch(write_node_project(root, {name: text}, **settings)) as runtime:
        worker = runtime.start("trace", f"{name}::programs")
        opened = worker.open(Open(property=f"{name}::programs", seed=1, patience=SECONDS), SECONDS)
        assert opened.status == "ready", opened.message
        yield Tracer(worker, list(programs))
