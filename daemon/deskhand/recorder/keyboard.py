"""What a person's keys meant: where they went, and whether they showed. What didn't show is a secret."""

from __future__ import annotations

from concurrent.futures import Future
from dataclasses import replace

from deskhand.core.errors import DeskhandError
from deskhand.core.keys import typable
from deskhand.core.text import shapes
from deskhand.engine.inputs import Input
from deskhand.engine.pixels import differ
from deskhand.engine.proposal import Proposal
from deskhand.engine.view import Snapshot, View
from deskhand.jobs.file.grammar import MAX_TEXT_LENGTH
from deskhand.recorder.click_kind import control_after, toggling
from deskhand.recorder.completion import DATE, OpenField, date_shown, verify_for
from deskhand.recorder.composer import Composer
from deskhand.recorder.frame_buffer import menus_of
from deskhand.recorder.frame_reader import FrameReader
from deskhand.recorder.gestures import (
    BACKSPACE,
    DELETE,
    SELECT_ALL,
    Gesture,
    Key,
    Press,
    Typing,
    text_left_by,
    tidied,
)
from deskhand.recorder.landing import Landing, LandingSearch, holds_only, is_in_sight, is_reformatted, shows
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import TOGGLE_TAGS, Element, Window

MAX_JUMP_KEYS = 2
QUIET_KEYS = ("tab", "up", "down", "left", "right", "pageup", "pagedown")
UNSEEN = (
    "This typing didn't show on the screen, so it is kept as a secret. If it is none, write the text here."
)
IN_THE_MIDDLE = "The click put the caret inside the old text, which a job can't do. This types at its end."
MISREAD = "The field didn't read as what was typed, so a run won't read it back."
KEEPS_TAB = "This Tab was pressed in an open list."


