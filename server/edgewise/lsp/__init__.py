"""The language server. Nothing else knows LSP.

`server` starts it, `handlers` takes each message, and `session` decides what follows from it.
"""
