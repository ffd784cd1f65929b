"""The one place that sends input."""

from __future__ import annotations

import itertools
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager
from functools import partial

from deskhand.core.errors import BadInputError, DeskhandError, StoppedError
from deskhand.core.keys import EDITING, Chord
from deskhand.core.polling import poll, tries
from deskhand.desktop import system
from deskhand.desktop.backend import Button
from deskhand.desktop.capture import Camera, MonitorsChangedError
from deskhand.desktop.clipboard import Clipboard
from deskhand.desktop.input import InputDevices
from deskhand.desktop.stack import Managed, WindowBackend
from deskhand.engine import last_look
from deskhand.engine.gate import Approval
from deskhand.engine.inputs import STATES, Input
from deskhand.engine.last_look import Apps, Watch
from deskhand.engine.proposal import Proposal
from deskhand.engine.recheck import watched
from deskhand_parsers.geometry import Point

HOVER = 0.06
KEYS_UP_TIMEOUT = 10.0
FOCUS_TIMEOUT = 2.0
APP_TIMEOUT = 10.0
MAX_LOOKS = 3
# Two clicks on one spot within this time would reach the app as a double click.
DOUBLE_CLICK_TIME = 0.55
# A remote desktop has to hear of new clipboard content before the keys that paste it.
CLIPBOARD_PAUSE = 0.2
POLL = 0.01
DROP_TIMEOUT = 2.0
BUTTONS: dict[str, Button] = {"right_click": "right", "middle_click": "middle"}


class ScreenChangedError(Exception):
    """What was approved is no longer there. Nothing has been pressed."""


class NoCaretError(DeskhandError):
    """A field was clicked, but took no text."""


class KeyboardLostError(DeskhandError):
    typed = 0
    """How many characters had been sent."""


