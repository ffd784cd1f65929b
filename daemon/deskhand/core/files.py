"""Reading a user's file: how much of it, and in which encoding."""

from __future__ import annotations

import codecs
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from deskhand.core.errors import BadInputError

STANDARD_STREAM = Path("-")
BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# Western text has an accent here and there. A run of them is another alphabet, and a pair like this is UTF-8.
NOT_WESTERN = re.compile(rb"[\xa8\xb8\xc0-\xff]{4}|[\xc2\xc3][\x80-\xbf]|\xe2[\x80\x82][\x80-\xbf]")


def read_at_most(path: Path, limit: int, fix: str) -> bytes:
    try:
        if path == STANDARD_STREAM:
            content = sys.stdin.buffer.read(limit + 1)
        elif path.stat().st_size > limit:
            content = None
        else:
            with path.open("rb") as file:
                content = file.read(limit + 1)
    except OSError as error:
        raise BadInputError(f"Can't read {path}: {error.strerror}. Check the file's name.") from error
    if content is None or len(content) > limit:
        size = f"{limit >> 20} MiB" if limit >> 20 else f"{limit >> 10} KiB"
        raise BadInputError(f"{path} is over {size}. {fix}")
    return content


def decoded(content: bytes, path: Path, encoding: str | None = None, fix: str = "Save it as UTF-8.") -> str:
    marked = next((name for mark, name in BYTE_ORDER_MARKS.items() if content.startswith(mark)), None)
    if not (marked or encoding) and 0 in content[:2]:
        encoding = "utf-16-be" if content[0] == 0 else "utf-16-le"
    try:
        return content.decode(marked or encoding or "utf-8").lstrip("\ufeff")
    except UnicodeDecodeError as error:
        position = error.start
    if not (marked or encoding or NOT_WESTERN.search(content)):
        try:
            return content.decode("cp1252")
        except UnicodeDecodeError as error:
            position = error.start
    line = content.count(b"\n", 0, position) + 1
    expected = marked or encoding or "UTF-8, UTF-16 or Windows-1252 throughout"
    raise BadInputError(f"{path}:{line}: the file's encoding is unclear: it isn't {expected}. {fix}")


@contextmanager
def replacing(path: Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    """The file has its old content or all of its new, whenever the process ends."""
    draft = path.with_name(f".{path.name}.draft")
    try:
        with draft.open("w", encoding=encoding, errors="replace", newline="") as file:
            if path.exists():
                draft.chmod(path.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
