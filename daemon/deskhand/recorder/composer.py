"""Turns single inputs, as a person or the engine sent them, into the Commands of a job."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np

from deskhand.actions.matching import DIRECTIONS, Matcher
from deskhand.actions.selectors import TargetMaker
from deskhand.core.command import Command, Verify
from deskhand.core.targets import Condition, Target
from deskhand.engine.pixels import changed_pixels
from deskhand.engine.proposal import Proposal
from deskhand.engine.view import View
from deskhand.ranking.ranker import Ranker
from deskhand.recorder import click_kind
from deskhand.recorder.draft import Draft, Entry
from deskhand.recorder.effects import effect_of, emptied_field, was_redrawn
from deskhand.recorder.menu_ticks import menu_tick
from deskhand.recorder.naming import NamelessError, Namer, titled
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import FIELD_TAGS

# The percentiles of the changed pixels that count, since a status line or a clock may have changed too.
BULK = (2, 98)
MAX_NOTCHES = 100
SAME_PLACE = 0.5
DATA_TAGS = ("td", "text", "a", "radio")
MOVING_KEYS = ("tab", "left", "right", "home", "end", "backspace", "ctrl+a")
TOO_FAR = f"That was over {MAX_NOTCHES} notches, which is all that a step takes. Add `until`."


@dataclass(eq=False)
class Step:
    """An entry with the input that it came from, for as long as the next input may still change it."""

    entry: Entry
    done: Proposal
    after: View | None
    path: list[tuple[Proposal, Target]] = field(default_factory=list)
    """The clicks that lead into a menu or list that is still open, each with its target."""
    scrolled_to: bool = False


class Composer:
    def __init__(self, ranker: Ranker, cells: frozenset[str] = frozenset()) -> None:
        self._namer = Namer(ranker, cells)
        self._last: Step | None = None
        self._scrolled: tuple[Entry, Matcher, Matcher] | None = None
        """The last scroll, with the screen before and after it."""
        self._front: int | None = None
        self._remarks: list[tuple[int, str]] = []
        self._first_view: View | None = None
        self._fills: list[tuple[Proposal, Entry]] = []
        self._awaited: list[Entry] = []
        """The entries whose `then` waits for something that no earlier step was seen to clear."""
        self.entries: list[Entry] = []

    @property
    def draft(self) -> Draft:
        return self._namer.secrets.cleaned(Draft(self.entries, self._remarks, self._namer.pictures))

    def add(self, done: Proposal, after: View | None, *notes: str, verify: Verify = "exact") -> None:
        """Takes in one input. `after` is the screen once it had taken effect, where that was seen.

        Whether text is secret is for the caller to settle, in `step.secret`.
        """
        if self._closes_what_was_opened(done) or self._scrolls_open_list(done):
            return
        if done.step.asks_desktop:
            self._add_request(done)
            return
        entry = Entry(Command(action=done.step.action, window=self._namer.title(done)), list(notes))
        if done.step.keys and done.step.action != "press":
            entry.update(held=done.step.keys)
        step = Step(entry, done, after)
        self._first_view = self._first_view or done.view
        try:
            self._describe(step)
        except NamelessError:
            self.miss(f"{replace(done, step=replace(done.step, secret=True)).summary} {done.where}".strip())
            return
        if done.step.action == "fill":
            entry.update(verify=verify)
            self._fills.append((done, entry))
        if not step.path and not done.step.writes and done.step.action != "scroll":
            self._add_effect(step)
        entry.may_store = _may_store(step)
        self._note_what_lasts(after or done.view)
        if risk := done.risk:
            entry.notes.append(f"Risky: {risk}. A run asks first, unless you add `risky: allow`.")
        self._bring_to_front(done, entry)
        self.entries.append(entry)
        self._last = step

    def choose(self, place: Proposal, option: str) -> None:
        """Adds the `select` for a drop-down that was set with the keyboard."""
        assert place.target is not None
        entry = Entry(Command(action="select", window=self._namer.title(place)), label=place.target.label)
        entry.update(target=self._namer.target(place, "write", entry), text=option)
        self._namer.entered.add(option)
        self._drop_way_to(place, "select")
        self._bring_to_front(place, entry)
        self.entries.append(entry)
        self._last = Step(entry, place, None)

    def refill(self, entry: Entry, text: str, verify: Verify) -> None:
        """Gives a `fill` the text that the app made of what was typed."""
        entry.update(text=text, verify=verify)
        entry.from_screen = True
        self._namer.entered.add(text)

    def drop_presses(self, *chords: str) -> None:
        """Takes back the last steps as far as they only press these keys."""
        while self._presses_at_end(*chords) and not self.entries[-1].notes:
            self.entries.pop()

    def drop_tabs(self) -> None:
        """For a step that goes to its control by itself."""
        self.drop_presses("tab", "shift+tab")

    def miss(self, what: str, advice: str = "Replace this `confirm` with a step that does it.") -> None:
        """Adds a step that stops the job for a person, so that it doesn't go on without this input."""
        question = Command(action="confirm", text=f"Do this by hand: {what}")
        self.entries.append(Entry(question, [f"Not recorded: {what}. {advice}"], may_store=True))
        self._last = None

    def remark(self, note: str) -> None:
        self._remarks.append((len(self.entries), note))

    def _add_request(self, done: Proposal) -> None:
        """Adds the start of an app or the arranging of a window. Either step proves itself."""
        if app := done.step.app:
            command = Command(action="start_app", text=app.name)
        else:
            snapshot = done.view.snapshot  # which lacks a window that was minimised
            snapshot = replace(snapshot, windows=tuple(dict.fromkeys((*snapshot.windows, done.window))))
            title = self._namer.title(replace(done, view=replace(done.view, snapshot=snapshot)))
            command = Command(action="arrange", arrangement=done.step.arrangement, window=title)
        self.entries.append(Entry(command))
        self._last, self._front = None, done.window.id

    def _describe(self, step: Step) -> None:
        done, entry = step.done, step.entry
        match done.step.action:
            case "click" if not done.step.keys:
                self._click(step)
            case "type" | "fill":
                self._write(step)
            case "press":
                entry.update(text="+".join(done.step.keys))
            case "scroll":
                self._scroll(step)
            case "confirm":
                entry.update(text=done.step.text)
            case _:
                entry.update(target=self._namer.target(done, "press", entry))
                if done.destination:
                    entry.update(to=self._namer.target(done.destination, "press", entry))
        if done.target and done.step.action != "scroll":
            entry.picks_data |= done.target.tag in DATA_TAGS
            self._scroll_until(step)

    def _click(self, step: Step) -> None:
        done, entry, last = step.done, step.entry, self._last
        assert done.target is not None
        path = click_kind.leading_to(done, [click for click, _ in last.path]) if last else None
        if last and path:
            step.path = last.path[: len(path)]
            entry.update(window=last.entry.command.window)
        among = click_kind.opened_by(path[-1], done.view) if path else None
        step.path.append((done, self._namer.target(done, "press", entry, among)))
        first, target = step.path[0]
        if path and click_kind.is_choice(first, done, step.after):
            entry.label = first.target.label if first.target else ""
            entry.notes, option = [], done.target.text or done.target.name
            entry.update(action="select", target=self._namer.target(first, "write", entry), text=option)
            self._namer.entered.add(option)
            step.path = []
        elif last and path:
            ticked = menu_tick(done.target, done.view)
            entry.label = done.target.name
            action = "menu" if ticked is None else "uncheck" if ticked else "check"
            entry.update(action=action, path=tuple(target for _, target in step.path))
            entry.notes[:0] = last.entry.notes
        elif action := click_kind.toggling(done, step.after):
            entry.update(action=action, target=self._namer.target(done, "toggle", entry))
            entry.label = done.target.name
        else:
            entry.update(target=target)
        if last and path is not None:
            self._drop(last.entry)
        entry.notes[:] = dict.fromkeys(entry.notes)
        if not click_kind.opens(done, step.after):
            step.path = []

    def _write(self, step: Step) -> None:
        done, entry, text = step.done, step.entry, step.done.step.text
        entry.label = done.target.label if done.target else ""
        if text and done.step.secret:
            self._namer.secrets.add(text, entry.label or ("password" if done.target else "hidden"))
        else:
            self._namer.entered.add(text)
        if done.target is None:
            entry.update(text=text)
            self._join_lines(step)
            return
        target = self._namer.target(done, "write", entry)
        self._drop_way_to(done)
        focus = entry.command.model_copy(update={"action": "focus", "target": target})
        if done.step.action == "fill":
            entry.update(target=target, text=text)
        elif not text:
            entry.command = focus
        else:
            self._bring_to_front(done, entry)
            self.entries.append(replace(entry, command=focus))
            entry.notes = []
            entry.update(text=text)

    def _drop_way_to(self, place: Proposal, *more: str) -> None:
        """Takes back the Tabs, or the click, that only led to the field. `more` are other such actions."""
        last = self._last
        same = last and last.done.target and last.done.box.iou(place.box) > SAME_PLACE
        if last and same and last.entry.command.action in ("click", "double_click", *more):
            self._drop(last.entry)
        self.drop_tabs()

    def _presses_at_end(self, *chords: str) -> int:
        presses = [e.command.action == "press" and e.command.text in chords for e in reversed(self.entries)]
        return [*presses, False].index(False)

    def _join_lines(self, step: Step) -> None:
        """Makes one text of lines that were typed into a text area one after another."""
        breaks, entry = self._presses_at_end("enter"), step.entry
        if not 0 < breaks < len(self.entries):
            return
        earlier = self.entries[-1 - breaks]
        start, text = earlier.command.text, entry.command.text
        both_open = earlier.is_typed(("text",)) and not {start, text} & self._namer.secrets.places.keys()
        if both_open and click_kind.holds_lines(step.done, start):
            del self.entries[-1 - breaks :]
            entry.command = earlier.command.model_copy(update={"text": start + "\n" * breaks + text})
            entry.notes[:0], entry.label = earlier.notes, earlier.label

    def _scroll(self, step: Step) -> None:
        done, entry, last = step.done, step.entry, self._last
        entry.update(direction=done.step.direction)
        moved, notches = _moved_part(done, step.after), done.step.notches
        if done.target and not (moved and moved.holds(done.window.box.centre)):
            first = moved and _first_under_heading(moved, self._namer.maker(done.view, entry))
            entry.update(target=first or self._namer.target(done, "press", entry))
        earlier = last and replace(last.done.step, notches=notches, target=done.step.target)
        if last and (earlier, last.done.point) == (done.step, done.point):
            self._drop(last.entry)
            notches += last.entry.command.notches
            entry.command, step.done = last.entry.command, last.done
        entry.notes += [TOO_FAR] * (notches > MAX_NOTCHES)
        entry.update(notches=min(notches, MAX_NOTCHES))

    def _scroll_until(self, step: Step) -> None:
        """Makes the last scroll go on until this step's target shows, whatever the window's size."""
        last, entry = self._last, step.entry
        if last and last.entry.command.action == "scroll":
            before, after = (self._namer.maker(each.done.view, last.entry).matcher for each in (last, step))
            self._scrolled = last.entry, before, after
        wanted = entry.command.target or next(iter(entry.command.path), None)
        if not (self._scrolled and wanted) or wanted.nth or wanted.image:
            return
        scroll, before, after = self._scrolled
        if scroll.window == entry.window and after.find(wanted, "see") and not before.find(wanted, "see"):
            step.scrolled_to = True
            self._drop(scroll)
            again = Entry(scroll.command, [n for n in scroll.notes if n != TOO_FAR], "", entry.picks_data)
            # One notch at a time, since more could pass it by in a short list.
            again.update(notches=1, until=Condition(visible=wanted))
            self.entries.append(again)

    def _add_effect(self, step: Step) -> None:
        if step.after is None or step.entry.command.action in ("select", "check", "uncheck", "confirm"):
            return
        before, after = (self._namer.maker(view, step.entry) for view in (step.done.view, step.after))
        # Next time the page may be scrolled less far, and what showed this time be out of view.
        then = effect_of(step.done, before, after.matcher, new_windows_only=step.scrolled_to)
        fields = [(done, entry.command.target) for done, entry in reversed(self._fills)]
        step.entry.update(then=then or emptied_field(step.done, fields, before.matcher, after.matcher))
        if then and then.visible and self._first_view:
            shown = after.matcher.find(then.visible, "see")
            if not any(was_redrawn(e.box, self._first_view, step.done.view) for e in shown):
                self._awaited.append(step.entry)

    def _note_what_lasts(self, view: View) -> None:
        for entry in self._awaited:
            if (then := entry.command.then) and then.visible:
                entry.then_lasts = bool(self._namer.maker(view, entry).matcher.find(then.visible, "see"))

    def _bring_to_front(self, done: Proposal, entry: Entry) -> None:
        """Adds a `focus` on a change of window: next time, another may lie over it or have the keyboard."""
        window = titled(done.window, done.view.snapshot)
        if window and entry.window and window.kind == "window" and not window.owner:
            if window.id != self._front:
                focus = Command(action="focus", target=Target(text=entry.window), window=entry.command.window)
                self.entries.append(Entry(focus))
            self._front = window.id

    def _closes_what_was_opened(self, done: Proposal) -> bool:
        last = self._last
        if not (last and last.path and done.step.keys == ("escape",) and last.path[0][0].only_looks):
            return False
        self._drop(last.entry)
        self._last = None
        return True

    def _scrolls_open_list(self, done: Proposal) -> bool:
        """Whether it is a scroll that `select` makes by itself."""
        opener = self._last.path[0][0].target if self._last and self._last.path else None
        return done.step.action == "scroll" and opener is not None and opener.tag in FIELD_TAGS

    def _drop(self, entry: Entry) -> None:
        self.entries[:] = [other for other in self.entries if other is not entry]


