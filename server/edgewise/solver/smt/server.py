"""The process in which z3 runs: a line once it has started, then one JSON line in, one out."""

import json
import os
import queue
import signal
import struct
import sys
import threading
from typing import Any

import z3

from edgewise.choices import Choice, encode_choice


def _value(model: Any, declaration: Any) -> Choice:
    value = model[declaration]
    if z3.is_bool(value):
        return bool(z3.is_true(value))
    if z3.is_int_value(value):
        return int(value.as_long())
    if z3.is_bv_value(value):
        return int(value.as_signed_long())
    if z3.is_fp(value):
        if value.isNaN():
            return float("nan")
        bits = z3.simplify(z3.fpToIEEEBV(value)).as_long()
        return float(struct.unpack(">d", struct.pack(">Q", bits))[0])
    if z3.is_algebraic_value(value):
        value = value.approx(30)
    return float(max(-sys.float_info.max, min(value.as_fraction(), sys.float_info.max)))


def _work(solver: Any) -> int:
    """z3 leaves the count out of its statistics while it is zero."""
    return int(dict(iter(solver.statistics())).get("rlimit count", 0))


def solve(request: dict[str, Any]) -> dict[str, Any]:
    solver = z3.SolverFor(request["logic"]) if request["logic"] else z3.SimpleSolver()
    solver.set(rlimit=request["limit"], random_seed=request["seed"])
    solver.from_string(request["script"])
    before = _work(solver)
    status = solver.check()
    values = {}
    if status == z3.sat:
        model = solver.model()
        for preference in request["preferences"]:
            if solver.check(z3.Bool(preference)) == z3.sat:
                model = solver.model()
                break
        values = {
            name.name(): encode_choice(_value(model, name))
            for name in model.decls()
            if name.name().startswith("v")
        }
    return {"status": str(status), "values": values, "work": (_work(solver) - before) % 2**32}


def main() -> None:
    sys.set_int_max_str_digits(0)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests: queue.SimpleQueue[str] = queue.SimpleQueue()

    def read() -> None:
        for line in sys.stdin:
            requests.put(line)
        # The parent is gone, and z3 may be in the middle of a query that never ends.
        os._exit(0)

    threading.Thread(target=read, daemon=True).start()
    print("started", flush=True)
    while True:
        try:
            reply = solve(json.loads(requests.get()))
        except z3.Z3Exception as error:
            reply = {"status": "error", "message": str(error)}
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
