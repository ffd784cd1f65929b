"""Finding and replacing text, in a search field on view or in the bar or dialog that the app has for it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from itertools import takewhile

from rapidfuzz import fuzz

from deskhand.actions.captions import fit
from deskhand.actions.locator import Locator
from deskhand.actions.misses import StuckError
from deskhand.actions.runner import StepRunner
from deskhand.actions.wording import group
from deskhand.core.command import Command
from deskhand.core.errors import BadInputError, NotFoundError
from deskhand.core.text import quote, same_caption, shapes
from deskhand.desktop.apps import kinds_of
from deskhand.engine.recheck import drawn_alike
from deskhand.engine.view import View, again, front, in_front
from deskhand.language.goals import Goal
from deskhand.language.intents import Intent
from deskhand.language.usual import captions_of, is_called
from deskhand.tasks import commands, standard
from deskhand.tasks.criteria import search_by_form
from deskhand.tasks.dialogs import (
    DIALOG_TIMEOUT,
    await_effect,
    leave_dialog,
    new_dialog,
    require_no_complaint,
    unseen,
    waiting_dialog,
)
from deskhand.tasks.effects import new_fields, press_enter
from deskhand.tasks.forms import fields_of
from deskhand.tasks.invoking import invoke
from deskhand.tasks.steps import Handler, click, set_toggle, take, toggles_called, write_into
from deskhand_parsers.screen import Element, Window

HIT_TIMEOUT = 3.0
SAME_TEXT = 88


def find(runner: StepRunner, intent: Intent) -> bool:
    start, text = runner.settled(), intent.value
    if not text:
        return commands.run(runner, intent)
    if search_by_form(runner, intent, start):
        return True
    if len(intent.values) > 1:
        fix = 'Put one text in quotes, or name each field, as in: fill Year with "1972".'
        raise BadInputError("It isn't clear which words are to be searched for.", fix=fix)
    # In a browser, a site's own search box looks elsewhere than on this page.
    is_here = "browser" in kinds_of(front(start)) and group("this_page").occur_in(
        intent.words.replace(text, "")
    )
    own = None if is_here else _search_field(start, intent.place)
    view, field = (start, own) if own else _open_search(runner, start)
    _enter(runner, view, field, text, ["Search"])
    filled = runner.settled()
    if button := own and _button_beside(filled, own):
        click(runner, filled, button)
    else:
        press_enter(runner)
    if own and await_effect(runner, start, own.box) is None:
        raise unseen(f"the search for {quote(text)}")

    def shows(now: View) -> bool:
        return bool(_count(text, now, front(start), loosely=True))

    now = runner.settled() if own else runner.await_view(shows, HIT_TIMEOUT)
    _require_hits(text, view, now)
    if not (own or shows(now)):
        raise StuckError(f"{quote(text)} was searched for, but isn't on view. It may not be there.")
    return True


def replace_text(runner: StepRunner, intent: Intent) -> bool:
    start, old, new = runner.settled(), intent.old, intent.new
    document = start.snapshot.window(front(start).owner) or front(start)
    is_open = any(_is_for_replacement(field) for field in fields_of(start)) and _search_field(start)
    view = start if is_open else _open_replace(runner, start, intent)
    before = None if is_open else start
    for place, text in enumerate((old, new)):
        if len(pair := _pair(before, view)) < 2:
            raise StuckError("the fields for the two texts can't be told apart. Fill them by their names.")
        _enter(runner, view, pair[place], text, ["Enter the new text", "Replace"][place:])
        view = runner.settled()

    def has_changed(now: View) -> bool:
        counts = [[_count(text, each, document) for each in (start, now)] for text in (old, new)]
        return counts[0][1] < counts[0][0] or counts[1][1] > counts[1][0]

    now = _replace_first(runner, view, document) if intent.order else _replace_all(runner, view, pair[0])
    _require_hits(old, view, now)
    _close_search(runner, start, view, now)
    # Where the old text was out of sight, only the app's own word for it is to be had.
    if _count(old, start, document) and not has_changed(runner.await_view(has_changed, HIT_TIMEOUT)):
        raise StuckError(f"Replace was pressed, but the text still has {quote(old)}. Check its options.")
    if not (has_changed(now := runner.look()) or now.snapshot.window(document.id) != document):
        raise StuckError(f"Replace was pressed, but no {quote(old)} was seen to change. Check the text.")
    return True


def _enter(runner: StepRunner, view: View, field: Element, text: str, ahead: Sequence[str]) -> None:
    """Fills a search's field, and reads it back once. Later the app may draw its count of hits in there."""
    filled = runner.run.filled
    write_into(runner, view, field, text, ahead)
    runner.run.filled = filled


