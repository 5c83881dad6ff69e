"""Standard input and output as a protocol channel that nothing else can disturb."""

import os
from typing import BinaryIO


def take_stdio() -> tuple[BinaryIO, BinaryIO]:
    """Move both streams to private descriptors. From here on, `print` goes to standard error."""
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    return incoming, outgoing
