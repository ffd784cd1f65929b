"""The box that a task is typed into, with its suggestions. Each is used once, so no words outlive it."""

from __future__ import annotations

import time

from PySide6.QtCore import QEvent, QObject, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QFontMetrics, QKeyEvent, QPainter
from PySide6.QtWidgets import QLineEdit, QWidget

from deskhand.ipc.messages import NUMBERS, Suggestion, is_command
from deskhand.ui import blocks, theme
from deskhand.ui.blocks import Block, Hint, wrap
from deskhand.ui.native import native
from deskhand.ui.placement import Size
from deskhand.ui.surface import Surface

FOCUS_TIMEOUT = 2.0
ROW_HEIGHT = 32
MARGIN = 8
TEXT_INDENT = 64
DOT_INDENT = 31
DOT_SIZE = 8
COLOURS = {"control": theme.BLUE, "recent": theme.GREY, "command": theme.AMBER}
WIDTH = 660
NUMBERED_WIDTH = 500
FIELD_HEIGHT = 68
FOOTER_PADDING = 11
LOGO_SIZE = 30
PADDING = 20
TEXT_LEFT = PADDING + LOGO_SIZE + 12
MAX_HINT_WIDTH = 300
EXAMPLES = 'Try: click Save, or type "Zoë" into Name'
NUMBERED_EXAMPLES = 'Try: 12, or type "Zoë" into 12'
FIELD_STYLE = f"""background: {theme.PANEL}; color: {theme.TEXT}; placeholder-text-color: {theme.FAINT};
    selection-background-color: {theme.BLUE}; selection-color: {theme.INK}"""
CLOSING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape)
STEPS: dict[int, int] = {Qt.Key.Key_Down: 1, Qt.Key.Key_Tab: 1, Qt.Key.Key_Up: -1, Qt.Key.Key_Backtab: -1}


class KeyboardFocus(QObject):
    """Takes the keyboard, which window managers refuse to a process that the user never touched."""

    taken = Signal()
    lost = Signal()
    refused = Signal()

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.held = False
        self._window = window
        self._holder_before = native().keyboard_holder()
        self._give_up_at = time.monotonic() + FOCUS_TIMEOUT
        self._watch = QTimer(self, interval=10)
        self._watch.timeout.connect(self._check)
        self._watch.start()

    def release(self) -> None:
        self._watch.stop()
        if native().has_keyboard(self._window):
            native().give_keyboard(self._holder_before)

    def _check(self) -> None:
        # Qt also reports a lost focus for any global shortcut, such as a volume key, so ask the system.
        focused = native().has_keyboard(self._window)
        if self.held:
            if not focused:
                self.lost.emit()
        elif focused and self._window.isActiveWindow() and self._is_free():
            self.held = True
            self._watch.setInterval(100)
            self.taken.emit()
        elif time.monotonic() > self._give_up_at:
            self.refused.emit()
        elif not focused:
            native().take_keyboard(self._window)

    def _is_free(self) -> bool:
        """False while an open menu has grabbed the keyboard: it would take the words as its shortcuts."""
        window = self._window.windowHandle()
        free = window.setKeyboardGrabEnabled(True)
        window.setKeyboardGrabEnabled(False)
        return free


class SuggestionList:
    def __init__(self) -> None:
        self.rows: list[Suggestion] = []
        self.index: int | None = None
        """None while the words are the person's own."""
        self._outdated = False
        self._pending = 0

    @property
    def picked(self) -> Suggestion | None:
        return None if self.index is None else self.rows[self.index]

    def outdate(self) -> None:
        """Marks the rows as stale, because the person has typed on."""
        self.index, self._outdated, self._pending = None, True, 0

    def offer(self, rows: list[Suggestion]) -> bool:
        """Replaces the rows unless one is picked. True if a pending step has now picked one."""
        if self.picked:
            return False
        self.rows, self._outdated = rows, False
        return bool(self._pending) and self.step(0)

    def step(self, by: int) -> bool:
        """Moves the pick, wrapping through the person's own words. False if it must wait for fresh rows."""
        self._pending += by
        if self._outdated or not self.rows:
            return False
        stops = [None, *range(len(self.rows))]
        self.index, self._pending = stops[(stops.index(self.index) + self._pending) % len(stops)], 0
        return True

    def block(self, width: int) -> Block:
        rows = [_row(row, width, index == self.index) for index, row in enumerate(self.rows)]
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


