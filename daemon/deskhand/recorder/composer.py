"""Turns single steps, as a person or the engine took them, into the steps of a job."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from deskhand.actions.matching import DIRECTIONS, Matcher
from deskhand.core.targets import Target
from deskhand.engine.pixels import changed_pixels
from deskhand.engine.proposal import Proposal
from deskhand.engine.view import View
from deskhand.ranking.ranker import Ranker
from deskhand.recorder import click_kind
from deskhand.recorder.draft import Draft, Entry
from deskhand.recorder.effects import effect_of
from deskhand.recorder.naming import NamelessError, Namer
from deskhand.recorder.stable_text import titled
from deskhand.recorder.targets import Describer
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import FIELD_TAGS

# A status line or a clock may have changed too.
BULK = (2, 98)
MAX_NOTCHES = 100
TABS = ("tab", "shift+tab")
DATA_TAGS = ("td", "text", "a", "radio")


@dataclass(frozen=True)
class Scrolled:
    entry: Entry
    before: Matcher
    after: Matcher

    def revealed(self, wanted: str | dict[str, Any]) -> bool:
        if isinstance(wanted, dict) and wanted.keys() & {"nth", "image"}:
            return False
        target = Target.model_validate(wanted)
        return bool(self.after.find(target, "see")) and not self.before.find(target, "see")

    def until(self, wanted: str | dict[str, Any], picks_data: bool) -> Entry:
        """One notch at a time, since more could pass it by in a short list."""
        keys = self.entry.keys | {"notches": 1, "until": {"visible": wanted}}
        notes = [note for note in self.entry.notes if "`until`" not in note]
        return replace(self.entry, keys=keys, notes=notes, picks_data=picks_data)


def moved_part(scroll: Proposal, after: View | None) -> Box | None:
    """None over a control that the wheel sets, as there the exact place matters."""
    box = scroll.window.box
    now = after and after.snapshot.window(scroll.window.id)
    if not (after and now and now.box == box) or (scroll.target and scroll.target.tag in ("select", "input")):
        return None
    rows, columns = np.nonzero(changed_pixels(scroll.view.snapshot.crop(box), after.snapshot.crop(box)))
    if not len(rows):
        return None
    (top, bottom), (left, right) = (map(int, np.percentile(each, BULK)) for each in (rows, columns))
    return Box(left, top, right + 1, bottom + 1).moved(box.x1, box.y1)


def first_under_heading(moved: Box, known: Describer) -> Target | None:
    """Whatever stands at the top of the list, however far it has been scrolled."""
    elements = known.matcher.view.screen.elements
    headings = [e for e in elements if DIRECTIONS["above"](e.box, moved) and known.is_steady(e.text)]
    for heading in sorted(headings, key=lambda e: moved.y1 - e.box.y2):
        for tag in ("td", "text", "a"):
            target = Target(tag=tag, below=Target(text=heading.text), nth=1)
            if any(e.box.overlap(moved).area for e in known.matcher.find(target, "press")):
                return target
    return None


@dataclass(eq=False)
class Made:
    """The newest entry while the next step may still change it."""

    entry: Entry
    done: Proposal
    after: View | None
    path: list[tuple[Proposal, Any]] = field(default_factory=list)
    """The clicks that lead into a menu or list that is still open, each with its target."""
    scrolled_to: bool = False


class Composer:
    def __init__(self, ranker: Ranker, cells: frozenset[str] = frozenset()) -> None:
        self._namer = Namer(ranker, cells)
        self._last: Made | None = None
        self._scrolled: Scrolled | None = None
        self._front: int | None = None
        self.entries: list[Entry] = []

    @property
    def draft(self) -> Draft:
        return self._namer.keeper.cleaned(Draft(self.entries, self._namer.pictures))

    def add(self, done: Proposal, after: View | None, *notes: str, **options: str) -> None:
        """`after` is the screen once the step had taken effect, where that was seen.

        Whether text is secret is for the caller to settle, in `step.secret`. `options` go into the step.
        """
        if self._closes_what_was_opened(done) or self._scrolls_open_list(done):
            return
        if done.step.keys and done.step.action == "click":  # a job has no click with a key held
            self.miss(f"{done.summary} {done.where}".strip())
            return
        entry = Entry({}, self._namer.title(done), list(notes))
        made = Made(entry, done, after)
        try:
            self._describe(made)
        except NamelessError:
            self.miss(f"{replace(done, step=replace(done.step, secret=True)).summary} {done.where}".strip())
            return
        entry.keys |= options
        if not made.path and not done.step.writes and done.step.action != "scroll":
            self._add_effect(made)
        if risk := done.risk:
            entry.notes.append(f"Risky: {risk}. A run asks first, unless you add `risky: allow`.")
        self._bring_to_front(done, entry)
        self.entries.append(entry)
        self._last = made

    def miss(self, what: str, advice: str = "") -> None:
        """The job then stops there for a person, rather than going on without the step."""
        note = f"Not recorded: {what}. {advice or 'Replace this `confirm` with a step that does it.'}"
        self.entries.append(Entry({"confirm": f"Do this by hand: {what}"}, notes=[note]))
        self._last = None

    def remark(self, note: str) -> None:
        self.entries.append(Entry({}, notes=[note]))

    def _describe(self, made: Made) -> None:
        done, entry = made.done, made.entry
        match action := done.step.action:
            case "click":
                self._click(made)
            case "type" | "fill":
                self._write(made)
            case "press":
                entry.keys["press"] = "+".join(done.step.keys)
            case "scroll":
                self._scroll(made)
            case "confirm":
                entry.keys["confirm"] = done.step.text
            case _:
                entry.keys[action] = self._namer.target(done, "press", entry)
                if done.destination:
                    entry.keys["to"] = self._namer.target(done.destination, "press", entry)
        if done.target and done.step.action != "scroll":
            entry.picks_data |= done.target.tag in DATA_TAGS
            self._scroll_until(made)

    def _click(self, made: Made) -> None:
        done, entry, last = made.done, made.entry, self._last
        assert done.target is not None
        path = click_kind.leading_to(done, [click for click, _ in last.path]) if last else None
        if last and path is not None:
            made.path = last.path[: len(path)]
        among = click_kind.opened_by(path[-1], done.view) if path else None
        made.path.append((done, self._namer.target(done, "press", entry, among)))
        first = made.path[0][0]
        if path and click_kind.is_choice(first, done, made.after):
            entry.label = first.target.label if first.target else ""
            entry.keys = {"select": self._namer.target(first, "write", entry), "option": done.target.name}
            self._namer.entered.add(done.target.name)
            made.path = []
        elif path:
            entry.keys["menu"] = [target for _, target in made.path]
        elif verb := click_kind.toggling(done, made.after):
            entry.keys[verb] = self._namer.target(done, "toggle", entry)
        else:
            entry.keys["click"] = made.path[0][1]
        if last and path is not None:
            self._drop(last.entry)
            entry.window = last.entry.window if path else entry.window
            entry.notes[:0] = [note for note in last.entry.notes if path and "select" not in entry.keys]
        entry.notes[:] = dict.fromkeys(entry.notes)
        if not click_kind.opens(done, made.after):
            made.path = []

    def _write(self, made: Made) -> None:
        done, entry, step = made.done, made.entry, made.done.step
        entry.label = done.target.label if done.target else ""
        text = (
            self._namer.keeper.placeholder(
                step.text, entry.label or ("password" if done.target else "hidden")
            )
            if step.text and step.secret
            else step.text
        )
        if isinstance(text, str):
            self._namer.entered.add(text)
        if done.target is None:
            entry.keys["type"] = text
            self._join_lines(made)
            return
        target = self._namer.target(done, "write", entry)
        while self.entries and self.entries[-1].keys.get("press") in TABS and not self.entries[-1].notes:
            self.entries.pop()  # the step goes to its field by itself
        if step.action == "fill":
            entry.keys = {"fill": target, "with": text}
        elif not text:
            entry.keys["focus"] = target
        else:
            self._bring_to_front(done, entry)
            self.entries.append(replace(entry, keys={"focus": target}, notes=entry.notes[:]))
            entry.keys, entry.notes = {"type": text}, []

    def _join_lines(self, made: Made) -> None:
        """Lines that were typed into a text area one after another are one text."""
        breaks = 0
        while breaks < len(self.entries) and self.entries[-1 - breaks].keys == {"press": "enter"}:
            breaks += 1
        earlier = self.entries[-1 - breaks] if 0 < breaks < len(self.entries) else Entry({})
        key = "with" if "with" in earlier.keys else "type"
        start, text = earlier.keys.get(key), made.entry.keys["type"]
        if isinstance(start, str) and isinstance(text, str) and click_kind.holds_lines(made.done, start):
            del self.entries[-1 - breaks :]
            made.entry.keys = earlier.keys | {key: start + "\n" * breaks + text}
            made.entry.notes[:0], made.entry.label = earlier.notes, earlier.label

    def _scroll(self, made: Made) -> None:
        done, entry, last = made.done, made.entry, self._last
        entry.keys["scroll"] = done.step.direction
        moved = moved_part(done, made.after)
        if done.target and not (moved and moved.holds(done.window.box.centre)):
            first = moved and first_under_heading(moved, self._namer.within(done.view, entry.window))
            entry.keys["over"] = first.plain() if first else self._namer.target(done, "press", entry)
        notches = done.step.notches
        if last and last.entry.keys.get("scroll") == done.step.direction and last.done.point == done.point:
            self._drop(last.entry)
            notches += last.entry.keys["notches"]
            entry.keys, made.done = last.entry.keys, last.done
        if notches > MAX_NOTCHES:
            entry.notes.append(f"That was {notches} notches, and a step takes {MAX_NOTCHES}. Add `until`.")
        entry.keys["notches"] = min(notches, MAX_NOTCHES)

    def _scroll_until(self, made: Made) -> None:
        """How far to scroll depends on the window's size. What the person was looking for doesn't."""
        last, entry = self._last, made.entry
        if last and "scroll" in last.entry.keys:
            before, after = (self._namer.within(m.done.view, last.entry.window) for m in (last, made))
            self._scrolled = Scrolled(last.entry, before.matcher, after.matcher)
        scrolled, wanted = self._scrolled, next(iter(entry.keys.values()))
        wanted = wanted[0] if isinstance(wanted, list) else wanted
        if scrolled and scrolled.entry.window == entry.window and scrolled.revealed(wanted):
            made.scrolled_to = True
            self._drop(scrolled.entry)
            self.entries.append(scrolled.until(wanted, entry.picks_data))

    def _add_effect(self, made: Made) -> None:
        keys = made.entry.keys
        if made.after is None or keys.keys() & {"select", "check", "uncheck", "confirm"}:
            return
        before, after = (self._namer.within(view, made.entry.window) for view in (made.done.view, made.after))
        # Next time the page may be scrolled less far, and what showed this time be out of view.
        if effect := effect_of(made.done, before, after.matcher, new_windows_only=made.scrolled_to):
            keys["then"] = {key: target.plain() for key, target in effect.items()}

    def _bring_to_front(self, done: Proposal, entry: Entry) -> None:
        """Next time, another window may lie over it or have the keyboard."""
        window = titled(done.window, done.view.snapshot)
        if window and entry.window and window.kind == "window" and not window.owner:
            if window.id != self._front:
                self.entries.append(Entry({"focus": entry.window}, entry.window))
            self._front = window.id

    def _closes_what_was_opened(self, done: Proposal) -> bool:
        last = self._last
        if not (last and last.path and done.step.keys == ("escape",) and last.path[0][0].only_looks):
            return False
        self._drop(last.entry)
        self._last = None
        return True

    def _scrolls_open_list(self, done: Proposal) -> bool:
        """`select` scrolls by itself."""
        opener = self._last.path[0][0].target if self._last and self._last.path else None
        return done.step.action == "scroll" and opener is not None and opener.tag in FIELD_TAGS

    def _drop(self, entry: Entry) -> None:
        self.entries[:] = [other for other in self.entries if other is not entry]
