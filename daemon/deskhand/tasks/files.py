"""Intents about files and the items of a list: to open, select, rename, move, copy or delete them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import PurePath

from rapidfuzz import fuzz

from deskhand.actions.copying import copy_selection
from deskhand.actions.locator import Locator
from deskhand.actions.misses import Miss, StuckError
from deskhand.actions.runner import StepRunner
from deskhand.actions.widgets.documents import document_in
from deskhand.actions.widgets.items import beside_the_sidebar, called, is_selected, items_in, selected_in
from deskhand.core.command import Command
from deskhand.core.errors import AmbiguousError, BadInputError, NotFoundError
from deskhand.core.keys import EDITING, Chord, parse_chord
from deskhand.core.text import mentions, quote, same_glyphs, shapes
from deskhand.desktop.apps import kinds_of
from deskhand.engine.task import StepResult
from deskhand.engine.view import View, front, in_front
from deskhand.language.content import extension_in, item_names, means_the_selection, parts_of, sent_somewhere
from deskhand.language.goals import Goal
from deskhand.language.intents import Intent
from deskhand.language.usual import captions_of
from deskhand.risk.words import act_in, group
from deskhand.tasks import editing
from deskhand.tasks.dialogs import DIALOG_TIMEOUT, new_dialog, waiting_dialog
from deskhand.tasks.invoking import invoke_on
from deskhand.tasks.search import by_scrolling
from deskhand.tasks.steps import Handler, click, take
from deskhand_parsers.screen import Element

OPEN_TIMEOUT = 0.4
SCROLLING_SHARE = 0.5
"""Of a search's time. The words may turn out to name a command."""
RESEMBLANCE = 80
LONGEST_EXTENSION = 5
ADDING = EDITING.paste[:-1]


def open_named(runner: StepRunner, intent: Intent) -> bool:
    view = runner.plan.earlier or runner.settled()
    if (found := _find(runner, view, intent.name, loosely=_shows_files(view))) is None:
        return False
    view, items = found
    page = document_in(view) if not _shows_files(view) else None
    if len(items) > 1 or (page and page.holds(items[0].box.centre) and items[0].tag == "text"):
        return False
    open_item(runner, view, items[0])
    return True


def open_item(runner: StepRunner, view: View, item: Element) -> View:
    """Clicks it, and double-clicks it if that did no more than select it."""
    has_opened = partial(_has_opened, item, view)
    for action, seconds in (("click", OPEN_TIMEOUT), ("double_click", DIALOG_TIMEOUT)):
        command = Command.model_validate({"action": action, "words": item.name, "after_verb": True})
        result = take(runner, command, _locator(item))
        if has_opened(now := runner.await_view(has_opened, seconds)):
            editing.proven(runner, result)
            return now
    result.verified = False
    raise StuckError(f"{quote(item.name)} was double-clicked, but wasn't seen to open. Check whether it did.")


def _has_opened(item: Element, before: View, now: View) -> bool:
    """Whether a window came, or the item's own shows other things. A status bar's line is too little."""
    lasting = [{(w.id, w.title) for w in view.snapshot.windows if w.kind != "menu"} for view in (before, now)]
    old, new = ({e.text for e in in_front(view) if e.text} for view in (before, now))
    if _shows_files(before):  # where a selection fills a pane with details
        return lasting[0] != lasting[1] or 2 * len(old - new) > len(old)
    is_gone = not any(mentions(text, item.name) for text in new)
    return lasting[0] != lasting[1] or is_gone or len(new - old) > 2


def _on_files(action: Callable[[StepRunner, Intent, View, list[Element]], None]) -> Handler:
    def handle(runner: StepRunner, intent: Intent) -> bool:
        view, words = runner.plan.earlier or runner.settled(), intent.name or intent.value
        if intent.goal in ("move", "copy_to") and not intent.place:
            return False
        is_bare = not words and intent.goal not in ("move", "copy_to", "delete")
        if not _shows_files(view) or is_bare or (found := _find(runner, view, words)) is None:
            return False
        if intent.goal not in ("move", "copy_to"):
            _require_here(intent.place, view)
        action(runner, intent, *found)
        return True

    return handle


def _require_here(place: str, view: View) -> None:
    """Stops where the words name another folder, which may hold a file of the same name."""
    names = item_names(place)
    is_open = any(mentions(front(view).title, name) or group("bins").are(name) for name in names)
    if not (is_open or means_the_selection(place)):
        raise BadInputError(f"This window doesn't show {quote(place)}.", fix="Open that folder first.")


def _find(
    runner: StepRunner, view: View, words: str, *, loosely: bool = True
) -> tuple[View, list[Element]] | None:
    """Returns the items that the words name, and a view that shows them. It scrolls for a file."""

    def among(now: View) -> list[Element]:
        items = items_in(now)
        if means_the_selection(words):
            return selected_in(now)
        if one := _the_one(items, words, loosely=False):
            return one
        if extension := extension_in(words):
            return [*{i.box: i for i in items if shapes(i.text).endswith(shapes(f".{extension}"))}.values()]
        several = [_the_one(items, part, loosely=loosely) for part in parts_of(words)]
        return [item for found in several for item in found] if all(several) else []

    if items := among(view):
        return view, items
    if means_the_selection(words) or not _shows_files(view):
        return None
    with runner.searching(SCROLLING_SHARE):
        shown = by_scrolling(runner, view, among)
    return (shown, among(shown)) if shown else None


