"""The properties in each file, found beside the event loop: a parser may have to be installed."""

import asyncio
import contextlib
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import TypeVar
from weakref import WeakKeyDictionary

from edgewise.errors import UserError
from edgewise.lsp.editor import Editor
from edgewise.lsp.files.documents import Document, Documents
from edgewise.lsp.files.following import LineShift
from edgewise.project import Language
from edgewise.runtimes.discovery import find_properties
from edgewise.runtimes.found import FoundProperty, language_of
from edgewise.runtimes.node import analyser, parser

PATIENCE = 2.0
"""Seconds that a request waits for a parser, before it is answered from an earlier text."""

Outline = list[FoundProperty] | None
"""None for text that does not parse."""
Result = TypeVar("Result")


class Outlines:
    def __init__(self, editor: Editor, documents: Documents) -> None:
        self._documents = documents
        self._editor = editor
        self._threads: dict[Language, ThreadPoolExecutor]
        self._threads = defaultdict(lambda: ThreadPoolExecutor(1))
        self._readings: WeakKeyDictionary[Document, asyncio.Task[Outline]] = WeakKeyDictionary()
        self._checked: WeakKeyDictionary[Document, bool] = WeakKeyDictionary()
        self._last_parsed: dict[Path, tuple[Document, list[FoundProperty]]] = {}

    async def of(self, document: Document) -> Outline:
        return await asyncio.shield(self._reading(document))

    async def present(self, path: Path) -> Outline:
        """Of the text as it is on return."""
        while True:
            document = self._documents.get(path)
            outline = await self.of(document)
            if self._documents.get(path) is document:
                return outline

    async def to_show(self, path: Path) -> list[FoundProperty]:
        """Half-typed text keeps its earlier properties, so that lenses do not come and go."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE):
                if (outline := await self.present(path)) is not None:
                    return outline
        document = self._documents.get(path)
        if not (reading := self._reading(document)).done():
            reading.add_done_callback(lambda _: self._editor.refresh_lenses())
        earlier, properties = self._last_parsed.get(path, (document, []))
        shift = LineShift(earlier.lines, document.lines)
        return list(filter(None, map(shift.property, properties)))

    async def is_broken_by_an_edit(self, document: Document) -> bool:
        """Syntax that is refused on disk too may just be newer than our parser."""
        saved = self._documents.saved(document.path)
        return not await self._parses(document) and await self._parses(saved)

    async def with_parser(self, path: Path, work: Callable[[], Result]) -> Result:
        """Each language has its own thread, so that neither waits for the other's parser."""
        thread = self._threads[language_of(path)]
        return await asyncio.get_running_loop().run_in_executor(thread, work)

    def forget(self, path: Path) -> None:
        self._last_parsed.pop(path, None)

    def close(self) -> None:
        parser.abandoned.set()
        for thread in self._threads.values():
            thread.shutdown(wait=False, cancel_futures=True)

    async def read(self, document: Document) -> Outline:
        """Afresh, and without keeping the result."""
        path = document.path
        try:
            return await self.with_parser(path, lambda: find_properties(path, document.source))
        except SyntaxError:
            return None
        except UserError as error:
            self._editor.warn_once(str(error))
            return []

    async def _parses(self, document: Document) -> bool:
        if language_of(document.path) == "python":
            return await self.of(document) is not None
        # Discovery spares JavaScript that holds no property a parse, so that it needs no Node.
        if document not in self._checked:
            ask = partial(analyser.ask, "properties", document.path, document.source)
            try:
                with contextlib.suppress(UserError):
                    await self.with_parser(document.path, ask)
                self._checked[document] = True
            except SyntaxError:
                self._checked[document] = False
        return self._checked[document]

    def _reading(self, document: Document) -> asyncio.Task[Outline]:
        if document not in self._readings:
            self._readings[document] = asyncio.create_task(self._read_and_keep(document))
        return self._readings[document]

    async def _read_and_keep(self, document: Document) -> Outline:
        outline = await self.read(document)
        if outline is not None and document.version is not None:
            self._last_parsed[document.path] = document, outline
        return outline


def property_at(outline: Outline, line: int) -> FoundProperty | None:
    return next((p for p in outline or [] if p.first_line <= line <= p.last_line), None)


def property_named(outline: Outline, name: str) -> FoundProperty | None:
    return next((p for p in outline or [] if name in (p.name, p.selector_name)), None)
