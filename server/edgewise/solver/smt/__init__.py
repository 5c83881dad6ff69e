"""Encodes queries as SMT-LIB and asks z3, in a process of its own."""
