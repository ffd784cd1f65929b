"""Reads JSON records one at a time: a published task file is a single array of several hundred MB."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from deskhand.core.errors import BadInputError

CHUNK = 1 << 22
MAX_RECORD_LENGTH = 1 << 28

_BETWEEN = re.compile(r"[\s,]*")


def read_records(path: Path) -> Iterator[object]:
    """The objects of a JSON array, or of JSON Lines."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            yield from _records(file)
    except OSError as error:
        raise BadInputError(f"Can't read {path}: {error.strerror}. Give Mind2Web's task files.") from error
    except UnicodeDecodeError as error:
        raise BadInputError(f"{path} is not UTF-8 text. Give unpacked task files, saved as UTF-8.") from error
    except (ValueError, RecursionError) as error:
        cause = error.msg.removesuffix(" at") if isinstance(error, json.JSONDecodeError) else error
        raise BadInputError(f"{path} is no whole JSON file of tasks: {cause}. Fetch it again.") from error


def _records(file: IO[str]) -> Iterator[object]:
    text, in_array = "", False
    while text or (text := file.read(CHUNK)):
        if text[0] == "{":
            record, text = _first_object(text, file)
            yield record
        elif text[0] == ("]" if in_array else "["):
            text, in_array = text[1:], not in_array
        elif (gap := _BETWEEN.match(text)) and gap.end():
            text = text[gap.end() :]
        else:
            raise ValueError(f"a task should begin at {text[:20]!a}")
    if in_array:
        raise ValueError("it ends before its closing bracket")


def _first_object(text: str, file: IO[str]) -> tuple[object, str]:
    while True:
        try:
            record, end = json.JSONDecoder().raw_decode(text)
        except json.JSONDecodeError:
            # Doubling keeps the repeated attempts linear in all.
            if len(text) > MAX_RECORD_LENGTH or not (more := file.read(max(CHUNK, len(text)))):
                raise
            text += more
        else:
            return record, text[end:]
