"""What a person's keys meant: where they went, and whether they showed. What didn't show is a secret."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace

from rapidfuzz import fuzz

from deskhand.core.errors import DeskhandError
from deskhand.core.keys import typable
from deskhand.core.text import shapes
from deskhand.engine.inputs import Input
from deskhand.engine.pixels import differ
from deskhand.engine.proposal import Proposal
from deskhand.engine.view import Snapshot, View
from deskhand.jobs.file.grammar import MAX_TEXT_LENGTH
from deskhand.recorder.click_kind import same_place
from deskhand.recorder.composer import Composer
from deskhand.recorder.frame_buffer import menus_of
from deskhand.recorder.frame_reader import FrameReader
from deskhand.recorder.gestures import BACKSPACE, DELETE, SELECT_ALL, Key, Press, Typing, text_left_by, tidied
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import FIELD_TAGS, Element, Window

CLOSE_ENOUGH = 80
SHORTEST_FUZZY = 5
# Of a long text, a field shows only so much of the end for sure.
TAIL = 10
LEAST_VARIETY = 3
QUIET_KEYS = ("tab", "up", "down", "left", "right", "pageup", "pagedown")
UNSEEN = (
    "This typing didn't show on the screen, so it is kept as a secret. If it is none, write the text here."
)
IN_THE_MIDDLE = "The click put the caret inside the old text, which a job can't do. This types at its end."
MISREAD = "The field didn't read as what was typed, so a run won't read it back."
KEEPS_TAB = "This Tab was pressed in an open list."


@dataclass(frozen=True)
class Landing:
    """Where typed text went."""

    field: Element | None = None
    shown: bool = False
    old: str = ""
    new: str = ""
    """What the field read before and after."""
    misread: bool = False
    masked: bool = False


def shows(seen: str, text: str) -> int:
    """Counts how often the text stands there, allowing for misreading, overflow and added punctuation."""
    seen, wanted = _letters(seen), _letters(text)
    if not wanted:
        return 0
    if count := seen.count(wanted) or seen.count(wanted[-TAIL:]):
        return count
    enough = len(wanted) >= SHORTEST_FUZZY and len(seen) >= min(len(wanted) - 1, TAIL)
    return int(enough and fuzz.partial_ratio(wanted, seen) >= CLOSE_ENOUGH)


def holds_only(seen: str, text: str) -> bool:
    return len(_letters(seen)) <= len(_letters(text)) + len(text) // 8


def _letters(text: str) -> str:
    bare = shapes(text)
    return "".join(filter(str.isalnum, bare)) or bare.strip("*•●·∙.-")


@dataclass(frozen=True)
class LandingSearch:
    reader: FrameReader
    typing: Typing
    text: str
    view: View
    """At the end of the typing."""
    window: Window
    clicked: Proposal | None
    left: Sequence[Box]
    """The fields that Tab has just left, which may still be catching up."""

    def landing(self) -> Landing:
        start, end, later = self.typing.before.snapshot, self.view.snapshot, self.typing.later.result()
        fields = [e for e in self.view.elements_in(self.window) if e.tag in FIELD_TAGS]
        if self.clicked and self.clicked.target:
            now = same_place(self.clicked, self.view, FIELD_TAGS)
            fields = [replace(self.clicked.target, state=now.state) if now else self.clicked.target]
        else:
            fields = [e for e in fields if not self._was_left(e)]
        changed = [e for e in fields if self.clicked or self._changed(start, end, e.box)]
        if masked := [e for e in changed if "password" in e.state]:
            return Landing(masked[0] if len(masked) == 1 else None, masked=True)
        for snapshot in (end, later):
            for field in fields:
                if (field in changed or self._changed(start, snapshot, field.box)) and (
                    found := self._in_field(field, snapshot, snapshot is end)
                ):
                    return found
        if not self.clicked and self._loose_in_window(end, later):
            return Landing(shown=True)
        changed = changed or [e for e in fields if self._changed(start, later, e.box)]
        if len(changed) > 1:  # the others may only have lost or gained the focus
            changed = [e for e in changed if self._is_masked(e, later) or self._old(e) != self._new(e, later)]
            changed = [e for e in changed if self._is_masked(e, later)] or changed
        return self._unread(changed[0]) if len(changed) == 1 else Landing()

    def _was_left(self, element: Element) -> bool:
        return any(box.holds(element.box.centre) for box in self.left)

    def _is_masked(self, field: Element, snapshot: Snapshot) -> bool:
        return self._in_sight(snapshot, field.box) and self.reader.is_masked(snapshot, field.box)

    def _new(self, field: Element, snapshot: Snapshot) -> str:
        return self.reader.read(snapshot, field.box) if self._in_sight(snapshot, field.box) else ""

    def _in_field(self, field: Element, snapshot: Snapshot, at_once: bool) -> Landing | None:
        if not self._in_sight(snapshot, field.box):
            return None
        old, new = self._old(field), self.reader.read(snapshot, field.box)
        retyped = field.tag != "textarea" and holds_only(new, self.text)
        arrived = shows(new, self.text) > (0 if retyped else shows(old, self.text))
        # Enter may follow the last key before the app has drawn it.
        begun = _letters(new).removeprefix(_letters(old))
        under_way = at_once and len(begun) >= LEAST_VARIETY and _letters(self.text).startswith(begun[:-1])
        return Landing(field, True, old, new) if arrived or (under_way and new != old) else None

    def _unread(self, field: Element) -> Landing:
        """Tells a misread field from a masked one, which shows one sign over and over."""
        old, new = self._old(field), self._new(field, self.view.snapshot)
        varied = len(set(filter(str.isalnum, new.removeprefix(old)))) >= LEAST_VARIETY and new != old
        # A terminal may print while a password is typed, so there the script must be to blame.
        foreign = sum(c.isalpha() and "LATIN" not in unicodedata.name(c, "") for c in self.text)
        shown = varied and (field.tag == "input" or 2 * foreign > len(self.text))
        return Landing(field, shown, old, new, shown, self._is_masked(field, self.typing.later.result()))

    def _loose_in_window(self, end: Snapshot, later: Snapshot) -> bool:
        def count(snapshot: Snapshot) -> int:
            window = snapshot.window(self.window.id)
            elements = self.reader.view(snapshot, window).elements_in(window) if window else []
            kept = [e for e in elements if not self._was_left(e)]
            return shows(" ".join(element.text for element in kept), self.text)

        start = self.typing.before.snapshot
        if start.window(self.window.id) is None:  # all of it is new, its captions too
            return False
        earlier = count(start)
        return any(count(snapshot) > earlier for snapshot in (end, later))

    def _old(self, field: Element) -> str:
        if self.clicked and self.clicked.target and self.clicked.view.snapshot.window(self.window.id):
            return self.clicked.target.text  # the click may since have cleared a hint or selected the text
        return self._new(field, self.typing.before.snapshot)

    def _in_sight(self, snapshot: Snapshot, box: Box) -> bool:
        window = snapshot.window_at(box.centre)
        return window is not None and (window.id, window.box) == (self.window.id, self.window.box)

    def _changed(self, first: Snapshot, second: Snapshot, box: Box) -> bool:
        inside = box.grown(-3)
        return not self._in_sight(first, box) or differ(first.crop(inside), second.crop(inside))


class Keyboard:
    def __init__(self, reader: FrameReader, composer: Composer) -> None:
        self._reader, self._composer = reader, composer
        self.clicked: Proposal | None = None
        """A click in a field, held back since typing would make it part of a `fill`."""
        self._field: Box | None = None
        self._left: list[Box] = []

    def flush(self) -> None:
        clicked, self.clicked = self.clicked, None
        if clicked:
            self._field = clicked.box
            plain = clicked.step.action == "click"
            self._composer.add(replace(clicked, step=Input("type")) if plain else clicked, None)

    def lose_track(self) -> None:
        self._field, self._left = None, []

    def press(self, press: Press) -> None:
        chord, snapshot = press.chord, press.before.snapshot
        if chord[-1:] == ("tab",) and {"alt", "super"} & set(chord):
            return  # the next step says which window it came to
        self.flush()
        if not chord:
            self._composer.remark("Left out: a key that jobs have no name for, such as a media key.")
        elif (window := snapshot.window(snapshot.focus)) is None:
            self._composer.miss("Press keys while no window has the keyboard")
        else:
            done = Proposal(Input("press", keys=chord), self._reader.view(snapshot, window), window, None)
            after = None if chord[-1] in QUIET_KEYS else self._reader.view(press.after, window)
            self._composer.add(done, after, *[KEEPS_TAB] * bool(chord[-1] == "tab" and menus_of(snapshot)))
            if chord != ("tab",):
                self.lose_track()
            elif self._field:
                self._left, self._field = [*self._left, self._field], None

    def type(self, typing: Typing) -> None:
        keys = self._fetched(typing)
        focus = self.clicked.window.id if self.clicked else typing.focus
        window = typing.after.window(focus) or typing.before.snapshot.window(focus)
        if keys is None or window is None:
            self.flush()
            self._composer.miss("Paste what isn't short text" if keys is None else "Type outside any window")
        elif (text := text_left_by(keys)).strip():
            self._write(typing, keys, text, window)
        else:
            self._without_text(typing, keys, window)

    def _write(self, typing: Typing, keys: list[Key], text: str, window: Window) -> None:
        view = self._reader.view(typing.after, window)
        landing = LandingSearch(self._reader, typing, text, view, window, self.clicked, self._left).landing()
        field = landing.field
        place = self.clicked or self._with_hint(Proposal(Input("type"), view, window, field), typing)
        known_secret = place.secret or landing.masked
        secret, notes = known_secret or not landing.shown, [UNSEEN] * (not known_secret and not landing.shown)
        if field and field.tag != "select" and self._replaces(landing, text, keys):
            done = replace(place, step=Input("fill", text=text, secret=secret))
            unread = landing.misread and not secret
            self._composer.add(done, None, *notes, *[MISREAD] * unread, verify="none" if unread else "exact")
        else:
            at_end = not landing.shown or shapes(text)[-3:] in shapes(landing.new)[-5:]
            clicked_in = self.clicked and self.clicked.step.action == "click"
            if clicked_in and isinstance(keys[0], str) and not at_end:
                self._composer.remark(IN_THE_MIDDLE)
            self.flush()
            self._key_by_key([text] if secret else tidied(keys), replace(place, target=None), secret, notes)
        self.clicked = None
        self._field = field.box if field and field.tag != "textarea" else None

    def _with_hint(self, place: Proposal, typing: Typing) -> Proposal:
        """Returns the field as it was before the typing, if a grey hint named it then."""
        start = typing.before.snapshot
        if place.target and not place.target.label and start.window(place.window.id) == place.window:
            view = self._reader.view(start, place.window)
            if (field := same_place(place, view, [place.target.tag])) and field.label:
                return replace(place, view=view, target=field)
        return place

    def _replaces(self, landing: Landing, text: str, keys: list[Key]) -> bool:
        """Whether the field now holds this text alone."""
        assert landing.field is not None
        many_lines = landing.field.tag == "textarea"
        if "\t" in text or ("\n" in text and not many_lines) or (many_lines and not landing.shown):
            return False
        if not landing.shown or not landing.old.strip():
            return True
        return holds_only(landing.new, text) and (
            SELECT_ALL in keys or not shows(landing.new, landing.old) or bool(shows(text, landing.old))
        )

    def _without_text(self, typing: Typing, keys: list[Key], window: Window) -> None:
        clicked, erased = self.clicked, {BACKSPACE, DELETE} & set(keys)
        if clicked and erased and not self._reader.read(typing.later.result(), clicked.box):
            self._composer.add(replace(clicked, step=Input("fill")), None)
            self.clicked = None
        elif pieces := tidied(keys):
            self.flush()
            place = Proposal(Input("press"), self._reader.view(typing.before.snapshot, window), window, None)
            # What was typed and then selected and erased may have been a password.
            spaces = [key for piece in pieces for key in _blanks(piece)]
            self._key_by_key(spaces, place, False, [])

    def _key_by_key(self, keys: list[Key], place: Proposal, secret: bool, notes: list[str]) -> None:
        for key in keys:
            step = (
                Input("type", text=key, secret=secret) if isinstance(key, str) else Input("press", keys=key)
            )
            self._composer.add(replace(place, step=step), None, *notes)

    def _fetched(self, typing: Typing) -> list[Key] | None:
        try:
            keys = [typable(key.result()) if isinstance(key, Future) else key for key in typing.keys]
        except DeskhandError:
            return None
        return None if "" in keys or sum(map(len, keys)) > MAX_TEXT_LENGTH // 2 else keys


def _blanks(piece: Key) -> list[Key]:
    if isinstance(piece, tuple):
        return [piece]
    return [] if piece.strip() else [("space",)] * len(piece)
