"""Batch files: JSON Lines in, one answer or one error a line out."""

from __future__ import annotations

import codecs
import json
import sys
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import IO

from deskhand.cli.output import print_json
from deskhand.cli.progress import progress
from deskhand.core.errors import BadInputError
from deskhand.ipc.wire import MAX_LINE_LENGTH, Message, parse_line


def run_batch(source: Path, what: str, answer: Callable[[Message], Message]) -> None:
    piped = str(source) == "-"
    try:
        opened = nullcontext(sys.stdin.buffer) if piped else source.open("rb")
    except OSError as error:
        raise BadInputError(
            f"Can't read {source}: {error.strerror}. Give a JSON Lines file, or -."
        ) from error
    with opened as file:
        total = None
        if not piped and file.seekable():
            total = sum(1 for _ in _lines(file))
            file.seek(0)
        with progress(what, total) as advance:
            for number, line in _lines(file):
                request: Message = {}
                try:
                    request = _request(line)
                    reply = answer(request)
                except BadInputError as error:
                    reply = {"status": "error", "error": f"Line {number}: {error}"}
                print_json({"id": request.get("id"), **reply})
                advance()


def _request(line: bytes) -> Message:
    request = parse_line(line)
    try:
        json.dumps(request.get("id"), allow_nan=False)
    except ValueError:  # it would be repeated in our answer, which then would be no JSON
        raise BadInputError("“id” is NaN or infinite. Give a string or a plain number.") from None
    return request


def _lines(file: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_LENGTH + 1), b""), 1):
        if number == 1 and line.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise BadInputError("The batch is UTF-16 text. Save it as UTF-8.")
        rest = line
        while len(rest) > MAX_LINE_LENGTH and not rest.endswith(b"\n"):  # skips an overlong line's rest
            rest = file.readline(MAX_LINE_LENGTH + 1)
        if line.removeprefix(codecs.BOM_UTF8).strip():
            yield number, line
