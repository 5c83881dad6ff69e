"""Edgewise's side of Python projects. Runs none of their code."""
