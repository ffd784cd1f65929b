"""Decides which of a person's gestures belong in the job, and passes those on."""

from __future__ import annotations

import logging
import re
import traceback

from deskhand.core.text import same_literal
from deskhand.engine.view import Snapshot
from deskhand.recorder.composer import Composer
from deskhand.recorder.frame_buffer import menus_of
from deskhand.recorder.frame_reader import FrameReader
from deskhand.recorder.gestures import Click, Gesture, Press, Scroll, Typing, text_left_by
from deskhand.recorder.keyboard import Keyboard
from deskhand.recorder.pointing import Pointing

log = logging.getLogger(__name__)

TRAY_STATUS = "Deskhand is recording"
THICKEST_PANEL = 100
# Tooltips are among the ignored boxes too, and only their size tells them from our cards and menu.
TALLEST_TOOLTIP, SHORTEST_MENU = 40, 100
ENDING_COMMAND = re.compile(r"(.*[ /])?deskhand\s+(cancel|stop)\s*")
INTERRUPT = ("ctrl", "c")


class Interpreter:
    def __init__(self, reader: FrameReader, composer: Composer, terminal: int | None) -> None:
        """`terminal` is the window that the recording was started from."""
        self._reader, self._composer, self._terminal = reader, composer, terminal
        self._keyboard = Keyboard(reader, composer)
        self._pointing = Pointing(reader, composer, self._keyboard)
        self._in_tray = self._ending = False
        self._tray_menu: int | None = None
        self._window: int | None = None
        self._arrival = 0
        """How many entries there were when the person came to that window."""
        self._clicks_only = True

    def take(self, gesture: Gesture, interrupted: bool = False) -> None:
        """Adds a gesture to the job. `interrupted` says that Ctrl+C ended the recording just after it."""
        try:
            if not self._is_ours(gesture, interrupted):
                self._interpret(gesture)
        except Exception as error:  # the rest must not be lost over one step
            # Without its message, which could quote what was typed.
            log.debug("%s in\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
            self._keyboard.clicked = None
            self._composer.miss(f"Do a step that Deskhand failed to read ({type(error).__name__})")

    def finish(self) -> None:
        self._keyboard.flush()

    def _interpret(self, gesture: Gesture) -> None:
        self._clicks_only &= isinstance(gesture, Click)
        if self._keyboard.completes(gesture):
            return
        if isinstance(gesture, Click):
            self._pointing.click(gesture)
        elif isinstance(gesture, Scroll):
            self._pointing.scroll(gesture)
        elif isinstance(gesture, Press):
            self._keyboard.press(gesture)
        elif isinstance(gesture, Typing):
            self._keyboard.type(gesture)

    def _is_ours(self, gesture: Gesture, interrupted: bool) -> bool:
        snapshot = gesture.before.snapshot
        if self._in_tray and (_shows_our_menu(snapshot) or snapshot.window(self._tray_menu)):
            return True
        self._in_tray = False
        if isinstance(gesture, Click | Scroll):
            if any(box.holds(gesture.point) and box.height > TALLEST_TOOLTIP for box in snapshot.ignored):
                return True
            window = snapshot.window_at(gesture.point)
            self._come_to(window.id if window else None)
            self._in_tray = isinstance(gesture, Click) and self._opens_tray(gesture)
            return self._in_tray or (window is not None and window.id == self._terminal)
        focus = gesture.focus if isinstance(gesture, Typing) else snapshot.focus
        if focus is not None and (focus == self._terminal or snapshot.window(focus) is None):
            return focus == self._terminal or bool(snapshot.ignored)
        self._come_to(focus)
        return self._ends_recording(gesture, interrupted)

    def _opens_tray(self, click: Click) -> bool:
        before, after = click.before.snapshot, click.after
        panel = before.window_at(click.point)
        if panel and min(panel.box.width, panel.box.height) > THICKEST_PANEL:
            return False
        if _shows_our_menu(after) and not _shows_our_menu(before):
            return True
        # Many desktops draw a tray's menu themselves.
        for menu in menus_of(after, since=before):
            captions = [e.text for e in self._reader.view(after, menu).elements_in(menu)]
            if any(same_literal(caption, TRAY_STATUS) for caption in captions):
                self._tray_menu = menu.id
                return True
        return False

    def _ends_recording(self, gesture: Gesture, interrupted: bool) -> bool:
        """Whether it is Ctrl+C or `deskhand cancel` in another terminal. The way there is left out too."""
        was_ending, self._ending = self._ending, False
        if isinstance(gesture, Typing):
            text = text_left_by([key for key in gesture.keys if isinstance(key, str | tuple)])
            self._ending = bool(ENDING_COMMAND.fullmatch(text))
        chord = gesture.chord if isinstance(gesture, Press) else ()
        if not (self._ending or (interrupted and chord == INTERRUPT)):
            return was_ending and chord == ("enter",)
        if self._clicks_only and self._arrival:
            self._keyboard.clicked = None
            del self._composer.entries[self._arrival :]
        return True

    def _come_to(self, window: int | None) -> None:
        if window != self._window:
            self._keyboard.flush()
            self._window, self._arrival, self._clicks_only = window, len(self._composer.entries), True


def _shows_our_menu(snapshot: Snapshot) -> bool:
    return any(box.height > SHORTEST_MENU for box in snapshot.ignored)
