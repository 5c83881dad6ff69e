"""Where libraries keep what they can make again."""

import os

_USUAL = ("~/.cache", "~/Library/Caches")


def user_caches() -> list[str]:
    """Some libraries follow the platform and the environment, and some do not."""
    named = (*_USUAL, os.environ.get("XDG_CACHE_HOME", ""))
    folders = map(os.path.expanduser, named)
    return [os.path.realpath(each) for each in folders if os.path.isabs(each)]
