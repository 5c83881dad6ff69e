"""The monotonic clock, out of reach of tests that patch or freeze `time`."""

import functools
import time

# freezegun replaces every module attribute that is the function itself, so it is wrapped.
monotonic = functools.partial(time.monotonic)
