"""The benchmark's parts: which tools meet on which subjects."""

from dataclasses import dataclass
from typing import get_args

from contest import cases, real_suites, screening, setups
from contest.subjects import Subject
from contest.trials import EDGEWISE
from edgewise.campaign.options import PolicyName

PARTS = ("bugs", "survivors", "edges", "ablations")
CONTROLS = [f"{EDGEWISE}:{policy}" for policy in get_args(PolicyName) if policy != "combined"]
TOOLS = [EDGEWISE, "framework", *setups.RELEASES, *CONTROLS]


@dataclass(frozen=True)
class Match:
    part: str
    language: str
    subjects: list[Subject]
    tools: list[str]


def chosen(found, options):
    """The cases that the options leave."""
    return [
        case
        for case in found
        if (not options.cases or case.name in options.cases)
        and (not options.groups or case.group in options.groups)
    ]


def bugs(language, options):
    found = cases.collected(language, options.corpus)
    return [case for case in chosen(found, options) if case.kind != "holds"]


def libraries(language, options):
    return chosen(cases.libraries(language), options)


def _mutants(of):
    return [mutant for library in of for mutant in screening.survivors(library)]


def _subjects(part, language, options):
    match part:
        case "bugs":
            return [Subject(case) for case in bugs(language, options)]
        case "survivors":
            return _mutants(libraries(language, options))
        case "edges":
            found = chosen(cases.collected(language, options.corpus), options)
            holding = [case for case in found if case.kind == "holds"]
            samples = real_suites.samples(language, options)
            return [
                *(Subject(case, metered=True) for case in holding + libraries(language, options)),
                *(subject for sample in samples for subject in sample.subjects),
            ]
        case "ablations":
            tunable = [each for each in libraries(language, options) if each.group == "development"]
            return _subjects("bugs", language, options) + _mutants(tunable)


def _tools(part, language, options):
    peers = setups.PEERS[language]
    usual = [EDGEWISE, *(CONTROLS if part == "ablations" else peers)]
    named = [peers[0] if tool == "framework" else tool for tool in options.tools or usual]
    return [tool for tool in usual if tool in named]


def matches(options):
    return [
        Match(part, language, subjects, tools)
        for part in options.parts
        for language in options.languages
        if (subjects := _subjects(part, language, options))
        and (tools := _tools(part, language, options))
    ]
