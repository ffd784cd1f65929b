"""What a person's clicks, drags and scrolls meant."""

from __future__ import annotations

from dataclasses import replace

from deskhand.core.keys import Chord
from deskhand.core.text import quote
from deskhand.engine.inputs import Action, Input
from deskhand.engine.pixels import differ
from deskhand.engine.proposal import Proposal, desktop_of
from deskhand.engine.store.icon_names import is_nameless_icon
from deskhand.engine.view import Snapshot, View
from deskhand.recorder import click_kind
from deskhand.recorder.composer import Composer
from deskhand.recorder.frame_buffer import Shot, menus_of
from deskhand.recorder.frame_reader import FrameReader, control_at, distance, is_text_field
from deskhand.recorder.gestures import Click, Scroll
from deskhand.recorder.keyboard import Keyboard
from deskhand_parsers.geometry import Box, Point
from deskhand_parsers.screen import Screen, Window

AROUND = 40
INERT_TAGS = ("input", "textarea", "checkbox", "radio", "td", "button")
CLICKS: dict[str, Action] = {"left": "click", "right": "right_click", "middle": "middle_click"}


class Pointing:
    def __init__(self, reader: FrameReader, composer: Composer, keyboard: Keyboard) -> None:
        self._reader, self._composer, self._keyboard = reader, composer, keyboard
        self._opener: Proposal | None = None
        """The last click outside a menu."""

    def click(self, click: Click) -> None:
        window = _window_at(click.before.snapshot, click.point)
        if self._arranges_windows(click, window):
            return
        done = self._at(click.before.snapshot, click.point, CLICKS.get(click.button, "click"), click.held)
        again = self._keyboard.clicked is not None and self._keyboard.clicked.box.holds(click.point)
        if not again:
            self._keyboard.flush()
        self._keyboard.lose_track()
        if click.button not in CLICKS or (click.held and not _takes_held_keys(done)):
            how = "+".join([*(key.title() for key in click.held), f"{click.button} click"]).capitalize()
            self._composer.miss(f"{how} {_place(done)}")
        elif click.hurried and self._may_have_opened(click):
            self._composer.miss("Make a click that came before the screen was seen", "Record it more slowly.")
        elif click.dropped:
            self._drag(click, done, *click.dropped)
        elif done.target is None:
            self._on_nothing(click, done)
        else:
            self._on_control(click, done)

    def scroll(self, scroll: Scroll) -> None:
        self._keyboard.flush()
        done = self._at(scroll.before.snapshot, scroll.point, "scroll")
        named = [e for e in done.view.elements_in(done.window) if e.name and e.tag != "icon"]
        nearest = min(named, key=lambda element: distance(element.box, scroll.point), default=None)
        over = done.target if done.target and done.target.tag != "icon" else nearest
        step = Input("scroll", keys=scroll.held, direction=scroll.direction, notches=scroll.notches)
        # Only its pixels are wanted.
        self._composer.add(replace(done, step=step, target=over), View(scroll.after, done.view.screen))

    def _at(self, snapshot: Snapshot, point: Point, action: Action, held: Chord = ()) -> Proposal:
        window = _window_at(snapshot, point)
        view = self._reader.view(snapshot, window)
        return Proposal(Input(action, keys=held), view, window, control_at(view, point))

    def _arranges_windows(self, click: Click, window: Window) -> bool:
        """Whether it only moved, resized, raised or closed the window by its frame."""
        now = click.after.window(window.id)
        if click.dropped and now and now.box != window.box:
            return True
        if click.point[1] >= window.box.y1 + window.title_bar or window.kind == "menu":
            return False
        if now is None:
            self._keyboard.flush()
            advice = "If it was closed, use the app's own button or menu for that."
            self._composer.miss(f"Close or minimise {quote(window.title)} by its title bar", advice)
        return True

    def _may_have_opened(self, click: Click) -> bool:
        """Whether the click before may have put something under this one."""
        last, before = self._opener, click.before
        inert = last and last.step.action == "click" and last.target and last.target.tag in INERT_TAGS
        if not inert or menus_of(before.snapshot) or before.taken > click.time:
            return True
        first, second = (each.window_at(click.point) for each in (before.snapshot, click.after))
        return (first and first.id) != (second and second.id)

    def _on_control(self, click: Click, done: Proposal) -> None:
        control = done.target
        assert control is not None
        if is_nameless_icon(control, done.window):
            view = self._reader.with_icons_named(done.view, done.window, click.unhovered, control)
            done = replace(done, view=view, target=control_at(view, click.point))
        elif control.tag in ("text", "td") and (click.button, click.count) == ("left", 1):
            around = [e for e in done.view.elements_in(done.window) if is_text_field(e)]
            done = replace(done, target=next((e for e in around if e.box.holds(click.point)), control))
        if done.window.kind == "menu":
            self._walk_menus(click.before, done)
        else:
            self._opener = done
        opened = menus_of(click.after, since=click.before.snapshot)
        # The lit row of an open list can look like a field.
        opener = self._opener.target if self._opener else None
        in_list = done.window.kind == "menu" and opener is not None and opener.tag == "select"
        if is_text_field(done.target) and click.button == "left" and not (opened or in_list):
            self._keyboard.clicked = replace(done, step=Input("double_click")) if click.count > 1 else done
            return
        after = self._reader.view(click.after, done.window)
        if click.count == 2 and click.button == "left":
            self._composer.add(replace(done, step=Input("double_click", keys=click.held)), after)
            return
        for number in range(1, click.count + 1):
            self._composer.add(done, after if number == click.count else None)

    def _walk_menus(self, shot: Shot, done: Proposal) -> None:
        """Adds a click for each submenu, or next menu of a bar, that pointing alone has opened."""
        chain: list[Proposal] = []
        window, view = done.window, done.view
        while (point := shot.openers.get(window.id)) is not None:
            below = view.snapshot.windows[view.snapshot.windows.index(window) + 1 :]
            parent = next((w for w in below if w.box.holds(point)), None)
            if parent is None or parent.kind != "menu":
                self._slide_along_bar(point, view)
                break
            level = replace(view, snapshot=replace(view.snapshot, windows=below))
            if item := control_at(level, point):
                chain.insert(0, Proposal(Input("click"), view, parent, item))
            window = parent
        for parent_item in chain:
            self._composer.add(parent_item, view)

    def _slide_along_bar(self, point: Point, view: View) -> None:
        opener = self._opener
        if opener and opener.step.action == "click":
            title = control_at(opener.view, point)
            if title != opener.target and click_kind.in_one_bar(title, opener.target):
                self._opener = replace(opener, target=title)
                self._composer.add(self._opener, view)

    def _drag(self, click: Click, start: Proposal, shot: Shot, point: Point) -> None:
        over, before = shot.snapshot.window_at(point), click.before.snapshot
        tag = start.target and start.target.tag
        if tag and start.box.grown(2).holds(point):  # a slip of the hand, or selecting text
            if tag == "textarea":
                self._composer.miss(f"Select text by dragging {_place(start)}")
            else:
                self._on_control(click, start)
        elif tag in ("menuitem", "select") and over and over.kind == "menu" and not before.window(over.id):
            self._on_control(
                replace(click, after=shot.snapshot), start
            )  # pressed on a title, let go on an item
            self.click(replace(click, before=shot, point=point, dropped=None, hurried=False))
        elif tag == "input" and start.box.same_line(Box(*point, *point).grown(4)):
            self._keyboard.clicked = replace(start, step=Input("double_click"))
        else:
            end = self._at(before, point, "drag")  # while it lasts, what is dragged covers the place
            if tag and end.target and click.button == "left" and start.window.client == end.window.client:
                done = replace(start, step=Input("drag", keys=click.held), destination=end)
                self._composer.add(done, self._reader.view(click.after, start.window))
            else:
                self._composer.miss(f"Drag {_place(start, 'from')} {_place(end, 'to')}")

    def _on_nothing(self, click: Click, done: Proposal) -> None:
        before, after = click.before.snapshot, click.after
        if menus_of(before) and not menus_of(after) and done.window.kind != "menu":
            self._composer.add(replace(done, step=Input("press", keys=("escape",))), None)
            return
        now = after.window(done.window.id) or (None if done.window.id else done.window)
        near = Box(*click.point, *click.point).grown(AROUND).overlap(done.window.box)
        raised = before.focus != after.focus == done.window.id
        untouched = (
            now
            and {w.id for w in after.windows} <= {w.id for w in before.windows}
            and (raised or not differ(before.crop(near), after.crop(near)))
        )
        if untouched and (raised or _words(done.view) == _words(self._reader.view(after, done.window))):
            effect = "only to raise the window" if raised else "to do nothing"
            self._composer.remark(f"Left out: a click {_place(done)}, which seemed {effect}.")
        else:
            self._composer.miss(f"{done.step.action.replace('_', '-').capitalize()} {_place(done)}")


def _takes_held_keys(done: Proposal) -> bool:
    """In a text, such a click marks a place between letters, which no target names."""
    return done.target is not None and not is_text_field(done.target) and done.window.kind != "menu"


def _window_at(snapshot: Snapshot, point: Point) -> Window:
    return snapshot.window_at(point) or desktop_of(View(snapshot, Screen((0, 0), ())))


def _place(done: Proposal, how: str = "on") -> str:
    window = f"in {quote(done.window.title)}" if done.window.title else "on the screen"
    if done.target is None:
        return f"{how} a place with no name {window}"
    named = replace(done, step=Input("fill" if is_text_field(done.target) else "click"))
    return f"{how} {named.name} {window}"


def _words(view: View) -> list[tuple[str, bool]]:
    return [
        (e.text, "checked" in e.state)
        for e in view.screen.elements
        if e.tag not in ("icon", "input", "textarea")
    ]
