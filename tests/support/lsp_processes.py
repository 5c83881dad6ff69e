"""The processes that a server has started."""

import subprocess


def processes():
    """The parent and niceness of each live process."""
    listing = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,nice=,stat="], text=True)
    rows = [line.split() for line in listing.splitlines()]
    return {int(pid): (int(parent), nice) for pid, parent, nice, state in rows if state[0] != "Z"}


def descendants(pid):
    """Nearest first."""
    table, family = processes(), [pid]
    for member in family:
        family += [child for child, (parent, _) in table.items() if parent == member]
    return family[1:]


def megabytes(pid):
    """Resident, or 0 if it is gone."""
    found = subprocess.run(["ps", "-o", "rss=", "-p", str(pid)], capture_output=True, text=True)
    return int(found.stdout or 0) / 1024
