"""What instrumented code calls while it runs.

The helpers are builtins, so that no module gains a global, and dunders, so that no class
mangles their names.
"""

from __future__ import annotations

import builtins

HIT = "__edgewise_hit__"
TAKE_TRUE = "__edgewise_take_true__"
TAKE_FALSE = "__edgewise_take_false__"
BEGIN_PRECONDITION = "__edgewise_begin_precondition__"
END_PRECONDITION = "__edgewise_end_precondition__"

hits: list[int] = []
"""Every probe passed, in order. Clear it in place: instrumented code holds its `append`."""
apart: list[int] = []
"""The probes passed while the argument of an `assume` was evaluated."""
keep_in_place = False
"""Leave those probes in `hits`, and record where they are in `precondition_spans`."""
precondition_spans: list[tuple[int, int]] = []


def install() -> None:
    vars(builtins).update(
        {
            HIT: hits.append,
            TAKE_TRUE: take_true,
            TAKE_FALSE: take_false,
            BEGIN_PRECONDITION: hits.__len__,
            END_PRECONDITION: end_precondition,
        }
    )


def take_true(value: object, if_true: int, if_false: int) -> tuple[object, ...]:
    """Box an operand of `or` if it is the result, so that its truth is asked only once."""
    if value:
        hits.append(if_true)
        return (value,)
    hits.append(if_false)
    return ()


def take_false(value: object, if_true: int, if_false: int) -> tuple[object, ...]:
    """Box an operand of `and` if it is the result."""
    if value:
        hits.append(if_true)
        return ()
    hits.append(if_false)
    return (value,)


def end_precondition(start: int, value: object) -> object:
    if keep_in_place:
        precondition_spans.append((start, len(hits)))
    else:
        apart.extend(hits[start:])
        del hits[start:]
    return value
