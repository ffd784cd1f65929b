"""Results go to stdout, progress to stderr."""

from __future__ import annotations

import io
import json
import re
import sys
from typing import Annotated

import typer

JsonFlag = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def prepare_streams() -> None:
    """Makes sure that no text can fail to print, which would turn a finished task into a failed command."""
    for stream in (sys.stdout, sys.stderr):
        if not isinstance(stream, io.TextIOWrapper):
            continue
        if sys.platform == "win32" and not stream.isatty():
            # Its own code page lacks most letters, and it would add a second CR to a line of CSV.
            stream.reconfigure(encoding="utf-8", errors="replace", newline="")
        elif stream.errors == "strict":
            stream.reconfigure(errors="replace")


def print_json(value: object) -> None:
    print(json.dumps(value), flush=True)


def print_text(text: str) -> None:
    """Prints text without control characters. A terminal would obey those in a window's title."""
    print(re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "\ufffd", text), flush=True)
