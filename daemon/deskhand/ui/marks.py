"""Rings around targets, their numbers, and pictures of the menus that they stand in."""

from __future__ import annotations

from collections.abc import Mapping
from functools import reduce

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QImage, QPainter, QPen, QRegion

from deskhand.ui import theme
from deskhand.ui.placement import BADGE_SIZE, RING_WIDTH, Monitor, place_badges, place_labels, ring_around
from deskhand.ui.surface import Surface, rect_of, rounded_region
from deskhand_parsers.geometry import Box

# Any rounder, and the ring's inner corners would touch the target's.
RADIUS = 9
LABEL_HEIGHT = 15
LABEL_FONT_SIZE = 11


def _relative(boxes: list[Box], window: Box) -> list[QRect]:
    return [rect_of(box.moved(-window.x1, -window.y1)) for box in boxes]


class Marks(Surface):
    """One window for all the marks on a monitor; its mask leaves the targets themselves open."""

    def __init__(self, targets: Mapping[int, Box], monitor: Monitor, colour: str, *, numbered: bool) -> None:
        """The targets are keyed by their numbers, in Qt's coordinates."""
        super().__init__(QColor(colour).darker(135))
        rings = [ring_around(target, monitor.area) for target in targets.values()]
        badges = place_badges(rings, monitor.area) if numbered else []
        self.boxes = [*rings, *badges]
        window = Box.around(self.boxes).overlap(monitor.area)
        self._colour = colour
        self._rings = _relative(rings, window)
        self._badges = dict(zip(targets, _relative(badges, window), strict=False))
        self.put(monitor, window, self._shape())

    def recolour(self, colour: str) -> None:
        if colour != self._colour:
            self._colour, self.edge = colour, QColor(colour).darker(135)
            self.update()

    def _shape(self) -> QRegion:
        shape = QRegion()
        for ring in self._rings:
            hole = ring.adjusted(RING_WIDTH, RING_WIDTH, -RING_WIDTH, -RING_WIDTH)
            outer = rounded_region(ring, RADIUS - self.corner_slack)
            inner = rounded_region(hole, RADIUS - RING_WIDTH + self.corner_slack)
            shape = shape.united(outer.subtracted(inner))
        for badge in self._badges.values():
            shape = shape.united(rounded_region(badge, BADGE_SIZE // 2 - self.corner_slack))
        return shape

    def draw(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        middle = RING_WIDTH / 2
        # A bright line between two darker ones shows on every background, its own colour included.
        for colour, width in ((self.edge, RING_WIDTH), (QColor(self._colour), RING_WIDTH - 2)):
            painter.setPen(QPen(colour, width))
            for ring in self._rings:
                painter.drawRoundedRect(theme.inset(QRectF(ring), middle), RADIUS - middle, RADIUS - middle)
        for number, badge in self._badges.items():
            theme.fill(painter, QRectF(badge), self.edge.name(), BADGE_SIZE / 2)
            theme.draw_disc(painter, theme.inset(QRectF(badge), 1), self._colour, str(number))


class Labels(Surface):
    """A small tag with its number on each of a monitor's controls."""

    def __init__(self, controls: Mapping[int, Box], monitor: Monitor) -> None:
        super().__init__(QColor(theme.INK))
        self._font = theme.font(LABEL_FONT_SIZE, bold=True)
        metrics = QFontMetrics(self._font)
        sizes = [(metrics.horizontalAdvance(str(number)) + 6, LABEL_HEIGHT) for number in controls]
        spots = place_labels(list(controls.values()), sizes, monitor.area)
        window = Box.around(spots)
        self._tags = dict(zip(controls, _relative(spots, window), strict=True))
        self.put(monitor, window, reduce(QRegion.__add__, self._tags.values(), QRegion()))

    def draw(self, painter: QPainter) -> None:
        for number, tag in self._tags.items():
            painter.fillRect(tag, self.edge)
            painter.fillRect(tag.adjusted(1, 1, -1, -1), QColor(theme.AMBER))
            theme.draw_text(painter, QRectF(tag), str(number), self._font, theme.INK, theme.Align.AlignCenter)


class Still(Surface):
    """A picture of a menu, where that stood before it had to give up the keyboard."""

    def __init__(self, png: bytes, monitor: Monitor, box: Box) -> None:
        super().__init__(QColor(theme.INK))
        self._picture = QImage.fromData(png)
        self.put(monitor, box, QRegion(0, 0, box.width, box.height))

    def draw(self, painter: QPainter) -> None:
        painter.drawImage(self.rect(), self._picture)