def _search_field(view: View, place: str = "") -> Element | None:
    """Returns the one field that its label, its hint or the control beside it marks for searching."""
    fields = [
        field for field in fields_of(view) if field.tag != "textarea" and not _is_for_replacement(field)
    ]
    marked = [field for field in fields if _is_for_searching(field)]
    marked = marked or [f for f in fields if f.tag == "input" and _button_beside(view, f)]
    there = [field for field in fields if place and fit(place, [field.label or field.text]).sure]
    return next(iter(there or marked), None)


def _button_beside(view: View, field: Element) -> Element | None:
    reach = field.box.grown(2 * field.box.height)
    buttons = (e for e in in_front(view) if e.tag == "button" and reach.overlap(e.box).area)
    return next((button for button in buttons if is_called("find", button.text)), None)


def _is_for_searching(field: Element) -> bool:
    return group("search_field").occur_in(field.label) or group("search_field").begin(field.text)


def _is_for_replacement(field: Element) -> bool:
    return any(group("replacement_field").resemble(text, start=True) for text in (field.label, field.text))


def _open_search(runner: StepRunner, start: View) -> tuple[View, Element]:
    if (result := standard.give(runner, "find", ["Enter the text"])) is None:
        names = captions_of("find", runner.plan.language)
        invoke(runner, start, names, Command.click(names[0]), ["Enter the text"])

    def field_in(now: View) -> Element | None:
        fields = new_fields(start, now)
        labelled = [field for field in fields if field == _search_field(now)]
        return next(iter(labelled or fields), None)

    view = runner.await_view(field_in, DIALOG_TIMEOUT if result is None else HIT_TIMEOUT)
    if (field := field_in(view) or _search_field(view)) is None:
        raise StuckError("Find was chosen, but no field for the text appeared. See what it did.")
    return view, field


def _open_replace(runner: StepRunner, start: View, intent: Intent) -> View:
    names, ahead = captions_of("replace", intent.language), ["Enter the texts", "Replace"]
    if not standard.give(runner, "replace", ahead):
        invoke(runner, start, names, Command.click(names[0]), ahead)
    view = runner.await_view(lambda now: _pair(start, now), DIALOG_TIMEOUT)
    if len(_pair(start, view)) == 1 and len(pair := _pair(start, view := runner.settled())) == 1:
        # A bar may open for finding alone, with a button that adds the second field.
        if (more := _icon_near(runner, view, pair[0], group("replacement_field").occur_in)) is not None:
            _press(runner, view, more, ahead)
        view = runner.await_view(lambda now: len(_pair(start, now)) == 2, HIT_TIMEOUT)
    return view


