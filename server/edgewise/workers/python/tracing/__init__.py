"""The trace build: shadows record how a run's decisions depend on its choices."""

from edgewise.workers.python.tracing.goals import goal
from edgewise.workers.python.tracing.hooks import install
from edgewise.workers.python.tracing.rewriting import rewrite
from edgewise.workers.python.tracing.serving import serve

__all__ = ["goal", "install", "rewrite", "serve"]
