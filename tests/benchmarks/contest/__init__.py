"""Edgewise beside its peers, on public bugs, on mutants and on edges. See docs/comparison.md."""
