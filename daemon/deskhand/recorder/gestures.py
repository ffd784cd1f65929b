"""Joins presses and keys into clicks, drags, scrolls and runs of typing. Nothing here reads the screen."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field

from deskhand.core.keys import EDITING, Chord, Direction
from deskhand.desktop.events import ButtonEvent, InputEvent, KeyEvent, MoveEvent, WheelEvent
from deskhand.engine.view import Snapshot
from deskhand.recorder.frame_buffer import FrameBuffer, Shot, menus_of
from deskhand_parsers.geometry import Point

Key = str | Chord
"""Text, or a key that edits."""

SELECT_ALL, BACKSPACE, DELETE = ("ctrl", "a"), ("backspace",), ("delete",)
MOVES = ("left", "right", "home", "end")
DOUBLE_CLICK_TIME = 0.4
SLIP = 6
SCROLL_REACH = 60
# By then an app has drawn what was typed, and a window that a key opened has the keyboard.
CATCHING_UP = 0.35
PASTES = (EDITING.paste, ("shift", "insert"))
COPIES = (("ctrl", "c"), ("ctrl", "x"), ("ctrl", "insert"))


def edits(chord: Chord) -> bool:
    modifiers, key = set(chord[:-1]), chord[-1]
    if key in MOVES:
        return modifiers <= {"ctrl", "shift"}
    return chord in (SELECT_ALL, DELETE) or (key == "backspace" and modifiers <= {"ctrl", "shift"})


def text_left_by(keys: Sequence[Key]) -> str:
    """Returns what the keys leave in a field that was empty."""
    text, caret, anchor = "", 0, 0
    for key in keys:
        start, end = sorted((caret, anchor))
        if key == SELECT_ALL:
            anchor, caret = 0, len(text)
        elif isinstance(key, tuple) and key[-1] in MOVES:
            collapses = start < end and key in (("left",), ("right",))
            caret = (start if key == ("left",) else end) if collapses else _moved(text, caret, key)
            anchor = anchor if "shift" in key else caret
        else:
            if isinstance(key, tuple) and start == end:
                way = "right" if key == DELETE else "left"
                start, end = sorted((caret, _moved(text, caret, (*key[:-1], way))))
            added = key if isinstance(key, str) else ""
            text = text[:start] + added + text[end:]
            caret = anchor = start + len(added)
    return text


def tidied(keys: Sequence[Key]) -> list[Key]:
    """Joins characters, and leaves out slips that Backspace took back."""
    result: list[Key] = []
    for key in keys:
        last = result[-1] if result else None
        if isinstance(last, str) and isinstance(key, str):
            result[-1] = last + key
        elif isinstance(last, str) and key == BACKSPACE and len(last) > 1:
            result[-1] = last[:-1]
        elif isinstance(last, str) and key == BACKSPACE:
            result.pop()
        else:
            result.append(key)
    return result


def _moved(text: str, caret: int, chord: Chord) -> int:
    key = chord[-1]
    if key in ("home", "end"):
        return 0 if key == "home" else len(text)
    passed = text[:caret][::-1] if key == "left" else text[caret:]
    jump = re.match(r"\W*\w*" if "ctrl" in chord else ".?", passed, re.S)
    assert jump is not None
    return caret + (-1 if key == "left" else 1) * jump.end()


@dataclass(eq=False)
class Gesture:
    time: float
    """Of its last event."""
    before: Shot
    after: Snapshot
    """The screen just before whatever came next. Until that comes, it is the screen before."""


@dataclass(eq=False)
class Click(Gesture):
    point: Point
    button: str
    held: Chord
    unhovered: Snapshot
    hurried: bool = False
    """The screen wasn't seen between the click before and this one."""
    count: int = 1
    dropped: tuple[Shot, Point] | None = None
    """Where it was let go, if it was a drag."""


@dataclass(eq=False)
class Scroll(Gesture):
    point: Point
    direction: Direction
    held: Chord
    notches: int = 1


@dataclass(eq=False)
class Press(Gesture):
    chord: Chord = field(repr=False)


@dataclass(eq=False)
class Typing(Gesture):
    keys: list[Key | Future[str]] = field(default_factory=list, repr=False)
    """What was pasted is still being fetched."""
    focus: int | None = None
    before_last_key: Snapshot = field(init=False)
    later: Future[Snapshot] = field(init=False)
    """For when the next gesture came before the text was drawn."""