def _icon_near(runner: StepRunner, view: View, field: Element, fits: Callable[[str], bool]) -> Element | None:
    """Returns the icon after a field, or in the line below it, that the tree or its tooltip names so."""
    lines = field.box._replace(x2=front(view).box.x2, y2=field.box.y2 + 3 * field.box.height // 2)
    icons = [e for e in in_front(view) if e.tag == "icon" and lines.holds(e.box.centre) and not e.text]
    icons.sort(key=lambda icon: not fits(icon.label))
    if icons and icons[0].source != "icon" and fits(icons[0].label):
        return icons[0]
    unnamed = [icon for icon in icons if icon.source != "tree" and not field.box.holds(icon.box.centre)]
    return runner.engine.tooltips.find(view, unnamed, runner.task, fits, runner.search_seconds())


def _pair(before: View | None, view: View) -> list[Element]:
    """Returns the fields for the old text and the new: by their labels, or else in their order."""
    fresh = new_fields(before, view) if before else []
    fresh = [field for field in fresh if field.box.width > 3 * field.box.height]
    second = next((field for field in fields_of(view) if _is_for_replacement(field)), None)
    # A search bar of its own may be on view too. The field that goes with the second is the last before it.
    earlier = takewhile(lambda field: field != second, fields_of(view)) if second else ()
    labelled = [field for field in earlier if _is_for_searching(field)]
    first = labelled[-1] if labelled else _search_field(view)
    first = first or next((field for field in fresh if field != second), None)
    second = second or next((field for field in fresh if field != first), None)
    return [field for field in (first, second) if field]


def _replace_all(runner: StepRunner, view: View, field: Element) -> View:
    """Presses Replace All, or ticks its box. The plain button would stop at the first, and only seem done."""
    says_all = partial(group("replace_all").resemble, start=True)
    if boxes := [e for e in in_front(view) if e.tag == "checkbox" and says_all(e.name)]:
        set_toggle(runner, view, boxes, True)
        view = runner.settled()
    # With the focus on it, the box's own caption may pass for a button.
    rest = view.only(e for e in view.screen.elements if not any(same_caption(e.name, b.name) for b in boxes))
    button = _button(rest, "replace_all") or (_button(rest, "replace_one") if boxes else None)
    if (button := button or _icon_near(runner, view, field, says_all)) is None:
        raise StuckError("the texts are entered, but no button says “Replace All”. Click the one you mean.")
    _press(runner, view, button)
    return await_effect(runner, view, button.box) or runner.look()


def _press(runner: StepRunner, view: View, button: Element, ahead: Sequence[str] = ()) -> None:
    """Clicks a button, which may have its name from a tooltip that no later look shows."""

    def find(now: View) -> Element:
        if now is view or button.source != "tooltip":
            return again(button, view, now)
        if not drawn_alike(button, view.snapshot, now.snapshot):
            raise NotFoundError(f"{quote(button.name)} went before it could be clicked.")
        return button

    take(runner, Command.click(button.name), Locator.by(find, view), ahead)


def _replace_first(runner: StepRunner, view: View, document: Window) -> View:
    """In most apps the first press only finds the text. The title tells when one has changed it."""
    text = _text(view, document)
    for _ in range(2):
        if (button := _button(view, "replace_one")) is None:
            raise StuckError("the texts are entered, but no button says “Replace”. Click the one you mean.")
        click(runner, view, button)
        view = await_effect(runner, view, button.box) or runner.look()
        if view.snapshot.window(document.id) != document or _text(view, document) != text:
            break
    return view


def _button(view: View, kind: str) -> Element | None:
    buttons = (e for e in in_front(view) if e.tag in ("button", "icon", "text") and e.source != "icon")
    fitting = [b for b in buttons if group(kind).resemble(b.name) and not toggles_called(b.name, view)]
    return max(fitting, key=lambda button: button.interactive, default=None)


def _require_hits(text: str, before: View, now: View) -> None:
    require_no_complaint(before, now, searched=True)
    if any(group("no_hits").are(element.text) for element in in_front(now)):
        raise StuckError(f"the app found no {quote(text)}. Check its spelling.")


def _close_search(runner: StepRunner, start: View, filled: View, now: View) -> None:
    """Closes the message that counts the hits, and then the dialog or bar, if the task opened it."""
    if (message := new_dialog(filled, now)) and message.id not in (front(filled).id, front(start).id):
        buttons = [element for element in in_front(now) if element.tag == "button"]
        if len(buttons) != 1:
            raise waiting_dialog(message, now)
        click(runner, now, buttons[0])
        now = runner.await_view(lambda view: front(view).id != message.id, DIALOG_TIMEOUT)
    if front(now).id != front(start).id:
        leave_dialog(runner, keep=False)
    elif new_fields(start, now):
        runner.follow_up(front(now), ("escape",))


def _text(view: View, window: Window) -> str:
    """Returns what the window shows, without the fields that hold the search's own texts."""
    elements = view.elements_in(view.snapshot.window(window.id) or window)
    return shapes("".join(e.text for e in elements if e.tag not in ("input", "select")))


def _count(text: str, view: View, window: Window, *, loosely: bool = False) -> int:
    shown, sought = _text(view, window), shapes(text)
    is_near = loosely and len(shown) > len(sought) and fuzz.partial_ratio(sought, shown) >= SAME_TEXT
    return (shown.count(sought) if sought else 0) or int(is_near)


HANDLERS: dict[Goal, Handler] = {"find": find, "replace": replace_text}