class Keyboard:
    def __init__(self, reader: FrameReader, composer: Composer) -> None:
        self._reader, self._composer = reader, composer
        self.clicked: Proposal | None = None
        """A click in a field, held back since typing would make it part of a `fill`."""
        self._field: Box | None = None
        self._left: list[Box] = []
        self._open: OpenField | None = None

    def completes(self, gesture: Gesture) -> bool:
        """Whether the gesture only finished the last `fill`, which then has the text that came of it."""
        field, self._open = self._open, None
        if field is None:
            return False
        absorbed = field.follow(gesture)
        self._open = field if field.is_open else None
        return absorbed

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
            if chord in (("up",), ("down",)) and self._sets_control(done, press.after):
                return
            after = None if chord[-1] in QUIET_KEYS else self._reader.view(press.after, window)
            in_list = chord[-1] == "tab" and menus_of(snapshot) and not self._field
            self._composer.add(done, after, *[KEEPS_TAB] * bool(in_list))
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
        option = self._option(field, typing, text) if field and landing.shown else ""
        if option and not secret:
            self._composer.choose(place, option)
        elif field and not secret and _is_date(field, landing):
            later = typing.later.result()  # by then the last keys have been drawn
            shown = self._reader.read(later, field.box) if is_in_sight(later, window, field.box) else ""
            shown = date_shown(shown) or date_shown(landing.new)
            self._fill(place, text if DATE.fullmatch(text) else shown, typing, typed=text)
        elif field and self._replaces(landing, text, keys) and (landing.shown or field.tag != "select"):
            if secret or landing.misread:
                done, unread = replace(place, step=Input("fill", text=text, secret=secret)), not secret
                self._composer.add(
                    done, None, *notes, *[MISREAD] * unread, verify="none" if unread else "exact"
                )
            else:
                self._fill(place, text, typing, typed=text)
        else:
            at_end = not landing.shown or shapes(text)[-3:] in shapes(landing.new)[-5:]
            clicked_in = self.clicked and self.clicked.step.action == "click"
            if clicked_in and isinstance(keys[0], str) and not at_end:
                self._composer.remark(IN_THE_MIDDLE)
            self.flush()
            self._key_by_key([text] if secret else tidied(keys), replace(place, target=None), secret, notes)
        self.clicked = None
        self._field = field.box if field and field.tag != "textarea" else None

    def _fill(self, place: Proposal, text: str, typing: Typing, typed: str) -> None:
        done = replace(place, step=Input("fill", text=text))
        self._composer.add(done, None, verify=verify_for(text))
        entry = self._composer.entries[-1]
        if entry.command.action == "fill" and done.target and done.target.tag != "textarea":
            entry.from_screen = text != typed
            self._open = OpenField(self._reader, self._composer, entry, done)
            self._open.compare(typing.after)

    def _option(self, field: Element, typing: Typing, text: str) -> str:
        """Returns the option that a plain drop-down jumped to. One that takes text changes with every key."""
        end, inside = typing.later.result(), field.box.grown(-3)
        if field.tag != "select" or date_shown(shown := self._reader.read(end, field.box)):
            return ""
        followed = differ(typing.before_last_key.crop(inside), end.crop(inside))
        return "" if followed and (len(text) > MAX_JUMP_KEYS or holds_only(shown, text)) else shown

    def _sets_control(self, key: Proposal, after: Snapshot) -> bool:
        """Adds a `select` or a tick if the key changed just one drop-down or box, and says whether it did."""
        if menus_of(after) or menus_of(key.view.snapshot):
            return False
        view, window = self._reader.view(after, key.window), key.window
        places = [replace(key, step=Input("click"), target=e) for e in key.view.elements_in(window)]
        changed = [p for p in places if differ(key.view.snapshot.crop(p.box), after.crop(p.box))]
        ticks = [p for p in changed if _is_flipped(p, view)]
        options = [
            (place, now.text)
            for place in changed
            if place.target and place.target.tag == "select" and key.step.keys != ("space",)
            if (now := control_after(place, view, ["select"])) and now.text not in ("", place.target.text)
        ]
        if len(ticks) == 1 and not options:
            self._composer.drop_tabs()
            self._composer.add(ticks[0], view)
        elif len(options) == 1 and not ticks and not date_shown(options[0][1]):
            self._composer.choose(*options[0])
        else:
            return False
        return True

    def _with_hint(self, place: Proposal, typing: Typing) -> Proposal:
        """Returns the field as it was before the typing, if a grey hint named it then."""
        start = typing.before.snapshot
        if place.target and not place.target.label and start.window(place.window.id) == place.window:
            view = self._reader.view(start, place.window)
            if (field := control_after(place, view, [place.target.tag])) and field.label:
                return replace(place, view=view, target=field)
        return place

    def _replaces(self, landing: Landing, text: str, keys: list[Key]) -> bool:
        """Whether the field now holds this text alone."""
        assert landing.field is not None
        many_lines = landing.field.tag == "textarea"
        if "\t" in text or ("\n" in text and not many_lines) or (many_lines and not landing.shown):
            return False
        if not landing.shown or not landing.old.strip() or is_reformatted(landing.new, text):
            return True
        completed = shapes(landing.new).startswith(shapes(text)) and not shows(landing.new, landing.old)
        return (holds_only(landing.new, text) or (completed and not many_lines)) and (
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
            if pieces == [" "] and self._sets_control(
                replace(place, step=Input("press", keys=("space",))), typing.after
            ):
                return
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


def _is_date(field: Element, landing: Landing) -> bool:
    """Whether the field holds just a date, of which the keys may have changed only a part."""
    return field.tag != "textarea" and landing.shown and bool(date_shown(landing.new))


def _is_flipped(place: Proposal, after: View) -> bool:
    """Whether a box was seen to change, or an option to go on."""
    was, now = place.target, control_after(place, after, TOGGLE_TAGS)
    if not (was and now and toggling(place, after)):
        return False
    return ("checked" in was.state) != ("checked" in now.state)


def _blanks(piece: Key) -> list[Key]:
    if isinstance(piece, tuple):
        return [piece]
    return [] if piece.strip() else [("space",)] * len(piece)
