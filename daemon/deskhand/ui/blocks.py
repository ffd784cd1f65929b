"""The pieces that cards are stacked from. Their words are painted, so they never become markup."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QTextLayout, QTextOption

from deskhand.ui import theme

# More than any card shows; shaping a whole pasted document would stall the overlay.
MAX_TEXT_LENGTH = 2000
# Direction overrides would let screen text reorder the words around it.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_VISIBLE = {"\n": "↵", "\t": "⇥"}
_KEY_NAMES = {"escape": "Esc", "page_up": "PgUp", "page_down": "PgDn"}
KEY_HEIGHT = 21
DISC_SIZE = 22
DISC_INDENT = DISC_SIZE + 10

if sys.platform == "darwin":
    _KEY_NAMES |= {"alt": "Option", "super": "Cmd", "enter": "Return"}


def key_names(chord: str) -> list[str]:
    """Turns "ctrl+alt+enter" into what the keys' caps say."""
    return [_KEY_NAMES.get(key, key.replace("_", " ").title()) for key in chord.split("+") if key]


def wrap(text: str, font: QFont, width: int, max_lines: int) -> list[str]:
    """Breaks text into lines. The last loses its middle if need be, since a summary ends with its target."""
    if len(text) > MAX_TEXT_LENGTH:
        text = f"{text[: MAX_TEXT_LENGTH // 2]}…{text[-MAX_TEXT_LENGTH // 2 :]}"
    text = _UNPRINTABLE.sub(lambda match: _VISIBLE.get(match[0], "\ufffd"), text)
    option = QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout = QTextLayout(text, font)
    layout.setTextOption(option)
    units = text.encode("utf-16-le")  # Qt counts in UTF-16 units.
    lines: list[str] = []
    layout.beginLayout()
    while len(lines) < max_lines and (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        start = 2 * line.textStart()
        if len(lines) == max_lines - 1:
            rest = units[start:].decode("utf-16-le")
            lines.append(QFontMetrics(font).elidedText(rest, Qt.TextElideMode.ElideMiddle, width))
        else:
            lines.append(units[start : start + 2 * line.textLength()].decode("utf-16-le").rstrip())
    layout.endLayout()
    return lines


class Block(NamedTuple):
    height: int
    paint: Callable[[QPainter, int, int], None]


class Hint(NamedTuple):
    keys: Sequence[str]
    meaning: str
    colour: str = theme.MUTED


def space(height: int) -> Block:
    return Block(height, lambda painter, x, y: None)


def stack(blocks: Sequence[Block], gap: int) -> Block:
    """Joins blocks top to bottom, leaving out the empty ones."""
    shown = [block for block in blocks if block.height]

    def paint(painter: QPainter, x: int, y: int) -> None:
        for block in shown:
            block.paint(painter, x, y)
            y += block.height + gap

    return Block(max(0, sum(block.height + gap for block in shown) - gap), paint)


def indented(body: Block, by: int) -> Block:
    return Block(body.height, lambda painter, x, y: body.paint(painter, x + by, y))


def paragraph(text: str, width: int, *, size: int, colour: str, lines: int, bold: bool = False) -> Block:
    font = theme.font(size, bold=bold)
    rows = wrap(text, font, width, lines) if text else []
    pitch = round(size * 1.38)
    metrics = QFontMetrics(font)
    baseline = (pitch + metrics.capHeight()) // 2

    def paint(painter: QPainter, x: int, y: int) -> None:
        painter.setFont(font)
        painter.setPen(QColor(colour))
        for index, row in enumerate(rows):
            painter.drawText(QPointF(x, y + index * pitch + baseline), row)

    return Block(pitch * len(rows), paint)


def with_disc(symbol: str, colour: str, body: Block) -> Block:
    """Puts a disc before the body, which must leave DISC_INDENT free."""

    def paint(painter: QPainter, x: int, y: int) -> None:
        theme.draw_disc(painter, QRectF(x, y, DISC_SIZE, DISC_SIZE), colour, symbol)
        body.paint(painter, x + DISC_INDENT, y + 1)

    return Block(max(DISC_SIZE, body.height + 1), paint)


def callout(text: str, width: int, colour: str) -> Block:
    """Sets words that must not be missed on a tint of their colour."""
    body = paragraph(text, width - 24, size=13, colour=theme.TEXT, lines=3)
    height = body.height + 14 if body.height else 0

    def paint(painter: QPainter, x: int, y: int) -> None:
        theme.fill(painter, QRectF(x, y, width, height), f"#30{colour[1:]}", 6)
        theme.fill(painter, QRectF(x, y, 3, height), colour, 1.5)
        body.paint(painter, x + 13, y + 7)

    return Block(height, paint)


def hints(items: Sequence[Hint], width: int) -> Block:
    """Lays out key caps with their meanings, in as many rows as they need."""
    cap_font, word_font = theme.font(11, bold=True), theme.font(13)
    caps: list[tuple[QRectF, str]] = []
    words: list[tuple[QRectF, str, str]] = []
    left = top = 0
    for keys, meaning, colour in items:
        cap_widths = [max(KEY_HEIGHT, QFontMetrics(cap_font).horizontalAdvance(key) + 12) for key in keys]
        word_width = QFontMetrics(word_font).horizontalAdvance(meaning) + 4
        if left and left + sum(cap + 3 for cap in cap_widths) + word_width > width:
            left, top = 0, top + KEY_HEIGHT + 8
        for key, cap_width in zip(keys, cap_widths, strict=True):
            caps.append((QRectF(left, top, cap_width, KEY_HEIGHT), key))
            left += cap_width + 3
        words.append((QRectF(left + 4, top, word_width, KEY_HEIGHT - 1), meaning, colour))
        left += word_width + 18

    def paint(painter: QPainter, x: int, y: int) -> None:
        for rect, key in caps:
            cap = rect.translated(x, y)
            face = cap.adjusted(1, 1, -1, -2)
            theme.fill(painter, cap, theme.KEY_EDGE, 5)
            theme.fill(painter, face, theme.KEY, 4)
            theme.draw_text(painter, face, key, cap_font, theme.TEXT, theme.Align.AlignCenter)
        for rect, meaning, colour in words:
            theme.draw_text(painter, rect.translated(x, y), meaning, word_font, colour, theme.Align.AlignLeft)

    return Block(top + KEY_HEIGHT, paint)
