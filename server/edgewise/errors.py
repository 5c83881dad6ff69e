"""Errors whose message is all that the user needs."""


class UserError(Exception):
    """A problem with the user's set-up or request. Shown as its message, with no traceback."""
