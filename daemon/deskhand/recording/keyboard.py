"""What a person's keys meant."""

from __future__ import annotations

from concurrent.futures import Future
from dataclasses import replace

from deskhand.desktop.keys import typable
from deskhand.engine.proposal import Proposal
from deskhand.engine.view import Snapshot
from deskhand.errors import DeskhandError
from deskhand.jobs.grammar import LONGEST_TEXT
from deskhand.recording.composer import Composer
from deskhand.recording.editing import BACKSPACE, DELETE, SELECT_ALL, Key, text_left_by, tidied
from deskhand.recording.film import menus_of
from deskhand.recording.gestures import Press, Typing
from deskhand.recording.sight import Sight
from deskhand.recording.typed import Landing, Search, holds_only, shows
from deskhand.scripted.values import shapes
from deskhand.tasks.step import Step
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Window

QUIET_KEYS = ("tab", "up", "down", "left", "right", "pageup", "pagedown")
UNSEEN = (
    "This typing didn't show on the screen, so it is kept as a secret. If it is none, write the text here."
)
IN_THE_MIDDLE = "The click put the caret inside the old text, which a job can't do. This types at its end."
MISREAD = "The field didn't read as what was typed, so a run won't read it back."
KEEPS_TAB = "This Tab was pressed in an open list."


class Keyboard:
    def __init__(self, sight: Sight, composer: Composer) -> None:
        self._sight, self._composer = sight, composer
        self.clicked: Proposal | None = None
        """A click in a field, held back since typing would make it part of a `fill`."""
        self._field: Box | None = None
        self._left: list[Box] = []

    def flush(self) -> None:
        clicked, self.clicked = self.clicked, None
        if clicked:
            self._field = clicked.box
            plain = clicked.step.action == "click"
            self._composer.add(replace(clicked, step=Step("type")) if plain else clicked, None)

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
            done = Proposal(Step("press", keys=chord), self._sight.view(snapshot, window), window, None)
            after = None if chord[-1] in QUIET_KEYS else self._sight.view(press.after, window)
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
        view = self._sight.view(typing.after, window)
        landing = Search(self._sight, typing, text, view, window, self.clicked, self._left).landing()
        field = landing.field
        place = self.clicked or self._with_hint(Proposal(Step("type"), view, window, field), typing)
        known_secret = place.secret or landing.masked
        secret, notes = known_secret or not landing.shown, [UNSEEN] * (not known_secret and not landing.shown)
        if field and field.tag != "select" and self._replaces(landing, text, keys):
            done = replace(place, step=Step("fill", text=text, secret=secret))
            unread = landing.misread and not secret
            self._composer.add(
                done, None, *notes, *[MISREAD] * unread, **{"verify": "none"} if unread else {}
            )
        else:
            at_end = not landing.shown or shapes(text)[-3:] in shapes(landing.new)[-5:]
            if (
                self.clicked
                and self.clicked.step.action == "click"
                and isinstance(keys[0], str)
                and not at_end
            ):
                self._composer.remark(IN_THE_MIDDLE)
            self.flush()
            self._key_by_key([text] if secret else tidied(keys), replace(place, target=None), secret, notes)
        self.clicked = None
        self._field = field.box if field and field.tag != "textarea" else None

    def _with_hint(self, place: Proposal, typing: Typing) -> Proposal:
        """A grey hint names its field only while that is empty."""
        start = typing.before.snapshot
        if place.target and not place.target.label and start.window(place.window.id) == place.window:
            view = self._sight.view(start, place.window)
            for field in view.elements_in(place.window):
                if field.label and field.tag == place.target.tag and field.box.iou(place.box) > 0.5:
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
        clicked = self.clicked
        if (
            clicked
            and {BACKSPACE, DELETE} & set(keys)
            and not self._sight.read(typing.later.result(), clicked.box)
        ):
            self._composer.add(replace(clicked, step=Step("fill")), None)
            self.clicked = None
        elif pieces := tidied(keys):
            self.flush()
            snapshot: Snapshot = typing.before.snapshot
            place = Proposal(Step("press"), self._sight.view(snapshot, window), window, None)
            # What was typed and then selected and erased may have been a password.
            spaces = [key for piece in pieces for key in _blanks(piece)]
            self._key_by_key(spaces, place, False, [])

    def _key_by_key(self, keys: list[Key], place: Proposal, secret: bool, notes: list[str]) -> None:
        for key in keys:
            step = Step("type", text=key, secret=secret) if isinstance(key, str) else Step("press", keys=key)
            self._composer.add(replace(place, step=step), None, *notes)

    def _fetched(self, typing: Typing) -> list[Key] | None:
        try:
            keys = [typable(key.result()) if isinstance(key, Future) else key for key in typing.keys]
        except DeskhandError:
            return None
        return None if "" in keys or sum(map(len, keys)) > LONGEST_TEXT // 2 else keys


def _blanks(piece: Key) -> list[Key]:
    if isinstance(piece, tuple):
        return [piece]
    return [] if piece.strip() else [("space",)] * len(piece)
