"""The card that explains a proposal and its plan, and the toast that tells how a task ended."""

from __future__ import annotations

import math
import time
from collections.abc import Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from deskhand.core.diagnostics import counted
from deskhand.desktop import system
from deskhand.desktop.wayland import CHOICE_MODIFIERS, is_sway
from deskhand.ipc.messages import Choice, Hotkeys, NoticeEvent, ProposalEvent
from deskhand.ui import blocks, theme
from deskhand.ui.blocks import Block, Hint, key_names
from deskhand.ui.placement import CARD_GAP, Monitor, Size
from deskhand.ui.surface import Surface
from deskhand.ui.theme import Align
from deskhand_parsers.geometry import Box

MARK_SIZE = 16
INDENT = MARK_SIZE + 8
CARD_WIDTH = 400
TOAST_WIDTH = 420
PADDING = 18
HEADING_HEIGHT = 18
FOOTER_PADDING = 12
# The lines for what was done and for what is next, from a card with room down to one with none.
PLAN_LINES = ((3, 4), (1, 2), (1, 1), (0, 0))
TONES = {"done": ("✓", theme.GREEN), "warning": ("!", theme.AMBER), "error": ("×", theme.RED)}


def done_block(steps: Sequence[str], width: int, max_lines: int) -> Block:
    """Lists the latest finished steps, since they lead up to the one that is asked about."""
    kept = _kept(len(steps), max_lines)
    cut = len(steps) - kept
    lines = [f"{counted(cut, 'earlier step' if kept else 'step')} done"] if cut and max_lines else []
    return blocks.stack([_line("✓", theme.GREEN, text, width) for text in (*lines, *steps[cut:])], 3)


def upcoming_block(steps: Sequence[str], first_number: int, width: int, max_lines: int) -> Block:
    kept = _kept(len(steps), max_lines)
    rows = [
        _line(str(number), theme.GREY, text, width) for number, text in enumerate(steps[:kept], first_number)
    ]
    if (cut := len(steps) - kept) and max_lines:
        rows.append(_line("+", theme.GREY, f"{'and' if kept else 'then'} {counted(cut, 'more step')}", width))
    return blocks.stack(rows, 3)


def _kept(count: int, max_lines: int) -> int:
    """Returns how many steps fit. Saying how many were cut takes a line too."""
    return count if count <= max_lines else max(0, max_lines - 1)


def _line(symbol: str, colour: str, text: str, width: int) -> Block:
    words = blocks.paragraph(text, width - INDENT, size=13, colour=theme.MUTED, lines=1)

    def paint(painter: QPainter, x: int, y: int) -> None:
        theme.draw_disc(painter, QRectF(x, y + 1, MARK_SIZE, MARK_SIZE), colour, symbol)
        words.paint(painter, x + INDENT, y)

    return Block(words.height, paint)


def colour_of(proposal: ProposalEvent) -> str:
    if proposal["risk"]:
        return theme.RED
    return theme.VIOLET if len(proposal["choices"]) > 1 else theme.BLUE


def _heading(proposal: ProposalEvent) -> str:
    if len(proposal["choices"]) > 1:
        return "Which one? Press its number"
    done, upcoming = len(proposal.get("done", ())), len(proposal.get("upcoming", ()))
    # With more to come and nothing planned yet, there is no total to give.
    total = f" of {done + 1 + upcoming}" if upcoming or not proposal["more_steps"] else ""
    step = f"step {done + 1}{total}" if done or upcoming else ""
    if proposal["risk"]:
        return f"Careful: {step or 'this step'} is risky"
    return step.capitalize() or "Next step"


def _hints(proposal: ProposalEvent, hotkeys: Hotkeys) -> list[Hint]:
    # The GlobalShortcuts portal can't take a bare key for a moment, so there the answers are chords.
    bare_keys = system.name() != "wayland" or is_sway()
    decline = Hint(key_names(hotkeys["decline" if bare_keys else "stop"]), "Decline")
    count = len(proposal["choices"])
    if count > 1:
        modifiers = [] if bare_keys else key_names("+".join(CHOICE_MODIFIERS))
        return [Hint([*modifiers, *(str(number + 1) for number in range(count))], "Choose"), decline]
    hints = [Hint(key_names(hotkeys["confirm"]), "Do it anyway" if proposal["risk"] else "Confirm"), decline]
    if proposal["more_steps"]:
        hints.append(Hint(key_names(hotkeys["confirm_rest"]), "Approve the rest (risky steps still ask)"))
    return hints


def _choices(choices: list[Choice], width: int, colour: str) -> Block:
    if len(choices) == 1:
        return blocks.paragraph(choices[0]["where"], width, size=13, colour=theme.MUTED, lines=3)
    width -= blocks.DISC_INDENT
    rows = []
    for number, choice in enumerate(choices, start=1):
        name = blocks.paragraph(choice["name"], width, size=14, colour=theme.TEXT, lines=1)
        where = blocks.paragraph(choice["where"], width, size=12, colour=theme.MUTED, lines=1)
        rows.append(blocks.with_disc(str(number), colour, blocks.stack([name, where], 0)))
    return blocks.stack([blocks.space(1), *rows], 6)


