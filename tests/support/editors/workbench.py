"""What a person does in VS Code's window. Every step waits for its effect."""

import contextlib
import re
import time

from playwright.sync_api import TimeoutError as NotYet

from support.editors.samples import PATIENCE


def spaced(text):
    """The editor draws spaces as no-break spaces."""
    return re.compile(re.escape(text).replace(r"\ ", r"\s"))


class Workbench:
    def __init__(self, page):
        self.page = page
        self.keyboard = page.keyboard
        self.editor = page.locator(".editor-group-container.active")
        page.locator(".monaco-workbench .statusbar").wait_for()

    def find(self, selector, text=None):
        return self.page.locator(selector).filter(has_text=text, visible=True).first

    def see(self, selector, text=None):
        found = self.find(selector, text)
        found.wait_for()
        return found

    def see_no(self, selector, text=None):
        self.find(selector, text).wait_for(state="detached")

    def until(self, act, target):
        """Menus and hovers close when what they show changes, so a person would try again."""
        end = time.monotonic() + PATIENCE
        while True:
            with contextlib.suppress(NotYet):
                act()
                target.wait_for(timeout=5000)
                return target
            assert time.monotonic() < end, f"{target} never came"
            self.keyboard.press("Escape")

    def _offer(self, query, row):
        def ask():
            self.keyboard.press("F1")
            self.find(".quick-input-box input").fill(query, timeout=5000)

        return self.until(ask, row)

    def pick(self, query, label):
        self._offer(query, self.find(".quick-input-list .monaco-list-row.focused", label))
        self.keyboard.press("Enter")

    def command(self, title):
        self.pick(f">{title}", title)

    def open(self, name):
        exactly = re.compile(f"^{re.escape(name)}$")
        self._offer(name, self.find(".quick-input-list .label-name", exactly)).click()
        self.see(".editor-group-container.active .tab.active .label-name", exactly)
        self.editor.locator(".view-line").first.wait_for()

    def go_to(self, line, column=1):
        self.pick(f":{line}:{column}", f"line {line}")
        self.see_no(".quick-input-widget")
        self.see(".active-line-number", re.compile(f"^{line}$"))

    def line(self, text):
        return self.find(".view-line", spaced(text))

    def status(self, pattern):
        return self.see(".statusbar-item", re.compile(f"Edgewise{pattern}"))

    def lens(self, title):
        return self.find(".codelens-decoration a", spaced(title))

    def answer(self, question, button):
        self.see(".notification-toast", question).get_by_role("button", name=button).click()

    def hover(self, text):
        """The hover at the cursor, once it has this text."""
        return self.until(
            lambda: self.command("Show or Focus Hover"), self.find(".monaco-hover", text)
        )

    def quick_fix(self, title):
        row = self.find(".action-widget .monaco-list-row", title)
        self.until(lambda: self.keyboard.press("Control+."), row)
        # The menu ignores clicks until the mouse has moved over it.
        box = row.bounding_box()
        self.page.mouse.move(box["x"] + 30, box["y"] + box["height"] / 2, steps=3)
        row.click()

    def see_inline(self, pattern):
        """Text that a decoration draws after a line is no part of the page's text."""
        self.page.wait_for_function(
            """pattern => [...document.querySelectorAll(".view-line span")].some(
                span => RegExp(pattern).test(getComputedStyle(span, "::after").content))""",
            arg=pattern,
        )

    def see_gutter_marks(self, count):
        self.page.wait_for_function(
            """n => n === [...document.querySelectorAll(".glyph-margin-widgets > *")].filter(
                mark => getComputedStyle(mark).backgroundImage.includes("partial.svg")).length""",
            arg=count,
        )
