"""Short content hashes that workers and the core compute alike."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable

from edgewise.source_text import normalised


def digest(*parts: str) -> str:
    joined = "\0".join(parts).encode("utf-8", "surrogatepass")
    return hashlib.blake2b(joined, digest_size=6).hexdigest()


def source_digest(text: str) -> str:
    """The same for a file on disk and in an editor, whatever its BOM and line endings."""
    return digest(normalised(text))


def input_id(tokens: Iterable[str], example: int | None = None) -> str:
    return digest(str(example), *tokens)