class ProposalCard(Surface):
    def __init__(self, proposal: ProposalEvent, hotkeys: Hotkeys, monitor: Monitor) -> None:
        self._colour = colour_of(proposal)
        super().__init__(QColor(self._colour))
        width = min(CARD_WIDTH, monitor.usable.width - 2 * CARD_GAP)
        self._room = room = width - 2 * PADDING
        self._proposal, self._max_height = proposal, monitor.usable.height
        self._deadline = time.monotonic() + proposal["expires_in"]
        summary = blocks.paragraph(proposal["summary"], room, size=17, colour=theme.TEXT, lines=3, bold=True)
        self._body = self._step = blocks.stack(
            [
                blocks.stack([summary, _choices(proposal["choices"], room, self._colour)], 2),
                blocks.callout(proposal["risk"], room, theme.RED),
                blocks.callout(proposal["note"], room, theme.AMBER),
            ],
            9,
        )
        self._hints = blocks.hints(_hints(proposal, hotkeys), room)
        self._footer_height = self._hints.height + 2 * FOOTER_PADDING + 2

    def lay_out(self, plan_lines: tuple[int, int]) -> Size:
        done, upcoming = self._proposal.get("done", []), self._proposal.get("upcoming", [])
        self._body = blocks.stack(
            [
                blocks.space(HEADING_HEIGHT),
                done_block(done, self._room, plan_lines[0]),
                self._step,
                upcoming_block(upcoming, len(done) + 2, self._room, plan_lines[1]),
            ],
            9,
        )
        return self._room + 2 * PADDING, min(self._body.height + 30 + self._footer_height, self._max_height)

    def draw(self, painter: QPainter) -> None:
        self.draw_panel(painter, self._footer_height)
        footer_top = self.height() - self._footer_height
        left = max(0.0, self._deadline - time.monotonic())
        share = left / self._proposal["expires_in"] if left else 0.0
        painter.fillRect(QRectF(2, footer_top, (self.width() - 4) * share, 2), QColor(self._colour))
        self._hints.paint(painter, PADDING, footer_top + FOOTER_PADDING + 1)
        painter.setClipRect(0, 0, self.width(), footer_top)
        self._draw_heading(painter, left)
        self._body.paint(painter, PADDING, 16)

    def _draw_heading(self, painter: QPainter, seconds_left: float) -> None:
        row = QRectF(PADDING, 16, self.width() - 2 * PADDING, HEADING_HEIGHT)
        emblem = QRectF(row.x(), row.y(), HEADING_HEIGHT, HEADING_HEIGHT)
        if self._proposal["risk"]:
            theme.draw_disc(painter, emblem, self._colour, "!")
        else:
            theme.draw_logo(painter, emblem, self._colour)
        heading, words = row.adjusted(HEADING_HEIGHT + 8, 0, 0, 0), _heading(self._proposal)
        theme.draw_text(painter, heading, words, theme.font(12, bold=True), self._colour, Align.AlignLeft)
        countdown = f"{math.ceil(seconds_left)} s left"
        theme.draw_text(painter, row, countdown, theme.font(12), theme.MUTED, Align.AlignRight)


class Toast(Surface):
    def __init__(self, notice: NoticeEvent, monitor: Monitor) -> None:
        symbol, colour = TONES[notice["tone"]]
        super().__init__(QColor(colour))
        width = min(TOAST_WIDTH, monitor.usable.width - 2 * CARD_GAP)
        room = width - 2 * PADDING - blocks.DISC_INDENT
        title = blocks.paragraph(notice["title"], room, size=14, colour=theme.TEXT, lines=2, bold=True)
        words = notice["detail"].replace("\n", " ")  # an error has its fix on a line of its own
        detail = blocks.paragraph(words, room, size=13, colour=theme.MUTED, lines=6)
        self._body = blocks.with_disc(symbol, colour, blocks.stack([title, detail], 2))
        self.resize(width, self._body.height + 28)

    def draw(self, painter: QPainter) -> None:
        self.draw_panel(painter)
        self._body.paint(painter, PADDING, 14)


class WorkingPill(Surface):
    """One line at the screen's edge that says what a task is looking at."""

    def __init__(self) -> None:
        super().__init__(QColor(theme.BLUE))
        self._words = ""

    def say(self, words: str, monitor: Monitor, box: Box) -> None:
        self._words = words
        self.put(monitor, box)
        self.update()

    def draw(self, painter: QPainter) -> None:
        rect, side = QRectF(self.rect()), self.height() - 8
        theme.fill(painter, rect, theme.BLUE, rect.height() / 2)
        theme.fill(painter, theme.inset(rect, 1), theme.PANEL, rect.height() / 2 - 1)
        theme.draw_logo(painter, QRectF(8, 4, side, side), theme.BLUE)
        line = blocks.paragraph(self._words, self.width() - side - 24, size=12, colour=theme.TEXT, lines=1)
        line.paint(painter, side + 14, (self.height() - line.height) // 2)
