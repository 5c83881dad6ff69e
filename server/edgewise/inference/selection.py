"""From the formulas that fit a point's rows to the few that are news."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from edgewise.inference.formulas import Tree, num, var, variables
from edgewise.inference.guards import MIN_ROWS, guards
from edgewise.inference.implication import Prover
from edgewise.inference.messages import Point, Premise, Source, Subject
from edgewise.inference.scene import Scene, unchanged
from edgewise.inference.table import Table
from edgewise.inference.templates import Fit, fits

MAX_FOR_POINT = 3
MIN_SCORE = 3.8
_MAX_QUERIED = 10
_POINT_WEIGHTS = {"exit": 1.0, "assertion": 0.9, "entry": 0.7}
_GUARD_WEIGHT, _PATH_WEIGHT, _LOCAL_WEIGHT = 0.7, 0.95, 0.53
_CELL_WORK = 1.5
_IMPLIED: dict[Source, str] = {
    "check": "restates the check",
    "precondition": "implied by a precondition",
    "domain": "implied by the domain",
    "hypothesis": "implied by a stronger hypothesis",
    "source": "restates the source",
}


@dataclass
class Candidate:
    formula: Tree
    guard: Tree | None
    family: str
    score: float
    rows: int
    """How many rows it was fitted to."""
    dropped: str | None = None


@dataclass
class Evidence:
    """What there is to infer from at one point."""

    subject: Subject
    point: Point
    table: Table
    all_exits: Table | None = None
    """For one of several returns: the rows of all of them."""
    returns_seen: list[Point] = field(default_factory=list)
    """For all exits: the returns that the rows came from."""
    has_paths: bool = False
    """It stands for several returns, which have points of their own."""


class Selector:
    def __init__(self) -> None:
        self._prover = Prover()
        self._work = 0

    @property
    def work(self) -> int:
        return self._work + self._prover.work

    def select(
        self, evidence: Evidence, traits: Sequence[str], fallen: set[tuple[Tree, Tree | None]]
    ) -> list[Candidate]:
        """Every formula that fits, best first. Those not dropped are to be checked."""
        if len(evidence.table) < MIN_ROWS:
            return []
        names = unchanged(evidence.point, evidence.table)
        candidates = list(self._candidates(evidence, traits, names))
        candidates.sort(key=lambda each: (-each.score, repr((each.formula, each.guard))))
        kept: list[Candidate] = []
        queried = 0
        for candidate in candidates:
            if candidate.dropped:
                continue
            if (candidate.formula, candidate.guard) in fallen:
                candidate.dropped = "broken earlier"
            elif candidate.score < MIN_SCORE:
                candidate.dropped = "of too little interest"
            elif len(kept) == MAX_FOR_POINT or queried == _MAX_QUERIED:
                candidate.dropped = "outranked"
            elif kept and _is_internal(candidate.formula, evidence.point):
                candidate.dropped = "outranked by what a caller can see"
            elif any(other.formula == candidate.formula for other in kept):
                candidate.dropped = "already stated under another guard"
            elif any(_fix_the_same_term(other, candidate) for other in kept):
                candidate.dropped = "its term is already fixed"
            else:
                queried += 1
                candidate.dropped = self._old_news(candidate, kept, evidence, names)
                if not candidate.dropped:
                    kept.append(candidate)
        return candidates

    def _candidates(
        self, evidence: Evidence, traits: Sequence[str], names: dict[str, str]
    ) -> Iterator[Candidate]:
        point, table = evidence.point, evidence.table
        scene = Scene(point, table, names)
        splits = [] if evidence.has_paths else guards(evidence.subject, point, scene, names)
        for guard in (None, *splits):
            part = Scene(point, table.where(guard), names) if guard else scene
            self._work += 60 + int(_CELL_WORK * len(part.table) * len(point.variables))
            for fit in fits(part, evidence.subject.constants, traits):
                score = _score(fit, guard, evidence)
                dropped = _misfit(fit, guard, evidence, scene)
                yield Candidate(fit.formula, guard, fit.family, score, len(part.table), dropped)

    def _old_news(
        self, candidate: Candidate, kept: list[Candidate], evidence: Evidence, names: dict[str, str]
    ) -> str | None:
        point = evidence.point
        known = list(point.premises)
        # A fact of several returns takes reading them all, unless it is how a local was assigned.
        returns = evidence.returns_seen
        if len(returns) == 1 or (returns and _is_internal(candidate.formula, point)):
            known += returns[0].premises
        known += [Premise("source", ("eq", var(old), var(now))) for old, now in names.items()]
        if candidate.guard:
            known.append(Premise("source", candidate.guard))
        stronger = [other for other in kept if other.guard in (None, candidate.guard)]
        known += [Premise("hypothesis", other.formula) for other in stronger]
        whole = not any(c.kind == "float" for row in evidence.table.rows for c in row.values())
        for context in point.contexts:
            if source := self._prover.implied_by(candidate.formula, known + context, whole):
                return _IMPLIED[source]
        return None


def blind_candidates(point: Point) -> list[Candidate]:
    """The control: the first templates over the first variables, whatever their values."""
    if point.kind != "exit" or point.lines:
        return []
    results = [var(each.text) for each in point.variables if each.role == "result"][:1]
    inputs = [var(each.text) for each in point.variables if each.role == "input"][:2]
    formulas: list[Tree] = [("ge", result, num(0)) for result in results]
    for result in results:
        for given in inputs:
            formulas += [("eq", ("len", result), ("len", given))]
            formulas += [(relation, result, given) for relation in ("ge", "le")]
    return [Candidate(formula, None, "blind", MIN_SCORE, 0) for formula in formulas]


def _score(fit: Fit, guard: Tree | None, evidence: Evidence) -> float:
    point = evidence.point
    score = fit.interest * _POINT_WEIGHTS[point.kind]
    if guard:
        score *= _GUARD_WEIGHT
    if evidence.all_exits:
        score *= _PATH_WEIGHT
    if point.kind == "exit":
        used = set(variables(fit.formula))
        if any(each.role == "local" and each.text in used for each in point.variables):
            # The length of a local mostly retells how the result was put together.
            score *= _LOCAL_WEIGHT ** (2 if fit.family == "length" else 1)
    return round(score, 3)


def _fix_the_same_term(first: Candidate, second: Candidate) -> bool:
    same_left = first.formula[:2] == second.formula[:2] and first.guard == second.guard
    return same_left and first.formula[0] == "eq"


def _is_internal(formula: Tree, point: Point) -> bool:
    """It tells a caller nothing, so it is shown only for want of anything better."""
    local = {each.text for each in point.variables if each.role == "local"}
    return point.kind == "exit" and not local.isdisjoint(variables(formula))


def _misfit(fit: Fit, guard: Tree | None, evidence: Evidence, scene: Scene) -> str | None:
    """Why the rows around it show a formula to be no news."""
    formula, table = fit.formula, evidence.table
    if any(set(variables(formula)) <= set(call) for call in evidence.point.calls):
        return "belongs to the function called"
    if guard:
        if table.where(guard, False).share(formula) > 0.5:
            return "its guard explains nothing"
        if fit.family == "order" and not set(variables(guard)).isdisjoint(variables(formula)):
            return "its guard only narrows the range"
    elif evidence.all_exits and evidence.all_exits.share(formula) == 1:
        return "holds at every exit"
    if fit.family in ("null", "type"):
        variable = next(each for each in evidence.point.variables if var(each.text) == formula[1])
        nullable = any(
            row[variable.text].kind == "null" for row in table.rows if variable.text in row
        )
        mixed = any(len(column.types) > 1 for column in scene.inputs)
        if formula[0] == "not-null":
            in_doubt = variable.nullable or (guard and nullable)
        elif formula[0] == "type":
            in_doubt = not variable.typed and (mixed or guard) and not nullable
        else:
            in_doubt = guard
        if not in_doubt:
            return "never in doubt"
    return None
