"""Colours, type and the logo. Panels are dark with a bright edge, which reads on any screen."""

from __future__ import annotations

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen, QPolygonF

Align = Qt.AlignmentFlag

INK = "#0d1017"
PANEL = "#1a1e29"
FOOTER = "#13161f"
RULE = "#2d3345"
KEY = "#333a4e"
KEY_EDGE = "#59627d"
TEXT = "#f5f7fc"
MUTED = "#aab3c8"
FAINT = "#7f89a2"

BLUE = "#5aa2ff"
VIOLET = "#b79bff"
GREEN = "#46d393"
AMBER = "#ffc14d"
RED = "#ff6b61"
GREY = "#858d9f"

_POINTER = ((0.33, 0.22), (0.33, 0.72), (0.46, 0.6), (0.55, 0.79), (0.64, 0.75), (0.55, 0.56), (0.72, 0.55))


def font(pixels: int, *, bold: bool = False) -> QFont:
    """Returns the desktop's own typeface at that size."""
    result = QFont()
    result.setPixelSize(pixels)
    result.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    # Coloured subpixel edges assume an opaque window.
    result.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return result


def fill(painter: QPainter, rect: QRectF, colour: str, radius: float) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawRoundedRect(rect, radius, radius)


def inset(rect: QRectF, by: float) -> QRectF:
    return rect.adjusted(by, by, -by, -by)


def draw_text(painter: QPainter, rect: QRectF, text: str, font: QFont, colour: str, align: Align) -> None:
    painter.setFont(font)
    painter.setPen(QColor(colour))
    painter.drawText(rect, align | Align.AlignVCenter, text)


def draw_disc(painter: QPainter, rect: QRectF, colour: str, symbol: str) -> None:
    """Draws a number or sign on a coloured circle."""
    fill(painter, rect, colour, rect.height() / 2)
    draw_text(painter, rect, symbol, font(round(rect.height() * 0.62), bold=True), INK, Align.AlignCenter)


def draw_logo(painter: QPainter, rect: QRectF, colour: str, *, hollow: bool = False) -> None:
    """Draws a pointer on a rounded tile."""
    side = rect.width()
    if hollow:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(colour), side / 11))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(inset(rect, side / 22), side * 0.22, side * 0.22)
    else:
        fill(painter, rect, colour, side * 0.26)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour if hollow else INK))
    painter.drawPolygon(QPolygonF([rect.topLeft() + QPointF(x, y) * side for x, y in _POINTER]))
