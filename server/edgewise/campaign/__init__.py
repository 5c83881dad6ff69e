"""All work on one property under one deadline. Knows no source language.

`campaign` is the entry and `report` the result. Between them, the `scheduler` gives turns to the
queues of `violations`, `edge_search` and `challenges`, which run inputs on the `bench`. What goes
wrong there passes through `triage` and becomes one of the `witnesses`.
"""