class Prompt(Surface):
    changed = Signal()
    enter_pressed = Signal(float)
    """With the seconds since the words last changed, by the keyboard's own clock."""
    submitted = Signal()
    dismissed = Signal()
    forgotten = Signal(str)
    nudged = Signal()
    """Among the numbers, the keys that would pick a suggestion move the prompt instead."""

    def __init__(self) -> None:
        super().__init__(QColor(theme.BLUE), takes_input=True)
        self.keyboard = KeyboardFocus(self)
        self.suggestions = SuggestionList()
        self.numbered = False
        self.note = ""
        self.enter = ""
        """What Enter does at once. Empty while it leads to a question."""
        self._own_words = ""
        self._closing_key: int | None = None
        self._key_ms = self._change_ms = 0
        self._body = self._hints = blocks.space(0)
        self._field = self._make_field()

    @property
    def ready(self) -> bool:
        return self.painted and self.keyboard.held

    @property
    def words(self) -> str:
        return self._field.text().strip()

    @property
    def control(self) -> int | None:
        picked = self.suggestions.picked
        return picked["control"] if picked else None

    def begin_numbers(self) -> None:
        self.numbered, self.suggestions, self.note = True, SuggestionList(), ""
        self._field.clear()
        self._field.setPlaceholderText(NUMBERED_EXAMPLES)

    def offer(self, rows: list[Suggestion]) -> None:
        if self.suggestions.offer(rows):
            self._show_words()

    def lay_out(self, room: int) -> Size:
        width = min(NUMBERED_WIDTH if self.numbered else WIDTH, room)
        self.edge = QColor(theme.GREEN if self.enter else theme.BLUE)
        self._field.setGeometry(TEXT_LEFT, 12, width - TEXT_LEFT - PADDING, FIELD_HEIGHT - 22)
        note = blocks.paragraph(self.note, width - TEXT_LEFT - PADDING, size=13, colour=theme.AMBER, lines=2)
        body = blocks.stack([self.suggestions.block(width), blocks.indented(note, TEXT_LEFT + 2)], 6)
        self._body = blocks.stack([body, blocks.space(bool(body.height))], 7)
        self._hints = blocks.hints(self._keys(), width - 2 * PADDING)
        self.update()
        return width, FIELD_HEIGHT + self._body.height + self._footer_height

    def remove(self) -> None:
        self._field.removeEventFilter(self)
        self.keyboard.release()
        super().remove()

    @property
    def _footer_height(self) -> int:
        return self._hints.height + 2 * FOOTER_PADDING + 1

    def _keys(self) -> list[Hint]:
        enter = Hint(["Enter"], "Show the numbers" if is_command(self.words, NUMBERS) else "Ask me first")
        if self.enter:
            (doing,) = wrap(f"{self.enter} now", theme.font(13), MAX_HINT_WIDTH, 1)
            enter = Hint(["Enter"], doing, theme.GREEN)
        picked = self.suggestions.picked
        if picked and picked["kind"] == "recent":
            others = [Hint(["Shift", "Del"], "Forget")]
        elif self.numbered:
            others = [Hint(["Tab"], "Move")]
        else:
            others = [Hint(["↑", "↓", "Tab"], "Pick")] if self.suggestions.rows else []
        return [enter, *others, Hint(["Esc"], "Close")]

    def _make_field(self) -> QLineEdit:
        field = QLineEdit(self)
        field.setFrame(False)
        field.setFont(theme.font(20))
        field.setPlaceholderText(EXAMPLES)
        field.setAccessibleName("What should Deskhand do?")
        field.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        # Asks input methods not to learn from what is typed.
        field.setInputMethodHints(Qt.InputMethodHint.ImhSensitiveData)
        field.setStyleSheet(FIELD_STYLE)
        field.installEventFilter(self)
        field.textEdited.connect(self._edited)
        field.setFocus()
        return field

    def _edited(self, text: str) -> None:
        self._own_words = text
        self.suggestions.outdate()
        self._show_words()

    def _show_words(self) -> None:
        picked = self.suggestions.picked
        if (words := picked["words"] if picked else self._own_words) != self._field.text():
            self._field.setText(words)
        self._change_ms = self._key_ms
        self.changed.emit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:  # noqa: N802
        if not isinstance(event, QKeyEvent):
            return False
        if event.key() in CLOSING_KEYS:
            self._close_on(event)
            return True
        if event.type() != QEvent.Type.KeyPress:
            return False
        self._key_ms = event.timestamp()
        return self._pick_on(event)

    def _pick_on(self, event: QKeyEvent) -> bool:
        picked, shifted = self.suggestions.picked, event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if event.key() in STEPS:
            if self.numbered:
                self.nudged.emit()
            elif self.suggestions.step(STEPS[event.key()]):
                self._show_words()
        elif event.key() == Qt.Key.Key_Delete and shifted and picked and picked["kind"] == "recent":
            self.suggestions.rows.remove(picked)
            self.suggestions.outdate()
            self.forgotten.emit(picked["words"])
            self._show_words()
        else:
            return False
        return True

    def _close_on(self, event: QKeyEvent) -> None:
        """Closes the prompt once the key is released, since a held key would repeat into the app below."""
        if event.isAutoRepeat():
            return
        if event.type() == QEvent.Type.KeyPress:
            self._closing_key = event.key()
            if event.key() != Qt.Key.Key_Escape:
                self.enter_pressed.emit((event.timestamp() - self._change_ms) / 1000)
        elif event.type() == QEvent.Type.KeyRelease and event.key() == self._closing_key:
            self._closing_key = None
            if event.key() == Qt.Key.Key_Escape:
                self.dismissed.emit()
            elif self.words:
                self.submitted.emit()

    def draw(self, painter: QPainter) -> None:
        self.draw_panel(painter, self._footer_height)
        logo = QRectF(PADDING, (FIELD_HEIGHT - LOGO_SIZE) // 2 + 1, LOGO_SIZE, LOGO_SIZE)
        theme.draw_logo(painter, logo, self.edge.name())
        self._body.paint(painter, 0, FIELD_HEIGHT)
        self._hints.paint(painter, PADDING, self.height() - self._footer_height + FOOTER_PADDING)
