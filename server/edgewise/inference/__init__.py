"""Hypotheses from observed values. Knows no source language."""
