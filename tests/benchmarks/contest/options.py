"""The options that choose cases, seeds and budgets."""

import argparse
from pathlib import Path

import harness
import suites

from contest import cases, parts, real_suites


def parser_of(description):
    parser = argparse.ArgumentParser(description=description)
    add = parser.add_argument
    add("--languages", nargs="+", choices=harness.FRAMEWORKS, default=list(harness.FRAMEWORKS))
    add("--cases", nargs="+", metavar="NAME", help="only these cases, libraries and suites")
    groups = ("corpus", "repository", "development", "untouched", real_suites.GROUP)
    add("--groups", nargs="+", choices=groups)
    add("--corpus", type=Path, default=cases.CORPUS, help="holds LANGUAGE/cases/")
    suites.add_checkouts_option(parser)
    add("--sample", type=int, default=2, metavar="N", help="properties of each real suite")
    add("--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5], metavar="SEED")
    add("--budget", type=float, default=10, help="seconds from the first execution")
    harness.add_machine_options(parser)
    return parser


def parse(parser):
    options = parser.parse_args()
    options.cache = options.cache.resolve()
    if min(options.seeds) < 1:
        parser.error("seeds start at 1")
    if options.sample < 1:
        parser.error("a sample has at least 1 property")
    known = {
        case.name
        for language in options.languages
        for case in cases.collected(language, options.corpus) + parts.libraries(language, options)
    }
    if unknown := sorted(set(options.cases or ()) - known - set(suites.SUITES)):
        parser.error(f"no such case: {', '.join(unknown)}")
    return options