def _the_one(items: Sequence[Element], words: str, *, loosely: bool = True) -> list[Element]:
    found = beside_the_sidebar(called(items, item_names(words), loosely=loosely))
    if len(found) > 1 and loosely:
        shown = [quote(item.text) for item in found[:9]]
        raise AmbiguousError(
            f"Several items fit {quote(words)}:", fix="Give its whole name.", candidates=shown
        )
    return found if len(found) == 1 else []


def _places_in(view: View) -> list[Element]:
    """Returns the items, and the buttons and tabs, among which are the folders of a path."""
    return [*items_in(view), *(e for e in in_front(view) if e.tag in ("button", "tab") and e.text)]


def _locator(item: Element) -> Locator:
    def find(now: View) -> Element:
        there = called(_places_in(now), [item.text], loosely=False)
        # Lit up, a name may be misread, or be shown whole where it was cut off.
        in_place = (e for e in items_in(now) if e.box.share_inside(item.box.grown(item.box.height)) > 0.5)
        there = there or [other for other in in_place if _resembles(other.text, item.text)]
        if not there and any(tooltip.overlap(item.box).area for tooltip in now.snapshot.ignored):
            return item
        if not there:
            raise Miss(f"{quote(item.text)} has gone from view", "Let the window settle.", NotFoundError)
        return max(there, key=lambda each: each.box.iou(item.box))

    return Locator.by(find)


def _select(runner: StepRunner, intent: Intent, view: View, items: list[Element]) -> None:
    """Clicks each, the later ones with Ctrl held, and sees that all are lit."""
    held: Chord = ()
    for item in items:
        command = Command(action="click", words=item.text, after_verb=True, held=held)
        result, held = take(runner, command, _locator(item)), ADDING

    def probe(now: View) -> None:
        if front(now).title != front(view).title:
            raise StuckError("one click opened it. Set the app to open things on a double click.")
        for item in items:
            if not is_selected(item, now.snapshot, view.snapshot):
                raise Miss(f"{quote(item.text)} isn't seen to be selected", "Select it by hand.")

    runner.prove(probe)
    editing.proven(runner, result)


def _copy(runner: StepRunner, intent: Intent, view: View, items: list[Element]) -> None:
    _select(runner, intent, view, items)
    editing.to_clipboard(runner, intent.goal, quote(items[0].text))


def _transfer(runner: StepRunner, intent: Intent, view: View, items: list[Element]) -> None:
    """Pastes them in the folder, and comes back. A drop would move, copy or ask, by the app."""
    if any(group("bins").are(name) for name in item_names(intent.place)) and intent.goal == "move":
        _delete(runner, intent, view, items)
        return
    if not (folders := _the_one([place for place in _places_in(view) if place not in items], intent.place)):
        fix = "Bring it into view, or cut the file, open the folder and paste."
        raise NotFoundError(f"No folder in view is called {quote(intent.place)}.", fix=fix)
    folder, names = folders[0], [item.text for item in items]
    _select(runner, intent, view, items)
    editing.to_clipboard(runner, "cut" if intent.goal == "move" else "copy", quote(names[0]))
    inside = open_item(runner, view, folder)
    if not mentions(front(inside).title, folder.text) and front(inside).id != front(view).id:
        raise StuckError(f"{quote(folder.text)} opened as a file does, so nothing was pasted.")
    if clashes := [name for name in names if _shows(runner.settled(), name)]:
        raise StuckError(f"{quote(folder.text)} has {quote(clashes[0])} already, so nothing was pasted.")
    _see(runner, editing.give(runner, "paste"), inside, there=names)
    back = editing.give(runner, "back")
    runner.await_view(lambda now: front(now).title == front(view).title, DIALOG_TIMEOUT)
    _see(runner, back, view, there=[folder.text], gone=names if intent.goal == "move" else ())


def _delete(runner: StepRunner, intent: Intent, view: View, items: list[Element]) -> None:
    names = [item.text for item in items]
    _select(runner, intent, view, items)
    lit = runner.snapshot()
    result = editing.give(runner, "delete")

    def has_left(now: View) -> bool:
        """A name that is lit up may be misread, so its place must look different too."""
        return runner.differs(lit, now.snapshot, items[0].box) and not _shows(now, names[0])

    now = runner.await_view(lambda now: new_dialog(view, now) or has_left(now), DIALOG_TIMEOUT)
    if dialog := new_dialog(view, now):
        buttons = [e for e in in_front(now) if e.tag == "button" and not group("dismissing").are(e.name)]
        agreeing = [e for e in buttons if group("confirming").are(e.name) or act_in(e.name)]
        if len(agreeing) != 1:
            raise waiting_dialog(dialog, now)
        editing.proven(runner, result)
        result = click(runner, now, agreeing[0])
        now = runner.await_view(lambda now: front(now).id != dialog.id and has_left(now), DIALOG_TIMEOUT)
    if not has_left(now):
        result.verified = False
        raise StuckError(f"the window still shows {quote(names[0])}. Check that it can be deleted.")
    _see(runner, result, view, gone=names)


