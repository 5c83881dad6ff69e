"""Tells the core of the functions that were reached, and outlines those that it asks for."""

from __future__ import annotations

import ast
import json
import os
import sys
import types
from typing import TYPE_CHECKING, Any

from edgewise.workers.python.edges.sites import FunctionSite
from edgewise.workers.python.observation.domain import domain_facts
from edgewise.workers.python.observation.spelling import DIALECT, TRAITS
from edgewise.workers.python.observation.statements import outline_block
from edgewise.workers.python.observation.syntax import Function, base_name, is_assertion

if TYPE_CHECKING:
    from edgewise.workers.python.loader import Loader

_CONSTRUCTORS = ("__init__", "__new__", "__post_init__")
_UNOBSERVED = ("<lambda>", "Error.__init__", "Exception.__init__")
_SURVEY_WORK, _FILE_WORK, _LINE_WORK = 300, 1500, 30

_files: dict[str, tuple[list[str], dict[str, object]] | None] = {}


def survey(request: dict[str, Any], loader: Loader) -> dict[str, Any]:
    reached = filter(None, map(loader.functions.get, request["reached"]))
    sites = [site for site in reached if not site["name"].endswith(_UNOBSERVED)]
    names, constructors = {}, []
    for site in sites:
        *owners, name = site["name"].split(".")
        if owners and name in _CONSTRUCTORS:
            constructors.append(site["id"])
            name = owners[-1]
        names[site["id"]] = name
    return {
        "names": names,
        "constructors": constructors,
        "roots": _roots(sites, request["property"], loader),
        "dialect": DIALECT,
        "traits": list(TRAITS),
        "work": _SURVEY_WORK,
    }


def outline(request: dict[str, Any], loader: Loader) -> dict[str, Any]:
    site = loader.functions.get(request["function"])
    work = _FILE_WORK * bool(site and site["path"] not in _files)
    if not site or not (function := _parse(site, loader)):
        return {"text": None, "work": work}
    parameters, positional = function.parameters, function.positional
    receiver = positional[0] if positional[:1] in (["self"], ["cls"]) else None
    try:
        found = {
            "parameters": parameters,
            "positional": positional[bool(receiver) :],
            "receiver": receiver,
            "body": outline_block(function.node.body, function),
            "domain": [
                fact
                for name, strategy in request["domain"].items()
                if name in parameters
                for fact in domain_facts(name, strategy)
            ],
            "aliases": _aliases(function),
            "constants": [
                n for n in loader.constants(site["id"])[0] if type(n) is int and abs(n) < 2**53
            ],
            "is_generator": any(isinstance(n, ast.Yield | ast.YieldFrom) for n in function.nodes),
            "declares_result": function.node.returns is not None,
            "writes_outside": any(_writes_outside(node, parameters) for node in function.nodes),
        }
        text = json.dumps(found)
    except RecursionError:
        text = None
    return {"text": text, "work": work + _LINE_WORK * (site["last_line"] - site["line"] + 1)}


def _writes_outside(node: ast.AST, parameters: list[str]) -> bool:
    in_place = isinstance(node, ast.AugAssign) and base_name(node.target) in parameters
    return in_place or isinstance(node, ast.Global | ast.Nonlocal)


def _aliases(function: Function) -> dict[str, str]:
    names = (node.id for node in function.nodes if isinstance(node, ast.Name))
    targets = {name: function.namespace.get(name) for name in names}
    return {
        name: getattr(target, "__name__", name)
        for name, target in targets.items()
        if type(target) in (types.FunctionType, type)
    }


def _roots(sites: list[FunctionSite], location: dict[str, Any] | None, loader: Loader) -> list[int]:
    """The test; or, where it is not one function, those of its file that assert."""
    nearby = [site for site in sites if location and site["path"] == location["path"]]
    if exact := [site["id"] for site in nearby if location and site["line"] == location["line"]]:
        return exact
    functions = filter(None, (_parse(site, loader) for site in nearby))
    return [each.site["id"] for each in functions if any(map(is_assertion, each.nodes))]


def _parse(site: FunctionSite, loader: Loader) -> Function | None:
    file = _file(site["path"], loader)
    try:
        return Function(site, *file) if file else None
    except (SyntaxError, IndexError):
        return None


def _file(path: str, loader: Loader) -> tuple[list[str], dict[str, object]] | None:
    if path not in _files:
        _files[path] = None
        name = os.path.basename(path)
        for module in list(sys.modules.values()):
            namespace = vars(module) if type(module) is types.ModuleType else {}
            file = namespace.get("__file__")
            if str(file).endswith(name) and loader.relative(str(file)) == path:
                _files[path] = loader.source(str(file)).split("\n"), namespace
                break
    return _files[path]
