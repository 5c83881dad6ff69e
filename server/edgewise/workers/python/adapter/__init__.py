"""The only code that touches Hypothesis's private API."""