def to_the_bin(runner: StepRunner, intent: Intent) -> bool:
    """Deletes a file that a verb which the reader doesn't know sends to the bin."""
    if intent.exact or intent.goal not in ("command", "click", "submit"):
        return False
    thing, place = sent_somewhere(intent.words) or ("", "")
    return group("bins").are(place) and _on_files(_delete)(runner, replace(intent, goal="delete", name=thing))


def rename(runner: StepRunner, intent: Intent) -> bool:
    """Renames a file, or another item or a tab whose context menu offers that."""
    view, words = runner.plan.earlier or runner.settled(), intent.old or intent.name
    if not intent.new:
        return False
    if _shows_files(view):
        if (found := _find(runner, view, words)) is None or len(found[1]) > 1:
            return False
        view, (item,) = found
        if "/" in intent.new:
            raise BadInputError("A file's name can't have a slash.", fix="Leave it out, or move the file.")
        if _shows(view, taken := _with_extension(intent.new, item.text)) and not same_glyphs(
            taken, item.text
        ):
            raise BadInputError(f"There is a {quote(taken)} here already.", fix="Give another name.")
        _select(runner, intent, view, [item])
        asked = editing.give(runner, "rename", ["Type the new name"])
    else:
        if not intent.old or len(items := called(_places_in(view), [intent.old], loosely=False)) != 1:
            return False
        if not invoke_on(runner, view, item := items[0], captions_of("rename"), ["Type the new name"]):
            return False
        asked = runner.steps[-1]
    old = _old_name(runner, item)
    editing.proven(runner, asked)
    new = _with_extension(intent.new, old) if _shows_files(view) else intent.new
    at_focus = Locator.at_focus(None, runner.reader)
    typed = take(runner, Command(action="type", text=new), at_focus, ["Press Enter"])
    result = take(runner, Command(action="press", text="enter", caption="Rename"), at_focus)
    runner.await_view(lambda now: len(now.snapshot.windows) <= len(view.snapshot.windows), DIALOG_TIMEOUT / 2)
    _see(runner, result, view, there=[new], gone=[item.text] * (not same_glyphs(old, new)))
    editing.proven(runner, typed)
    return True


def _old_name(runner: StepRunner, item: Element) -> str:
    """Selects all of the name in its editor. A copy proves that the editor is open, and for this item."""

    def probe(view: View) -> str:
        window = front(view)
        text = runner.follow_up(window, parse_chord("mod+a")) and copy_selection(runner, window)
        if not text or "/" in text or not _resembles(text, item.text):
            raise Miss(
                f"No field came up for the name of {quote(item.text)}", "Check that it can be renamed."
            )
        return text

    return runner.prove(probe)


def _with_extension(new: str, old: str) -> str:
    """Keeps a file's extension unless the new name has one, as a file manager does."""

    def extension(name: str) -> str:
        suffix = PurePath(name).suffix
        return suffix if suffix[1:].isalnum() and not suffix[1:].isdigit() else ""

    return new if extension(new) or len(extension(old)) > LONGEST_EXTENSION else new + extension(old)


def _see(
    runner: StepRunner, result: StepResult, before: View, there: Sequence[str] = (), gone: Sequence[str] = ()
) -> None:
    """Waits until the window shows those names, and no longer the others."""

    def probe(view: View) -> None:
        editing.require_no_dialog(before, view)
        if len(view.snapshot.windows) > len(before.snapshot.windows):
            raise Miss("The app still has a window open", "See what it says.")
        for name in (*there, *gone):
            if _shows(view, name) != (name in there):
                state = "doesn't show" if name in there else "still shows"
                raise Miss(f"The window {state} {quote(name)}", "Check what became of it.")

    runner.wait_for(probe, DIALOG_TIMEOUT)
    editing.proven(runner, result)


def _shows(view: View, name: str) -> bool:
    return bool(called(_places_in(view), [name], loosely=False))


def _resembles(one: str, other: str) -> bool:
    return fuzz.partial_ratio(shapes(one), shapes(other)) >= RESEMBLANCE


def _shows_files(view: View) -> bool:
    return "file_manager" in kinds_of(front(view)) and front(view).kind == "window"


HANDLERS: dict[Goal, Handler] = {
    **dict.fromkeys(("select", "choose"), _on_files(_select)),
    **dict.fromkeys(("cut", "copy"), _on_files(_copy)),
    **dict.fromkeys(("move", "copy_to"), _on_files(_transfer)),
    "delete": _on_files(_delete),
    "open": open_named,
    "rename": rename,
}
