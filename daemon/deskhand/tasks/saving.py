"""Saving under a name and exporting, through the file dialog and the options before and after it."""

from __future__ import annotations

import re
from pathlib import PurePosixPath

from deskhand.actions.captions import fit, heads_of
from deskhand.actions.locator import Locator
from deskhand.actions.misses import StuckError
from deskhand.actions.runner import StepRunner
from deskhand.actions.wording import group, section
from deskhand.actions.words import named
from deskhand.core.command import Command
from deskhand.core.text import mentions, quote, shapes
from deskhand.desktop.apps import kinds_of
from deskhand.engine.view import View, front, in_front
from deskhand.language.goals import Goal
from deskhand.language.intents import Intent
from deskhand.language.usual import captions_of
from deskhand.tasks import commands, standard
from deskhand.tasks.dialogs import (
    DIALOG_TIMEOUT,
    await_effect,
    await_rest,
    is_a_message,
    is_answered_by,
    new_dialog,
    require_no_complaint,
    waiting_dialog,
)
from deskhand.tasks.effects import accepting_button, send_dialog
from deskhand.tasks.forms import fields_of
from deskhand.tasks.invoking import invoke, invoke_entry
from deskhand.tasks.steps import Handler, click, take, write_into
from deskhand_parsers.screen import Element

MAX_DIALOGS = 5
NEXT_DIALOG_TIMEOUT = 2.5
_PICTURES = ("png", "jpg", "gif", "bmp", "tiff", "webp")
_NEVER_SAVED = ("pdf", "epub")
_FILE_NAME = re.compile(r"[^.]+\.[A-Za-z]\w{1,3}")
_AHEAD = ["Enter the name", "Save"]


def save(runner: StepRunner, intent: Intent) -> bool:
    name, ending = _name_and_ending(intent)
    start = runner.settled()
    if not (name or ending):
        return commands.run(runner, intent)
    path = (
        () if _name_field(start) and front(start).kind == "dialog" else _give(runner, intent, start, ending)
    )
    main = start.snapshot.window(front(start).owner) if not path else front(start)
    main_id = main.id if main else 0
    view = runner.await_view(lambda now: new_dialog(start, now), DIALOG_TIMEOUT) if path else start
    if path and not new_dialog(start, view):
        if name or not fit(ending, path).share or await_effect(runner, start, None) is None:
            raise StuckError(f"{quote(path[-1])} was chosen, but asked for no name. See what it did.")
        return True
    given = ""
    for _ in range(MAX_DIALOGS):
        if not given and (field := _name_field(view)):
            given, suggested = (
                _enter_name(runner, view, field, intent, name, ending),
                field.value or field.text,
            )
            view = runner.settled()
            send_dialog(runner, view)
        elif not _answer(runner, view, start, ending):
            return True  # the next clause does

        def is_over(now: View, last: View = view, given: str = given) -> bool:
            asks_more = front(now).id not in (main_id, front(last).id)
            return asks_more or (bool(given) and _is_called(now, given) and not _is_called(start, given))

        view = await_rest(runner, view, runner.await_view(is_over, NEXT_DIALOG_TIMEOUT))
        if front(view).id == main_id or (front(view).kind != "dialog" and not new_dialog(start, view)):
            break
    else:
        raise waiting_dialog(front(view), view)
    require_no_complaint(start, view)
    if name and not given:
        raise StuckError(
            f"the app never asked for a name, so it didn't take {quote(name)}. See what it saved."
        )
    keeps_its_name = not any(fit(caption, path or [""]).sure for caption in captions_of("save_as")[:1])
    if given and not keeps_its_name and _is_called(start, suggested) and not _is_called(view, given):
        raise StuckError(
            f"the dialog closed, but the window isn't called {quote(given)}. Check for the file."
        )
    return True


def _name_and_ending(intent: Intent) -> tuple[str, str]:
    """Returns the file's name, if one is given, and its ending or the one for the format that is named."""
    endings, name = section("endings"), intent.value
    if ending := next((ending for ending, words in endings.items() if words.are(name)), ""):
        return "", ending
    rest = intent.words.replace(name, " ") if name else intent.words
    said = [ending for ending, words in endings.items() if words.occur_in(rest)]
    if suffix := PurePosixPath(name).suffix[1:].casefold():
        return name, next((ending for ending, words in endings.items() if words.are(suffix)), suffix)
    return f"{name}.{said[-1]}" if name and said else name, said[-1] if said else ""


