"""An earlier campaign's hypotheses on the same code, until this one knows better."""

from collections.abc import Callable

from edgewise.campaign.report import Hypothesis

Candidates = dict[str, list[dict[str, object]]]


def with_earlier(
    present: list[Hypothesis], earlier: list[Hypothesis], candidates: Callable[[], Candidates]
) -> list[Hypothesis]:
    """A refutation stands. Support stands until the function's formulas have been fitted again."""
    before = {each.id: each for each in earlier}
    merged = [_merge(each, before.pop(each.id, None)) for each in present]
    refitted = {(each.path, each.function_line) for each in present if each.status == "supported"}
    waiting = [
        each
        for each in before.values()
        if each.status == "supported" and (each.path, each.function_line) not in refitted
    ]
    if waiting:
        listed = (each for point in candidates().values() for each in point)
        judged = {each["id"] for each in listed if each["outcome"] != "on trial"}
        merged += (each for each in waiting if each.id not in judged)
    merged += (each for each in before.values() if each.status == "refuted")
    return sorted(merged, key=lambda each: each.status == "refuted")


def _merge(now: Hypothesis, then: Hypothesis | None) -> Hypothesis:
    if then is None or now.status == "refuted":
        return now
    if then.status == "refuted":
        return then
    # The same input may have supported it both times, so the counts cannot be added.
    support = {
        origin: max(now.support.get(origin, 0), then.support.get(origin, 0))
        for origin in then.support | now.support
    }
    return now.model_copy(
        update={
            "support": support,
            "confidence": max(now.confidence, then.confidence),
            "challenges": now.challenges + then.challenges,
        }
    )
