"""The options that choose cases, seeds and budgets."""

import argparse
from pathlib import Path

import harness

from contest import cases, parts


def parser_of(description):
    parser = argparse.ArgumentParser(description=description)
    add = parser.add_argument
    add("--languages", nargs="+", choices=harness.FRAMEWORKS, default=list(harness.FRAMEWORKS))
    add("--cases", nargs="+", metavar="NAME", help="only these cases and libraries")
    add("--groups", nargs="+", choices=("corpus", "repository", "development", "untouched"))
    add("--corpus", type=Path, default=cases.CORPUS, help="holds LANGUAGE/cases/")
    add("--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5], metavar="SEED")
    add("--budget", type=float, default=10, help="seconds from the first execution")
    harness.add_machine_options(parser)
    return parser


def parse(parser):
    options = parser.parse_args()
    options.cache = options.cache.resolve()
    if min(options.seeds) < 1:
        parser.error("seeds start at 1")
    known = {
        case.name
        for language in options.languages
        for case in cases.collected(language, options.corpus) + parts.libraries(language, options)
    }
    if unknown := sorted(set(options.cases or ()) - known):
        parser.error(f"no such case: {', '.join(unknown)}")
    return options
