"""Run a small program with probes in it, and name the edges that it has and takes."""

import ast
import textwrap

from edgewise.workers.python import probes
from edgewise.workers.python.edges import add_probes


class Probed:
    def __init__(self, source, **names):
        self.text = textwrap.dedent(source).lstrip("\n")
        tree = ast.parse(self.text)
        self.tables = add_probes(tree, self.text, "program.py")
        self.functions = {site["name"]: site for site in self.tables["functions"].values()}
        self.edges = {
            edge["id"]: edge for site in self.tables["functions"].values() for edge in site["edges"]
        }
        self.namespace = {"__name__": "program", **names}
        probes.install()
        exec(compile(tree, "program.py", "exec", dont_inherit=True), self.namespace)

    def label(self, probe):
        if probe in self.edges:
            return "{text}: {outcome}".format(**self.edges[probe])
        return "entry" if probe in self.tables["functions"] else "try"

    def labels(self):
        return [self.label(probe) for probe in self.edges]

    def run(self, expression):
        """The edges that evaluating the expression takes, in order."""
        probes.hits.clear()
        probes.apart.clear()
        self.result = eval(expression, self.namespace)
        return [self.label(probe) for probe in probes.hits if probe in self.edges]

    def parents(self, text):
        [parents] = {edge["parents"] for edge in self.edges.values() if edge["text"] == text}
        return {self.label(probe) for probe in parents}

    def ignored(self):
        return {self.label(probe) for probe, edge in self.edges.items() if edge["ignored"]}
