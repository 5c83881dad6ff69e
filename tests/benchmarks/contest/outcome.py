"""What one search by any tool came to."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Outcome:
    started: float
    """The time of day of the first execution."""
    startup: float
    """Seconds from the launch to the first execution."""
    seconds: float
    """From the first execution to the first failing one, or to the end."""
    executions: int | None = None
    arguments: str | None = None
    """Source for the failing input, if there is one."""
    imports: tuple[str, ...] = ()
    origin: str | None = None
    """The part of Edgewise that found it."""
    note: str = ""
    """What went wrong."""