class GestureBuilder:
    """Hands a gesture on once the next begins, since only then is it known to be over."""

    def __init__(
        self,
        frames: FrameBuffer,
        hotkeys: Collection[Chord],
        fetch_clipboard: Callable[[], Future[str]],
        hand_on: Callable[[Gesture], None],
    ) -> None:
        self._frames, self._hotkeys = frames, hotkeys
        self._fetch_clipboard, self._hand_on = fetch_clipboard, hand_on
        self._copied = False
        self._menus_at_key: set[int] | None = None
        """Those that were open at the last key that could open one."""
        self.current: Gesture | None = None

    def hear(self, event: InputEvent) -> None:
        self._frames.note_input(None if isinstance(event, KeyEvent) else event.point)
        if isinstance(event, MoveEvent):
            return
        shot = self._frames.before(event.time)
        if isinstance(event, ButtonEvent):
            self._button(event, shot)
        elif isinstance(event, WheelEvent):
            self._wheel(event, shot)
        elif event.chord not in self._hotkeys:
            self._key(event, shot)

    def close(self, after: Shot) -> None:
        gesture, self.current = self.current, None
        if gesture:
            gesture.after = after.snapshot
            if isinstance(gesture, Typing):
                gesture.later = self._frames.order(gesture.time + CATCHING_UP)
            self._hand_on(gesture)

    def _begin(self, gesture: Gesture) -> None:
        self.close(gesture.before)
        self.current = gesture

    def _button(self, event: ButtonEvent, shot: Shot) -> None:
        last, point = self.current, shot.pixel(event.point)
        same = last if isinstance(last, Click) and last.button == event.button else None
        if not event.down:
            if same and _apart(same.point, point) > SLIP:
                same.dropped = shot, point
        elif same and self._repeats(same, event.time, shot, point):
            same.count, same.time = same.count + 1, event.time
        else:
            hurried = shot.taken > event.time or (isinstance(last, Click) and shot.confirmed < last.time)
            unhovered = self._frames.unhovered(shot, event.point)
            self._menus_at_key, start = None, (event.time, shot, shot.snapshot)
            self._begin(Click(*start, point, event.button, event.held, unhovered, hurried))

    def _repeats(self, click: Click, moment: float, shot: Shot, point: Point) -> bool:
        quick = moment - click.time < DOUBLE_CLICK_TIME and _apart(click.point, point) <= SLIP
        first, second = (each.snapshot.window_at(point) for each in (click.before, shot))
        return quick and not click.dropped and (first and first.id) == (second and second.id)

    def _wheel(self, event: WheelEvent, shot: Shot) -> None:
        last, point = self.current, shot.pixel(event.point)
        if (
            isinstance(last, Scroll)
            and (last.direction, last.held) == (event.direction, event.held)
            and _apart(last.point, point) < SCROLL_REACH
        ):
            last.notches, last.time = last.notches + 1, event.time
        else:
            self._begin(Scroll(event.time, shot, shot.snapshot, point, event.direction, event.held))

    def _key(self, event: KeyEvent, shot: Shot) -> None:
        chord, last = event.chord, self.current
        self._copied |= chord in COPIES
        # In a menu that a key opened, a letter chooses an item.
        menus, earlier = {menu.id for menu in menus_of(shot.snapshot)}, self._menus_at_key
        in_menu = earlier is not None and bool(menus - earlier)
        opens = chord[:1] == ("alt",) or chord[-1:] in (("f10",), ("menu",))
        self._menus_at_key = menus if in_menu or opens else None
        key: Key | Future[str]
        if chord in PASTES and not self._copied:  # what the job itself copies, it can paste as well
            key = self._fetch_clipboard()
        elif (event.text or (chord and edits(chord))) and not in_menu:
            key = event.text or chord
        else:
            self._begin(Press(event.time, shot, shot.snapshot, chord))
            return
        focus = shot.snapshot.focus
        if not isinstance(last, Typing) or (focus != last.focus and event.time - last.time > CATCHING_UP):
            self._begin(last := Typing(event.time, shot, shot.snapshot))
        last.keys.append(key)
        last.time, last.focus, last.before_last_key = event.time, focus, shot.snapshot


def _apart(first: Point, second: Point) -> int:
    return max(abs(first[0] - second[0]), abs(first[1] - second[1]))
