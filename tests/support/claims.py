"""The hypotheses that a campaign shows, and those that it considered."""


def claim(hypothesis):
    guard = f" when {hypothesis.guard}" if hypothesis.guard else ""
    return hypothesis.formula + guard


def claims(report, function=None, status="supported"):
    return {
        claim(each)
        for each in report.hypotheses
        if each.status == status and function in (None, each.function)
    }


def outcomes(campaign):
    """What became of each formula considered, over all points."""
    found = {}
    for candidates in campaign.decisions().candidates.values():
        for each in candidates:
            guard = f" when {each['guard']}" if each["guard"] else ""
            found.setdefault(each["formula"] + guard, set()).add(each["outcome"])
    return found
