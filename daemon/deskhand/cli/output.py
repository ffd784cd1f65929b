"""Results go to stdout, progress to stderr."""

from __future__ import annotations

import json
import re
from typing import Annotated

import typer

JsonFlag = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def print_json(value: object) -> None:
    print(json.dumps(value), flush=True)


def print_text(text: str) -> None:
    """Prints text without control characters. A terminal would obey those in a window's title."""
    print(re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "\ufffd", text), flush=True)
