import pytest

from edgewise.campaign.report import Incident, Report
from edgewise.suite.solitude import leaves_it_open


def report(*kinds, repeatable=False):
    incidents = [Incident(kind=k, arguments="n=1", detail="", repeatable=repeatable) for k in kinds]
    return Report(property="test_a.py::test_a", verdict="no-counterexample", incidents=incidents)


@pytest.mark.parametrize(
    ("alone", "is_open"),
    [
        (report("timeout"), True),
        (report("timeout", repeatable=True), False),
        (report().model_copy(update={"untried_troubles": 1}), True),
        (report("blocked"), False),
        (report(), False),
    ],
)
def test_a_hang_is_not_cleared_by_a_campaign_too_short_to_confirm_it(alone, is_open):
    assert leaves_it_open(report("timeout", repeatable=True), alone) == is_open
