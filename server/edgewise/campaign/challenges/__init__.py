"""The search against hypotheses: observing values, and trying to break what was inferred."""
