"""Users' text, made to stay text wherever an editor shows it."""

import re
from functools import lru_cache

LONGEST_TEXT = 2000
MARKUP = re.compile(r"[\\`*_\[\]<>&~|#$@]|:(?=//)|(?<=www)\.")
"""With what makes a bare address a link."""
OWN_MARKDOWN = re.compile(
    r"^(?P<fence>`{3,})text\n(?P<block>.*?)\n(?P=fence)$"
    r"|\\(?P<escaped>.)"
    r"|(?P<code>(?P<ticks>`+)(?!`).+?(?<!`)(?P=ticks)(?!`))"
    r"|\*\*",
    re.DOTALL | re.MULTILINE,
)
# VS Code turns these into links even in plain notifications, where nothing can be escaped.
LINK_JOINT = re.compile(r"\]\((?=command:|file:|https?:)", re.IGNORECASE)


def plain(text: str, limit: int = LONGEST_TEXT) -> str:
    """Of bounded length, without the control characters and lone surrogates that break clients."""
    cut = text if len(text) <= limit else text[: limit - 1] + "…"
    if cut.isprintable():
        return cut
    return "".join(c if c.isprintable() or c in "\n\t" else ascii(c)[1:-1] for c in cut)


def one_line(text: str, limit: int = LONGEST_TEXT) -> str:
    return plain(re.sub(r"\s*\n\s*", " ", text.strip()), limit)


@lru_cache(maxsize=256)
def label(text: str, limit: int) -> str:
    """For lenses and actions, in which VS Code draws `$(name)` as an icon."""
    return one_line(text, limit).replace("$(", "$ (")


def notice(text: str) -> str:
    """For messages and progress."""
    return LINK_JOINT.sub("] (", plain(text))


def escaped(text: str) -> str:
    return MARKUP.sub(r"\\\g<0>", one_line(text))


def code(text: str, limit: int = 300) -> str:
    text = one_line(text, limit)
    fence = _fence(text, 1)
    return f"{fence} {text} {fence}" if "`" in text or not text else f"`{text}`"


def code_block(text: str) -> str:
    fence = _fence(text, 3)
    return f"{fence}text\n{plain(text.rstrip(), 2 * LONGEST_TEXT)}\n{fence}"


def sentence(text: str) -> str:
    """Markdown for a sentence that quotes source in backticks."""
    parts = text.split("`")
    if len(parts) % 2 == 0 or "``" in text:
        return escaped(text)
    return "".join(
        code(part) if index % 2 else MARKUP.sub(r"\\\g<0>", plain(part.replace("\n", " ")))
        for index, part in enumerate(parts)
    )


def without_markup(markdown: str) -> str:
    """The plain text of Markdown that was made with the functions here."""
    return OWN_MARKDOWN.sub(lambda m: m["block"] or m["escaped"] or m["code"] or "", markdown)


def _fence(text: str, shortest: int) -> str:
    longest_run = max(map(len, re.findall("`+", text)), default=0)
    return "`" * max(shortest, longest_run + 1)
