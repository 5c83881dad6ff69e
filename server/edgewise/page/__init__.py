"""Campaign reports with pictures, as one page that needs no script and no network."""

from edgewise.page.document import render_outcomes, render_page

__all__ = ["render_outcomes", "render_page"]
