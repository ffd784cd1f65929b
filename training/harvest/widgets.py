"""What a toolkit says is on the screen, before the pixels have been asked."""

from __future__ import annotations

import json
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from deskhand.desktop.virtual import VirtualDesktop
from deskhand_parsers.geometry import Box
from training.harvest.records import Role


@dataclass
class Widget:
    role: Role | None
    """None for what only holds other widgets."""
    box: Box
    name: str = ""
    description: str = ""
    value: str = ""
    shortcut: str = ""
    disabled: bool = False
    checked: bool = False
    selected: bool = False
    expanded: bool | None = None
    focused: bool = False
    fraction: float | None = None
    """How far a slider or scroll bar has moved."""
    masked: bool = False
    ticks: bool = False
    """Whether it is a menu entry with a place for a tick."""
    unlisted: bool = False
    """Whether its entries are known only from the pixels."""
    bare: bool = False
    """Whether the box leaves out the padding and frame."""
    textual: bool = False
    """Whether what it shows is text, although the text isn't known."""
    stacked: bool = False
    """Whether its children are pages, of which only one shows."""
    children: list[Widget] = field(default_factory=list)

    def descendants(self) -> Iterator[Widget]:
        for child in self.children:
            yield child
            yield from child.descendants()


class Probe:
    """A program on the desktop that answers each line with a line of JSON."""

    def __init__(self, desktop: VirtualDesktop, command: Sequence[str]) -> None:
        self._process = desktop.launch(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=-1)

    def ask(self, request: str) -> list[dict[str, Any]]:
        assert self._process.stdin and self._process.stdout
        self._process.stdin.write(f"{request}\n".encode())
        self._process.stdin.flush()
        line = self._process.stdout.readline()
        return list(json.loads(line))
