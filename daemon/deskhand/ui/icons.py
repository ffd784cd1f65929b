"""The tray's icons. They differ in shape as well as in colour."""

from __future__ import annotations

from typing import Literal

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap

from deskhand.ui import theme

Look = Literal["stopped", "loading", "idle", "working", "waiting", "recording"]
SIZES = (16, 22, 24, 32, 48, 64)


def icon_for(look: Look) -> QIcon:
    icon = QIcon()
    for size in SIZES:
        pixmap = QPixmap(size, size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            _draw(painter, theme.inset(QRectF(pixmap.rect()), size // 16), look)
        icon.addPixmap(pixmap)
    return icon


def _draw(painter: QPainter, rect: QRectF, look: Look) -> None:
    side = rect.width()
    if look == "stopped":
        theme.draw_logo(painter, rect, theme.GREY, hollow=True)
    elif look == "loading":
        theme.fill(painter, rect, theme.GREY, side * 0.26)
        for across in (0.16, 0.41, 0.66):
            dot = QRectF(rect.x() + side * across, rect.y() + side * 0.41, side * 0.18, side * 0.18)
            theme.fill(painter, dot, theme.INK, side * 0.09)
    elif look == "idle":
        theme.draw_logo(painter, rect, theme.BLUE)
    elif look == "working":
        theme.fill(painter, rect, theme.GREEN, side / 2)
        theme.draw_logo(painter, theme.inset(rect, side * 0.1), theme.GREEN)
    elif look == "recording":
        for margin, colour in ((0, theme.RED), (0.12, theme.INK), (0.24, theme.RED)):
            theme.fill(painter, theme.inset(rect, side * margin), colour, side * (0.5 - margin))
    else:
        theme.draw_disc(painter, rect, theme.AMBER, "?")
