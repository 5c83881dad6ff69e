"""For each language: the mutations of a source file, and a copy of it with the meter's probes."""

from contest.syntax import javascript, python

LANGUAGES = {"python": python, "typescript": javascript}
