"""The app in Qt."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QObject, QSocketNotifier, QTimer
from PySide6.QtGui import QColor, QCursor, QFont, QKeyEvent, QMouseEvent, QPalette, QWheelEvent, QWindow
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QComboBox,
    QDialog,
    QLabel,
    QLineEdit,
    QPushButton,
    QWidget,
)

from benchmarks.drift.depot import Depot
from benchmarks.drift.layout import TEXT_SIZE, Control, Look, Pane, Place
from benchmarks.drift.scenarios import CARRIERS


class QtApp(QObject):
    def __init__(self, store: Path, other_inbox: Path) -> None:
        super().__init__()
        self.depot = Depot(self, store, other_inbox)
        self._windows: dict[str, QWidget] = {}
        self._places: dict[str, Place] = {}
        self._widgets: dict[str, Any] = {}
        self._look: Look | None = None

    def show(self, shown: Sequence[Pane], look: Look) -> None:
        if look != self._look:
            self._look = look
            _wear(look)
        names = {control.name for pane in shown for control in pane.controls}
        for name in self._widgets.keys() - names:
            _remove(self._widgets.pop(name))
        for title in self._windows.keys() - {pane.title for pane in shown}:
            _remove(self._windows.pop(title))
            del self._places[title]
        for number, pane in enumerate(shown):
            window = self._windows.get(pane.title) or self._open(pane, shown[:number])
            place = (*pane.corner, *look.scaled((0, 0, *pane.size))[2:])
            if self._places.get(pane.title) != place:
                self._places[pane.title] = place
                window.setGeometry(*place)
            for control in pane.controls:
                widget = self._widgets.get(control.name) or self._make(window, control)
                if control.text:
                    widget.setText(control.text)
                widget.setEnabled(control.enabled)
                widget.setGeometry(*look.scaled(control.place))
                widget.show()
            window.show()
            window.windowHandle().installEventFilter(self)

    def take_keyboard(self, field: str) -> None:
        self._widgets[field].activateWindow()
        self._widgets[field].setFocus()

    def value(self, name: str) -> str:
        widget = self._widgets[name]
        if isinstance(widget, QCheckBox):
            return "yes" * widget.isChecked()
        return str(widget.currentText() if isinstance(widget, QComboBox) else widget.text())

    def pointer(self) -> tuple[int, int]:
        return QCursor.pos().x(), QCursor.pos().y()

    def later(self, seconds: float, call: Callable[[], None]) -> None:
        QTimer.singleShot(round(seconds * 1000), self, call)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:  # noqa: N802
        """Presses and keys are taken at the window, which also sees those on a disabled control."""
        if event.type() == QEvent.Type.Enter and isinstance(watched, QWidget):
            self.depot.arrived(watched.objectName())
        if not isinstance(event, QMouseEvent | QKeyEvent | QWheelEvent) or not isinstance(watched, QWindow):
            return False
        if (window := self._windows.get(watched.title())) is None or QApplication.activePopupWidget():
            return False
        if isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseButtonPress:
            under = window.childAt(event.position().toPoint())
            return not self.depot.pressed((under or window).objectName())
        if isinstance(event, QWheelEvent):
            self.depot.scrolled(watched.title())
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.text() > "\x1b":
            self.depot.typed((window.focusWidget() or window).objectName())
        return False

    def _open(self, pane: Pane, below: Sequence[Pane]) -> QWidget:
        window = QDialog(self._windows[below[-1].title], modal=True) if below else QWidget()
        window.setWindowTitle(pane.title)
        window.setObjectName(pane.title)
        self._windows[pane.title] = window
        return window

    def _make(self, window: QWidget, control: Control) -> Any:
        name, depot = control.name, self.depot
        kinds = {"label": QLabel, "button": QPushButton, "field": QLineEdit, "box": QCheckBox}
        widget = self._widgets[name] = kinds.get(control.kind, QComboBox)(window)
        widget.setObjectName(name)
        widget.installEventFilter(self)
        if isinstance(widget, QPushButton):
            widget.clicked.connect(lambda: depot.activated(name))
        elif isinstance(widget, QLineEdit):
            widget.textChanged.connect(lambda: depot.edited(name))
        elif isinstance(widget, QCheckBox):
            widget.toggled.connect(lambda: depot.edited(name))
        elif isinstance(widget, QComboBox):
            widget.addItems(CARRIERS)
            widget.currentTextChanged.connect(lambda: depot.edited(name))
        return widget


def _remove(widget: QWidget) -> None:
    widget.hide()
    widget.deleteLater()


def _wear(look: Look) -> None:
    theme, role = look.theme, QPalette.ColorRole
    palette = QPalette(QColor(theme.button), QColor(theme.paper))
    palette.setColor(role.Base, QColor(theme.field))
    for text in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(text, QColor(theme.ink))
        palette.setColor(QPalette.ColorGroup.Disabled, text, QColor(theme.faint))
    font = QFont(look.font)
    font.setPixelSize(round(TEXT_SIZE * look.scale))
    QApplication.setPalette(palette)
    QApplication.setFont(font)
    for widget in QApplication.allWidgets():
        widget.setPalette(palette)
        widget.setFont(font)


def main(store: Path, inbox: Path, other_inbox: Path) -> None:
    application = QApplication(["depot", "-style", "fusion"])
    application.setQuitOnLastWindowClosed(False)
    app, orders = QtApp(store, other_inbox), inbox.open("r+b", buffering=0)
    notifier = QSocketNotifier(orders.fileno(), QSocketNotifier.Type.Read)
    notifier.activated.connect(lambda: app.depot.obey(orders.readline().decode()))
    application.exec()


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
