import random

from edgewise.lsp.files.following import LineShift


def test_a_followed_line_is_the_same_line_even_among_repeated_ones():
    chance, followed = random.Random(0), 0
    for _ in range(3000):
        # Each line has a text, which may repeat, and an identity, which the shift cannot see.
        before = [(chance.choice("abc"), number) for number in range(chance.randrange(8))]
        at = chance.randint(0, len(before))
        if chance.random() < 0.5:
            added = [(chance.choice("abc"), None) for _ in range(chance.randint(1, 3))]
            after = before[:at] + added + before[at:]
        else:
            after = before[:at] + before[at + chance.randint(1, 3) :]
        shift = LineShift([text for text, _ in before], [text for text, _ in after])
        for number, line in enumerate(before):
            if (moved := shift.line(number)) is not None:
                assert after[moved] == line
                followed += 1
    assert followed > 5000


def test_lines_between_two_changes_are_not_guessed_at():
    shift = LineShift(list("abcde"), list("aXcYYe"))
    assert [shift.line(number) for number in range(5)] == [0, None, None, None, 5]
