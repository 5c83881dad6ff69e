"""The default way to divide a campaign's work, and the controls that it is compared with."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from edgewise.campaign.options import PolicyName


@dataclass(frozen=True)
class Policy:
    shares: Mapping[str, float]
    """Of counted work, by lane. `unrestricted` is the violation search over the whole domain."""
    ranked: bool = True
    """Otherwise a lane's target is picked at random."""
    feedback: bool = True
    """Whether what executions showed steers the search for a violation."""
    observed: bool = True
    """Whether hypotheses come from observations."""
    focused: bool = True
    """Whether only what bears on the assertion is observed."""
    solving: bool = True
    """Whether inputs are traced, and the solver asked."""
    weights: Mapping[str, float] = field(default_factory=dict)
    """Factors on the priority of each kind of target."""


_SHARES = {"unrestricted": 0.7, "violation": 0.12, "edge": 0.1, "hypothesis": 0.08}
_COMBINED = Policy(_SHARES)
# From tests/benchmarks/policy_weights.py.
_LEARNED_WEIGHTS = {
    "assertion": 0.67,
    "branch": 0.74,
    "implicit": 1.21,
    "trace": 2.05,
    "challenge": 1.85,
    "observation": 1.19,
}


def _without(lane: str) -> Policy:
    return Policy({name: share for name, share in _SHARES.items() if name != lane})


POLICIES: dict[PolicyName, Policy] = {
    "combined": _COMBINED,
    "coverage": _without("hypothesis"),
    "hypotheses": _without("edge"),
    "random-order": replace(_COMBINED, ranked=False),
    "no-feedback": replace(_COMBINED, feedback=False),
    "blind-templates": replace(_COMBINED, observed=False),
    "unfocused": replace(_COMBINED, focused=False),
    "adaptive": replace(_COMBINED, weights=_LEARNED_WEIGHTS),
    "no-solver": replace(_COMBINED, solving=False),
}