def _give(runner: StepRunner, intent: Intent, view: View, ending: str) -> tuple[str, ...]:
    """Gives the command that writes such a file, and returns its path."""
    kinds, language = kinds_of(front(view)), intent.language
    saving, exporting = captions_of("save_as", language), captions_of("export", language)
    # An office suite exports little but PDF, and an image editor saves only its own format.
    exports = ending in (*_NEVER_SAVED, *_PICTURES) or (intent.goal == "export" and "office" not in kinds)
    said = heads_of(intent.words.replace(intent.value, " ") if intent.value else intent.words)[:1]
    # "Export the table" and "save a copy" may be entries of their own, but "save it" is not Save.
    said = [words for words in said if not any(fit(words, [name]).sure for name in captions_of("save"))]
    by_format = [f"{verb} {ending}" for verb in (*exporting, saving[0])] if ending else []
    if exports:
        # No other command would write that format, whatever name it is given.
        names = [*by_format, *said, *exporting, *([] if ending in _NEVER_SAVED else saving)]
        meaning = f"{exporting[0]} {ending}".strip()
    else:
        names, meaning = [*(said if intent.goal == "save_as" else []), *saving], saving[0]
    if invoked := invoke_entry(runner, names, _AHEAD):
        return invoked.path
    if not exports and standard.give(runner, "save_as", _AHEAD):
        return (saving[0],)
    return invoke(runner, runner.look(), names, Command.click(meaning), _AHEAD).path


def _name_field(view: View) -> Element | None:
    """Returns a file dialog's field for the name: by its label, by the name in it, or as the only one."""
    fields = [field for field in fields_of(view) if field.tag != "textarea"]
    labelled = [field for field in fields if group("name_field").are(field.label)]
    holding = [f for f in fields if f.tag == "input" and _FILE_NAME.fullmatch(f.value or f.text)]
    typable = [f for f in fields if f.tag == "input" and f.box.width > 6 * f.box.height]
    lists_files = len(typable) == 1 and sum(e.tag in ("td", "text") for e in in_front(view)) > 5
    is_options = any(e.tag in ("tab", "radio", "slider") for e in in_front(view))
    return next(iter(labelled or holding or (typable if lists_files and not is_options else [])), None)


def _enter_name(
    runner: StepRunner, view: View, field: Element, intent: Intent, name: str, ending: str
) -> str:
    suggested = field.value or field.text
    if not (name or suggested):
        raise StuckError(f"the app suggests no name for the file. Give one, as in “export as a.{ending}”.")
    name = name or f"{PurePosixPath(suggested).stem}.{ending}"
    if intent.place:
        view = _open_folder(runner, view, intent.place)
        field = _name_field(view) or field
    if shapes(name) != shapes(suggested) or field.value not in (None, name):
        write_into(runner, view, field, name, _AHEAD[1:])
    return name


def _open_folder(runner: StepRunner, view: View, place: str) -> View:
    name = group("folders").taken_from(group("glue").taken_from(group("linking").taken_from(place)))
    folders = [e for e in named(Command.click(f'"{name}"'), view) if e in in_front(view)]
    if not folders:
        raise StuckError(
            f"the dialog shows no folder {quote(name)}. Open it there, and say “save as …” again."
        )
    take(runner, Command(action="double_click", words=name), Locator.picked(view, folders[0]), _AHEAD)
    return runner.settled()


def _answer(runner: StepRunner, view: View, start: View, ending: str) -> bool:
    """Accepts a dialog of options, or keeps the format asked for. False if the next clause answers."""
    texts = " ".join(e.text for e in in_front(view) if e.tag in ("text", "td"))
    buttons = [e for e in in_front(view) if e.tag == "button"]
    formats = [button for button in buttons if group("formats").occur_in(button.name)]
    # The other button offers the suite's own format.
    keeping = [b for b in formats if mentions(b.name, "ODF") == ending.startswith("od")]
    asks = is_a_message(view) or ("?" in texts and group("overwriting").occur_in(texts))
    if len(formats) > 1 and len(keeping) == 1:
        click(runner, view, keeping[0])
        runner.await_view(lambda now: front(now).id != front(view).id, DIALOG_TIMEOUT)
    elif not asks and not _name_field(view) and accepting_button(view):
        send_dialog(runner, view)
    elif asks and is_answered_by(runner.plan.next_intent, view):
        return False
    else:
        if "?" not in texts:
            require_no_complaint(start, view)
        raise waiting_dialog(front(view), view)
    return True


def _is_called(view: View, name: str) -> bool:
    stem = PurePosixPath(name).stem
    return bool(stem) and stem.casefold() in front(view).title.casefold()


HANDLERS: dict[Goal, Handler] = {"save_as": save, "export": save}
