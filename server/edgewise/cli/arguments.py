"""The command line's grammar and help."""

import math
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import get_args

from edgewise.campaign.options import PolicyName

_RUN_FORMATS = ("text", "json", "html", "sarif", "junit", "lcov")


def parse_arguments(argv: Sequence[str] | None) -> Namespace:
    parser = ArgumentParser(
        prog="edgewise",
        description="Searches property-based tests for bugs and for branches they never reach.",
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)

    _run(command("run", "run a campaign on each property"))
    _list(command("list", "list the properties, without running anything"))
    _witness(command("replay", "run a stored witness again on the present code"))
    _shrink(command("shrink", "search for a simpler form of a stored witness"))
    _explain(command("explain", "show what the last campaign chose to do, and why"))
    _trust(command("trust", "let the editor run a workspace's tests unasked"))
    serve = command("serve", "speak the Language Server Protocol on standard input and output")
    serve.add_argument("--stdio", action="store_true", help="accepted because clients send it")
    return parser.parse_args(argv)


def _run(parser: ArgumentParser) -> None:
    _selectors(parser)
    budgets = parser.add_mutually_exclusive_group()
    budgets.add_argument(
        "--budget",
        type=seconds,
        metavar="SECONDS",
        help="for each property, start-up included (default: the setting, or 10)",
    )
    budgets.add_argument(
        "--total-budget", type=seconds, metavar="SECONDS", help="shared among all properties"
    )
    parser.add_argument(
        "-j",
        "--jobs",
        type=count,
        metavar="N",
        help="campaigns at a time (default: one for each core with --total-budget, otherwise 1)",
    )
    parser.add_argument(
        "--max-executions", type=count, metavar="N", help="a bound that repeats exactly"
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="default: 0")
    parser.add_argument(
        "--policy",
        choices=get_args(PolicyName),
        default="combined",
        metavar="NAME",
        help="how to schedule the search: %(choices)s (default: %(default)s)",
    )
    parser.add_argument(
        "--cover",
        action="append",
        default=[],
        metavar="PACKAGE",
        help="also treat this import name or npm package as code under test (repeatable)",
    )
    parser.add_argument(
        "--exitfirst",
        action="store_true",
        help="end a campaign once its first counterexample is confirmed and shrunk",
    )
    parser.add_argument(
        "--fresh", action="store_true", help="ignore stored evidence; witnesses are still saved"
    )
    _runner(parser)
    _verbose(parser, "show every frontier edge and hypothesis, and the solver's models")
    _format(parser, _RUN_FORMATS)
    parser.add_argument(
        "--output",
        action="append",
        type=_output,
        default=[],
        dest="outputs",
        metavar="FORMAT=FILE",
        help="also write the results to a file, as in --output junit=report.xml (repeatable)",
    )


def _list(parser: ArgumentParser) -> None:
    _selectors(parser)
    _format(parser)


def _witness(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a witness's ID, or the start of one")
    _root(parser)
    _runner(parser)
    _format(parser)


def _shrink(parser: ArgumentParser) -> None:
    _witness(parser)
    parser.add_argument(
        "--budget", type=seconds, metavar="SECONDS", help="default: the setting, or 10"
    )


def _explain(parser: ArgumentParser) -> None:
    parser.add_argument(
        "property",
        nargs="?",
        default="",
        metavar="PROPERTY",
        help="a property's ID, or any part of one (default: all)",
    )
    _root(parser)
    _verbose(parser, "show every step and target")
    _format(parser)


def _trust(parser: ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", metavar="FOLDER", help="default: this project's root")
    parser.add_argument("--revoke", action="store_true", help="withdraw consent")


def _selectors(parser: ArgumentParser) -> None:
    parser.add_argument(
        "selectors",
        nargs="*",
        metavar="PATH[::NAME]",
        help="a folder, a file, a class or a property (default: the whole project)",
    )


def _runner(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--python", metavar="PATH", help="the project's interpreter, if it is not found by itself"
    )
    parser.add_argument(
        "--pytest-arg",
        action="append",
        default=[],
        dest="pytest_args",
        metavar="ARG",
        help="pass one argument to pytest, as in --pytest-arg=-mslow (repeatable)",
    )
    parser.add_argument("--node", metavar="PATH", help="the project's Node, if not the one in PATH")
    parser.add_argument(
        "--runner-arg",
        action="append",
        default=[],
        dest="runner_args",
        metavar="ARG",
        help="pass one argument to a JavaScript project's test runner (repeatable)",
    )


def _root(parser: ArgumentParser) -> None:
    parser.add_argument("--root", metavar="FOLDER", help="the project (default: this one)")


def _verbose(parser: ArgumentParser, effect: str) -> None:
    parser.add_argument("-v", "--verbose", action="store_true", help=effect)


def _format(parser: ArgumentParser, names: Sequence[str] = ("text", "json")) -> None:
    parser.add_argument("--format", choices=names, default="text", help="default: text")


def _output(text: str) -> tuple[str, Path]:
    name, _, file = text.partition("=")
    if name not in _RUN_FORMATS or not file:
        names = ", ".join(_RUN_FORMATS)
        raise ArgumentTypeError(f"{text!r} is not FORMAT=FILE, with one of {names}")
    return name, Path(file).expanduser()


def seconds(text: str) -> float:
    try:
        if 0 < float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise ArgumentTypeError(f"{text!r} is not a positive number of seconds")


def count(text: str) -> int:
    if text.isdecimal() and int(text) > 0:
        return int(text)
    raise ArgumentTypeError(f"{text!r} is not a positive whole number")
