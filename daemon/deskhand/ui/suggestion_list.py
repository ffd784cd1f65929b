"""The rows under the prompt's field, and which of them is picked."""

from __future__ import annotations

from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetrics, QPainter

from deskhand.control.messages import Suggestion
from deskhand.ui import blocks, theme
from deskhand.ui.blocks import Block

ROW_HEIGHT = 32
MARGIN = 8
TEXT_INDENT = 64
DOT_INDENT = 31
DOT_SIZE = 8
COLOURS = {"control": theme.BLUE, "recent": theme.GREY, "command": theme.AMBER}


class SuggestionList:
    def __init__(self) -> None:
        self.rows: list[Suggestion] = []
        self.place: int | None = None
        """None while the words are the person's own."""
        self._outdated = False
        self._owed = 0

    @property
    def picked(self) -> Suggestion | None:
        return None if self.place is None else self.rows[self.place]

    def outdate(self) -> None:
        """The person has typed on, so these rows are for other words."""
        self.place, self._outdated, self._owed = None, True, 0

    def offer(self, rows: list[Suggestion]) -> bool:
        """Says whether that picked one. The list holds still while the person steps through it."""
        if self.picked:
            return False
        self.rows, self._outdated = rows, False
        return bool(self._owed) and self.step(0)

    def step(self, by: int) -> bool:
        """Goes round, by way of the person's own words. A step that outruns the rows waits for them."""
        self._owed += by
        if self._outdated or not self.rows:
            return False
        stops = [None, *range(len(self.rows))]
        self.place, self._owed = stops[(stops.index(self.place) + self._owed) % len(stops)], 0
        return True

    def block(self, width: int) -> Block:
        rows = [_row(row, width, place == self.place) for place, row in enumerate(self.rows)]
        return blocks.stack(rows, 0)


def _row(row: Suggestion, width: int, picked: bool) -> Block:
    room = width - TEXT_INDENT - 2 * MARGIN - 4
    detail_width = min(room // 2, QFontMetrics(theme.font(12)).horizontalAdvance(row["detail"]) + 2)
    words = blocks.paragraph(row["words"], room - detail_width - 12, size=15, colour=theme.TEXT, lines=1)
    detail = blocks.paragraph(row["detail"], detail_width, size=12, colour=theme.MUTED, lines=1)

    def paint(painter: QPainter, x: int, y: int) -> None:
        if picked:
            theme.fill(painter, QRectF(x + MARGIN, y, width - 2 * MARGIN, ROW_HEIGHT), theme.KEY, 7)
        dot = QRectF(x + DOT_INDENT, y + (ROW_HEIGHT - DOT_SIZE) / 2, DOT_SIZE, DOT_SIZE)
        theme.fill(painter, dot, COLOURS[row["kind"]], DOT_SIZE / 2)
        words.paint(painter, x + TEXT_INDENT, y + (ROW_HEIGHT - words.height) // 2)
        detail.paint(painter, x + TEXT_INDENT + room - detail_width, y + (ROW_HEIGHT - detail.height) // 2)

    return Block(ROW_HEIGHT, paint)
