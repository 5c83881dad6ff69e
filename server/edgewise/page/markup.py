"""Builds HTML and SVG. Every string is escaped unless this module made it."""

from collections.abc import Iterable
from html import escape

from edgewise.phrases import printable


class Markup(str):
    """Finished markup, which is not escaped again."""


Content = str | None | Iterable["Content"]


def tag(name: str, kind: str | None = None, /, *content: Content, **attributes: object) -> Markup:
    """`kind` is the class. An attribute that is None or False is left out."""
    pairs = "".join(
        f' {key.replace("_", "-")}="{_text(_value(value))}"'
        for key, value in {"class": kind, **attributes}.items()
        if value is not None and value is not False
    )
    return Markup(f"<{name}{pairs}>{join(content)}</{name}>")


def join(content: Content) -> Markup:
    if isinstance(content, Markup):
        return content
    if content is None or isinstance(content, str):
        return Markup(_text(content or ""))
    return Markup("".join(map(join, content)))


def picture(width: float, height: float, label: str, *content: Content, kind: str = "") -> Markup:
    box = f"0 0 {width:.0f} {height:.0f}"
    return tag(
        "svg",
        kind or None,
        content,
        viewBox=box,
        width=width,
        height=height,
        role="img",
        aria_label=label,
    )


def sentence(text: str) -> Markup:
    """A sentence of a report, whose source is in backticks."""
    parts = text.split("`")
    if len(parts) % 2 == 0:
        return join(text)
    return join(tag("code", None, part) if index % 2 else part for index, part in enumerate(parts))


def _value(value: object) -> str:
    return f"{value:.1f}".removesuffix(".0") if isinstance(value, float) else str(value)


def _text(text: str) -> str:
    return escape(printable(text))
