"""Hypotheses from observed values. Knows no source language.

From the source: `survey` chooses functions by the `slices` of their `outlines`, and `subjects`
gives each its points, with the `premises` known there.

From the values: a point's rows make a `table` and a `scene`, `templates` and `guards` propose
formulas, and `selection` keeps those that are news by `implication`. The `ledger` holds it all.
"""
