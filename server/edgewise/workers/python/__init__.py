"""The Python worker. Needs only the standard library, pytest and Hypothesis."""