def _may_store(step: Step) -> bool:
    command, control = step.entry.command, step.done.target
    if command.action == "press":
        return command.text.removeprefix("shift+") not in MOVING_KEYS
    if command.action == "type":
        return "\n" in command.text
    pressed = command.action in ("click", "double_click", "middle_click", "menu", "drag", "confirm")
    return pressed and not (control and control.tag in ("tab", *FIELD_TAGS))


def _moved_part(scroll: Proposal, after: View | None) -> Box | None:
    """Returns what the scroll moved. None over a control that the wheel sets, where the place matters."""
    box = scroll.window.box
    now = after and after.snapshot.window(scroll.window.id)
    if not (after and now and now.box == box) or (scroll.target and scroll.target.tag in ("select", "input")):
        return None
    rows, columns = np.nonzero(changed_pixels(scroll.view.snapshot.crop(box), after.snapshot.crop(box)))
    if not len(rows):
        return None
    (top, bottom), (left, right) = (map(int, np.percentile(each, BULK)) for each in (rows, columns))
    return Box(left, top, right + 1, bottom + 1).moved(box.x1, box.y1)


def _first_under_heading(moved: Box, maker: TargetMaker) -> Target | None:
    """Returns a target for whatever stands at the top of the list, however far it has been scrolled."""
    elements = maker.matcher.view.screen.elements
    headings = [e for e in elements if DIRECTIONS["above"](e.box, moved) and maker.is_stable(e.text)]
    for heading in sorted(headings, key=lambda e: moved.y1 - e.box.y2):
        for tag in ("td", "text", "a"):
            target = Target(tag=tag, below=Target(text=heading.text), nth=1)
            if any(e.box.overlap(moved).area for e in maker.matcher.find(target, "press")):
                return target
    return None
