"""What the command's exit status means."""

OK = 0
COUNTEREXAMPLE = 1
ERROR = 2
INTERRUPTED = 130
