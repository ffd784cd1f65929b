"""Shaped windows that the window manager leaves alone, and the monitors they stand on."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QPainter, QPainterPath, QPaintEvent, QRegion, QScreen
from PySide6.QtWidgets import QWidget

from deskhand.desktop import system
from deskhand.ui import theme
from deskhand.ui.native import native
from deskhand.ui.placement import RING_GAP, Monitor
from deskhand_parsers.geometry import Box

PANEL_RADIUS = 12


def _box(rect: QRect) -> Box:
    return Box(rect.x(), rect.y(), rect.x() + rect.width(), rect.y() + rect.height())


def _monitor(screen: QScreen, zoom: float) -> Monitor:
    area = _box(screen.geometry())
    usable = _box(screen.availableGeometry()).overlap(area)
    scale = screen.devicePixelRatio() if native().POINTER_IN_PIXELS else 1
    return Monitor(area, usable if usable.area else area, scale, zoom)


def monitors() -> list[Monitor]:
    """Lists the monitors, the primary one first."""
    zoom = 1.0
    if system.name() == "wayland":
        from deskhand.desktop.wayland.connection import xwayland_zoom

        zoom = xwayland_zoom()
    return [_monitor(screen, zoom) for screen in QGuiApplication.screens()]


def on_monitor(targets: Sequence[Box], monitor: Monitor) -> dict[int, Box]:
    """Returns the targets that show on a monitor, in Qt's coordinates and by their numbers from 1."""
    local = {number: monitor.to_qt(box) for number, box in enumerate(targets, start=1)}
    return {number: box for number, box in local.items() if box.grown(RING_GAP).overlap(monitor.area).area}


def rect_of(box: Box) -> QRect:
    return QRect(box.x1, box.y1, box.width, box.height)


def rounded_region(rect: QRect, radius: int) -> QRegion:
    """Builds a rounded region row by row, since Qt's own rounded regions come out lopsided."""
    radius = min(radius, rect.width() // 2, rect.height() // 2)
    region = QRegion(rect.adjusted(0, radius, 0, -radius))
    for row in range(radius):
        indent = round(radius - (radius**2 - (radius - row - 0.5) ** 2) ** 0.5)
        region = region.united(rect.adjusted(indent, row, -indent, -row))
    return region


class Surface(QWidget):
    """A shaped window: translucent with smooth edges under a compositor, and otherwise opaque.

    The mask is set either way, or a compositor would lay the window's shadow over the target.
    """

    first_painted = Signal()

    def __init__(self, edge: QColor, *, takes_input: bool = False) -> None:
        flags = (
            Qt.WindowType.Tool
            | Qt.WindowType.FramelessWindowHint
            | Qt.WindowType.WindowStaysOnTopHint
            | Qt.WindowType.BypassWindowManagerHint
        )
        if not takes_input:
            flags |= Qt.WindowType.WindowTransparentForInput | Qt.WindowType.WindowDoesNotAcceptFocus
        super().__init__(None, flags)
        self.edge = edge
        self._translucent = native().has_compositor()
        # Masks have hard steps, so they keep this far from corners that can be blended instead.
        self.corner_slack = 5 if self._translucent else 0
        self.setAttribute(Qt.WidgetAttribute.WA_TranslucentBackground, self._translucent)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.painted = False

    @property
    def ready(self) -> bool:
        return self.painted

    def put(self, monitor: Monitor, box: Box, shape: QRegion | None = None) -> None:
        """Shows the window. Its shape is a panel's unless one is given."""
        if self.isVisible() and self.geometry() == rect_of(box):
            self.raise_()
            return
        for screen in QGuiApplication.screens():
            if _box(screen.geometry()) == monitor.area:
                self.setScreen(screen)
        self.setGeometry(rect_of(box))
        self.setMask(shape or rounded_region(self.rect(), PANEL_RADIUS - self.corner_slack))
        native().float_above(self)
        self.show()
        self.raise_()

    def remove(self) -> None:
        self.hide()
        self.deleteLater()

    def draw(self, painter: QPainter) -> None:
        raise NotImplementedError

    def draw_panel(self, painter: QPainter, footer_height: int = 0) -> None:
        """Paints the background, and clips whatever follows to its inside."""
        rect = QRectF(self.rect())
        theme.fill(painter, rect, self.edge.name(), PANEL_RADIUS)
        inside = theme.inset(rect, 2)
        theme.fill(painter, inside, theme.PANEL, PANEL_RADIUS - 2)
        if footer_height:
            top = self.height() - footer_height
            painter.setClipRect(0, top, self.width(), footer_height)
            theme.fill(painter, inside, theme.FOOTER, PANEL_RADIUS - 2)
            painter.fillRect(QRectF(inside.x(), top, inside.width(), 1), QColor(theme.RULE))
        clip = QPainterPath()
        clip.addRoundedRect(inside, PANEL_RADIUS - 2, PANEL_RADIUS - 2)
        painter.setClipPath(clip)

    def paintEvent(self, event: QPaintEvent) -> None:  # noqa: N802
        with QPainter(self) as painter:
            if not self._translucent:
                painter.fillRect(self.rect(), self.edge)
            self.draw(painter)
        if not self.painted:
            self.painted = True
            self.first_painted.emit()
