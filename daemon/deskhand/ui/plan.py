"""A task's plan on the card: what was done, and what comes after the step that is proposed."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from deskhand.ui import blocks, theme
from deskhand.ui.blocks import Block

MARK_SIZE = 16
INDENT = MARK_SIZE + 8


def done_block(steps: Sequence[str], width: int, most_lines: int) -> Block:
    """The latest are kept, since they lead up to the step that is asked about."""
    kept = _kept(len(steps), most_lines)
    cut = len(steps) - kept
    lines = [f"{_count(cut, 'earlier ' if kept else '')} done"] if cut and most_lines else []
    return blocks.stack([_line("✓", theme.GREEN, text, width) for text in (*lines, *steps[cut:])], 3)


def upcoming_block(steps: Sequence[str], first_number: int, width: int, most_lines: int) -> Block:
    kept = _kept(len(steps), most_lines)
    rows = [
        _line(str(number), theme.GREY, text, width) for number, text in enumerate(steps[:kept], first_number)
    ]
    if (cut := len(steps) - kept) and most_lines:
        rows.append(_line("+", theme.GREY, f"{'and' if kept else 'then'} {_count(cut, 'more ')}", width))
    return blocks.stack(rows, 3)


def _kept(count: int, most_lines: int) -> int:
    """Saying how many were cut takes a line too."""
    return count if count <= most_lines else max(0, most_lines - 1)


def _count(steps: int, kind: str) -> str:
    return f"{steps} {kind}step{'s' * (steps != 1)}"


def _line(symbol: str, colour: str, text: str, width: int) -> Block:
    words = blocks.paragraph(text, width - INDENT, size=13, colour=theme.MUTED, lines=1)

    def paint(painter: QPainter, x: int, y: int) -> None:
        theme.draw_disc(painter, QRectF(x, y + 1, MARK_SIZE, MARK_SIZE), colour, symbol)
        words.paint(painter, x + INDENT, y)

    return Block(words.height, paint)