class InputSender:
    def __init__(
        self, devices: InputDevices, windows: WindowBackend, hotkeys: Collection[Chord], key_delay: float
    ) -> None:
        self._devices = devices
        self._windows = windows
        self._hotkeys = hotkeys
        self._key_delay = key_delay
        self._last_click = ((-1, -1), 0.0)
        self._clipboard = Clipboard()
        self.apps = Apps(windows)

    def finish(self) -> None:
        """Puts back what a task borrowed."""
        self.return_clipboard()
        self.apps.forget()

    def return_clipboard(self) -> None:
        self._clipboard.restore()

    def windows(self) -> list[Managed]:
        return self._windows.managed()

    def focus(self) -> int | None:
        return self._windows.focused()

    def vet(self, step: Input) -> None:
        # Escape is a hotkey only while a proposal waits, so it isn't among these.
        if step.keys in self._hotkeys:
            raise BadInputError(
                f"{'+'.join(step.keys)} is one of Deskhand's own hotkeys, which it never presses. "
                "Change that hotkey in the settings if an app needs it."
            )

    def act(
        self,
        approval: Approval,
        *,
        checkpoint: Callable[[], None],
        recheck: Callable[[], None],
        on_input: Callable[[], None],
    ) -> None:
        """Calls `recheck` before pressing, and `on_input` once that and a last look have passed."""
        proposal = approval.proposal
        self.vet(proposal.step)
        for part in filter(None, (proposal, proposal.destination)):
            self._devices.check_reach(part.window.pid)
        self.await_keys_up(checkpoint)
        self._pastes(proposal)
        approval.spend()
        if proposal.step.asks_desktop:
            recheck()
            self._ask_desktop(proposal, on_input)
            return
        if proposal.uses_pointer:
            self._aim(proposal)
        frame = proposal.view.snapshot.frame
        with closing(Camera()) as camera:
            shoot, fields = partial(camera.recapture, frame), last_look.fields_of(proposal)
            try:
                for _ in range(MAX_LOOKS):
                    self._await_app(proposal, checkpoint)
                    context = Watch(shoot, frame, watched(proposal, proposal.view))
                    recheck()
                    carets = Watch(shoot, frame, fields) if fields else None
                    if self._is_ready(proposal, context, checkpoint):
                        break
                else:
                    raise ScreenChangedError("it changed while it was being checked")
            except MonitorsChangedError as error:
                raise ScreenChangedError("the screen's size changed") from error
            self._point(proposal, on_input, checkpoint)
            if carets:
                self._await_caret(proposal, carets, checkpoint)
        if proposal.step.writes or proposal.step.action == "press":
            self._keys(proposal, checkpoint)

    def hover(self, approval: Approval, checkpoint: Callable[[], None]) -> None:
        self.await_keys_up(checkpoint)
        approval.spend()
        x, y = approval.proposal.point
        # Some toolkits start their timer only on a move within the control.
        for point in ((x - 1, y), (x, y)):
            self._devices.move(point)
            time.sleep(POLL)

    def pointer(self) -> Point:
        return self._devices.position()

    def rests_on(self, proposal: Proposal) -> bool:
        return self._devices.position() == proposal.point

    @contextmanager
    def returning_pointer(self) -> Iterator[None]:
        start = self._devices.position()
        yield
        self._devices.move(start)

    def await_keys_up(self, checkpoint: Callable[[], None]) -> None:
        """Waits until the person has let go. A modifier would turn a click or a letter into another."""
        for _ in tries(KEYS_UP_TIMEOUT, POLL):
            checkpoint()
            if not self._devices.anything_held():
                return
        raise StoppedError("A key or mouse button is being held down. Let go of it and try again.")

    def _ask_desktop(self, proposal: Proposal, on_input: Callable[[], None]) -> None:
        step, window = proposal.step, proposal.window.id
        if step.app:
            system.backend().open_apps().start(step.app)
        else:
            if step.arrangement != "minimize":  # so that the person sees what becomes of it
                self._windows.activate(window)
            if step.arrangement == "close":
                self._windows.close_window(window)
            elif state := STATES.get(step.arrangement):
                self._windows.set_state(window, state)
            if step.place:
                self._windows.place(window, step.place)
        on_input()  # last, since a desktop that refuses has changed nothing

    def _aim(self, proposal: Proposal) -> None:
        """Moves to the target. That comes before the re-check, since it can reveal or shift controls."""
        if not self._devices.reaches(proposal.point):
            raise ScreenChangedError("the screen's size changed")
        self._devices.move(proposal.point)
        (x, y), when = self._last_click
        same_spot = max(abs(x - proposal.point[0]), abs(y - proposal.point[1])) < 8
        time.sleep(max(HOVER, same_spot * (when + DOUBLE_CLICK_TIME - time.monotonic())))

    def _await_app(self, proposal: Proposal, checkpoint: Callable[[], None]) -> None:
        if not self.apps.await_idle(proposal.window, proposal.view.snapshot, checkpoint, APP_TIMEOUT):
            raise DeskhandError(f"The app hasn't answered for {APP_TIMEOUT:g} s. Wait for it, and try again.")

    def _is_ready(self, proposal: Proposal, context: Watch, checkpoint: Callable[[], None]) -> bool:
        """Whether all is as it was. The picture comes last, since a change after it goes unseen."""
        checkpoint()
        if self._devices.anything_held():
            raise ScreenChangedError("a key or button was pressed")
        if proposal.uses_pointer and not self.rests_on(proposal):
            raise ScreenChangedError("the mouse was moved")
        return self.apps.is_idle(proposal.window, proposal.view.snapshot) and context.is_unchanged()

    def _require_uncovered(self, proposal: Proposal) -> None:
        if proposal.uses_pointer and (self._windows.at(proposal.point) or 0) != proposal.window.id:
            raise ScreenChangedError("another window covers it")

    def _point(
        self, proposal: Proposal, on_input: Callable[[], None], checkpoint: Callable[[], None]
    ) -> None:
        step, begun = proposal.step, False

        def begin() -> None:
            nonlocal begun
            if not begun:  # the first half of a double click may rightly open a window
                self._require_uncovered(proposal)
                on_input()
                begun = True

        clicks = proposal.target is not None and step.action not in ("hover", "scroll")
        if not clicks:
            begin()
        held = step.keys if clicks or step.action == "scroll" else ()
        with self._devices.modified_by(held), self._devices.before_each_press(begin):
            if step.action == "scroll":
                self._devices.scroll(proposal.point, step.direction, step.notches)
            elif end := proposal.destination:
                self._devices.drag(proposal.point, end.point, partial(self._await_drag, proposal, checkpoint))
            elif clicks:
                button = BUTTONS.get(step.action, "left")
                self._devices.click(proposal.point, button, 2 if step.action == "double_click" else 1)
                self._last_click = proposal.point, time.monotonic()

    def _await_drag(self, drag: Proposal, checkpoint: Callable[[], None]) -> None:
        """Lets the apps at both ends catch up. One that hears of the drop too early ignores it."""
        for part in filter(None, (drag, drag.destination)):
            self.apps.await_idle(part.window, part.view.snapshot, checkpoint, DROP_TIMEOUT)

    def _await_caret(self, proposal: Proposal, fields: Watch, checkpoint: Callable[[], None]) -> None:
        self._await_app(proposal, checkpoint)
        if last_look.caret_stayed_elsewhere(fields, checkpoint):
            self._require_keyboard(proposal, typed=0)
            raise NoCaretError(
                f"The {proposal.name} was clicked, but no caret came into it, so nothing was typed. "
                "Check that it is enabled. If the app draws no caret, click it and type with no target."
            )

    def _require_keyboard(self, proposal: Proposal, typed: int) -> None:
        if self._windows.focused() != proposal.window.id:
            error = KeyboardLostError("The window lost the keyboard, so typing stopped. Check what arrived.")
            error.typed = typed
            raise error

    def _pastes(self, proposal: Proposal) -> bool:
        """Whether the text goes by the clipboard. Raises if it can arrive exactly neither so nor by keys."""
        step = proposal.step
        # Clipboard managers keep what passes through them, so a secret is typed all the same.
        if not step.text or (step.paste and not proposal.secret):
            return bool(step.text)
        if self._devices.can_type(step.text):
            return False
        many_lines = proposal.target is not None and proposal.target.tag == "textarea"
        if proposal.secret or "\t" in step.text or ("\n" in step.text and not many_lines):
            raise DeskhandError(
                "The keyboard can't type this text exactly, and a secret, a Tab or an Enter can't be pasted.",
                fix="Turn Caps Lock off, and keep only keyboard layouts that have all of its characters.",
            )
        return True

    def _keys(self, proposal: Proposal, checkpoint: Callable[[], None]) -> None:
        step, typed = proposal.step, 0
        key_delay = self._key_delay if step.key_delay is None else step.key_delay
        characters = itertools.count()

        def require_keyboard() -> None:
            self._require_keyboard(proposal, typed)

        def guard() -> None:
            self.await_keys_up(checkpoint)
            require_keyboard()

        def guard_character() -> None:
            nonlocal typed
            typed = next(characters)
            guard()

        poll(lambda: self._windows.focused() == proposal.window.id, FOCUS_TIMEOUT, POLL)
        chords = [step.keys] if step.keys else _caret_moves(proposal)
        if pasting := self._pastes(proposal):
            self._clipboard.put(step.text)
            time.sleep(CLIPBOARD_PAUSE)
            chords.append(EDITING.paste)
        with self._devices.before_each_press(require_keyboard):
            for chord in chords:
                due = time.monotonic() + key_delay  # the checks are part of the pause, as between characters
                guard()
                self._devices.press(chord)
                time.sleep(max(0, due - time.monotonic()))
            if step.text and not pasting:
                self._devices.write(step.text, key_delay, guard_character)


def _caret_moves(proposal: Proposal) -> list[Chord]:
    """Returns the keys that go to the text's end, or select it. Ctrl+A won't do: in Tk it means Home."""
    if proposal.target is None:
        return []
    many_lines = proposal.target.tag == "textarea"
    moves = [EDITING.text_end if many_lines else EDITING.line_end]
    if proposal.step.action == "fill":
        *reach, start = EDITING.text_start if many_lines else EDITING.line_start
        moves.append((*reach, "shift", start))
        if not proposal.step.text:
            moves.append(("backspace",))
    return moves
