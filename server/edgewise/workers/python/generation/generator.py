"""Fresh choices of every type, in a style that changes from one input to the next."""

from __future__ import annotations

from random import Random

from edgewise.workers.python.generation.binaries import Binaries
from edgewise.workers.python.generation.dictionary import Dictionary
from edgewise.workers.python.generation.floats import Floats
from edgewise.workers.python.generation.integers import Integers
from edgewise.workers.python.generation.strings import Strings

# Below zero, values are spread evenly, as a bug at a single date or code needs.
_TINY = (-0.45, -0.45, 0.0, 0.0, 0.0, 0.0, 0.1, 0.3, 0.6, 0.95)
# A collection goes on with its own probability raised to one of these powers.
_BREVITY = (0.3, 0.7, 1.0, 1.0, 1.0, 1.5, 2.0, 2.0, 3.0, 3.0, 4.0, 6.0)
_RARE = (0.0, 0.02, 0.05, 0.1, 0.2)
# Past this many bytes an input's collections wind down. Larger sizes are rarer in proportion,
# so that each gets a like share of the time.
_ROOM = (*[80] * 8, *[160] * 6, *[320] * 4, 640, 640, 1300, 4000)
# Whether strings are short, and how often one is a whole word or repeats an earlier one.
_TEXT_STYLES = (
    *[(False, 0.07, 0.08)] * 8,
    *((False, 0.7, 0.15), (False, 0.3, 0.5), (True, 0.5, 0.2), (True, 0.05, 0.5)),
)


class Generator:
    def __init__(self, random: Random) -> None:
        self.dictionary = Dictionary()
        self.integers = Integers(random, self.dictionary)
        self.floats = Floats(random, self.dictionary)
        self.strings = Strings(random, self.dictionary)
        self.binaries = Binaries(random, self.dictionary)
        self.integer = self.integers.draw
        self.real = self.floats.draw
        self.text = self.strings.draw
        self.binary = self.binaries.draw
        self.random = random.random
        self._brevity = 1.0
        self._rare = 0.0
        self._room = _ROOM[0]

    def restyle(self, small: bool = False) -> None:
        random = self.random
        self.integers.tiny = self.floats.tiny = _TINY[int(random() * len(_TINY))]
        self._brevity = 5.0 if small else _BREVITY[int(random() * len(_BREVITY))]
        self._rare = 0.2 if small else _RARE[int(random() * len(_RARE))]
        self._room = _ROOM[int(random() * len(_ROOM))]
        short, wordy, echoing = _TEXT_STYLES[int(random() * len(_TEXT_STYLES))]
        for texts in (self.strings, self.binaries):
            texts.small, texts.wordy, texts.echoing = small or short, wordy, echoing
            texts.pieces = None

    def boolean(self, probability: float, size: int) -> bool:
        if probability > 0.5:
            probability **= self._brevity if size < self._room else 8
        elif probability < self._rare:
            probability = self._rare  # Such as a state machine's chance to stop early.
        return self.random() < probability
