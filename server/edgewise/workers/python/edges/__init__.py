"""Rewrite a module so that it reports each edge that it takes, and describe those edges."""

from __future__ import annotations

import ast

from edgewise.workers.python.edges.constants import module_constants
from edgewise.workers.python.edges.module import Module
from edgewise.workers.python.edges.scopes import Scope
from edgewise.workers.python.edges.sites import Tables

__all__ = ["Tables", "add_probes"]


def add_probes(tree: ast.Module, text: str, relative_path: str) -> Tables:
    """Change `tree`, which was parsed from `text`, in place. Lines of `text` end in `\\n`."""
    module = Module(tree, text, relative_path)
    module.tables["module_constants"] = module_constants(tree)
    Scope(module).find_functions(tree)
    return module.tables
